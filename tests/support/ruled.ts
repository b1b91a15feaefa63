// A repository with two reviewed rules, one of which rests on a helper in another file.

import { accept, Project } from "./project.ts";

export const FILES = {
  "countersign.yaml": "validations: {}\n",
  "spec.md":
    "# Queue\n\n{anchor}`limit` A queue holds at most 100 jobs.\n\n| A | B |\n| - | - |\n| 😀 é | {anchor}`order` Jobs leave in order. |\n",
  "limits.py": "MOST = 100\n\nUNUSED = 1\n",
  "queue.py": `from limits import MOST

# {anchor}\`limit\`
def is_full(jobs):
    return len(jobs) >= MOST

# {anchor}\`order\`
def take(jobs):
    return jobs[0]
`,
  "test_queue.py": `# {test}\`limit\`
def test_full():
    assert is_full([1] * 100)

# {test}\`order\`
def test_take():
    assert take([1, 2]) == 1
`,
};

export function ruledProject() {
  const project = accept(accept(Project.repo(FILES), "limit"), "order");
  project.commit("Review");
  return project;
}

/** Each is a file, and what to replace in it. One that no longer fits changes nothing. */
export const EDITS = [
  ["queue.py", ">= MOST", "> MOST"],
  ["queue.py", "> MOST", ">= MOST"],
  ["queue.py", "from limits", "# 😀\nfrom limits"],
  ["queue.py", "{anchor}`order`", "😀 see {anchor}`order`"],
  ["queue.py", "`limit`", "`limt`"],
  ["queue.py", "def take(jobs):", "def take(jobs"],
  ["limits.py", "100", "101"],
  ["limits.py", "101", "100"],
  ["test_queue.py", "def test_take", "@pytest.mark.skip\ndef test_take"],
  ["spec.md", "in order", "in any order"],
  ["spec.md", "# Queue", "# Queue\n\n{anchor}`new` A new rule."],
  ["spec.md", /(?<!\r)\n/g, "\r\n"],
  ["countersign.yaml", "{}", "{ exclude: [test_queue.py] }"],
];
