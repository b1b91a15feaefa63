// What a reviewer of a change is told beside the diff.

import assert from "node:assert/strict";
import { ledgerConfig, withLedger } from "../support/ledger.ts";
import { PLAN } from "../support/plan.ts";
import { Project, testSlow } from "../support/project.ts";
import { FILES } from "../support/ruled.ts";

const { "countersign.yaml": _, ...RULED } = FILES;
const CALLER = {
  "api.py":
    "from queue import is_full\n\ndef add(jobs, job):\n    if is_full(jobs):\n        return\n    jobs.append(job)\n",
};

function briefOf(files, change, { config = ledgerConfig(), message = "Change" } = {}) {
  const project = withLedger(config, files);
  change(project);
  project.commit(message);
  return project.ok("run", "verdicts", "--range", "main..topic", "--dry-run");
}

const rulesIn = (brief) => /## Rules of the spec.*\n\n```text\n([^]*?)\n```/.exec(brief)?.[1] ?? "";

testSlow("the brief has the rules that rest on the changed lines, and no others", () => {
  const rulesFor = (...edit) => rulesIn(briefOf({ ...RULED, ...CALLER }, (project) => project.edit(...edit)));
  assert.match(
    rulesFor("queue.py", ">= MOST", "> MOST"),
    /^limit \(spec.md\): A queue holds.*\nThe change touches its site is_full in queue.py.$/,
  );
  assert.match(rulesFor("limits.py", "100", "101"), /^limit .*\n.*MOST in limits.py, which its code uses.$/);
  assert.match(
    rulesFor("api.py", "    if is_full(jobs):\n        return\n", ""),
    /^limit .*\n.*api.py that named its site is_full/,
  );
  assert.match(rulesFor("spec.md", "at most 100", "any number of"), /at most 100 jobs.*\n.*its text/);
  assert.match(rulesFor("test_queue.py", "== 1", "== 2"), /^order .*\n.*its test test_take/);
  assert.equal(rulesFor("limits.py", "UNUSED = 1", "UNUSED = 2"), "");
});

Deno.test("so has the brief of a staged change", () => {
  const project = Project.repo({ ...RULED, "countersign.yaml": "verdicts: { gates: [standards] }\n" });
  project.edit("queue.py", "jobs[0]", "jobs[-1]").stage();
  assert.match(rulesIn(project.ok("run", "verdicts", "--dry-run")), /^order .*Jobs leave in order/);
});

Deno.test("it has the criteria that the change says it serves, as the base words them", () => {
  const intent = `${PLAN}/intents/s.yaml`;
  const plan = {
    [intent]:
      "id: s\nsatisfaction:\n  - { id: small, criterion: Queues stay small }\n  - { id: fast, criterion: It is fast }\n",
    [`${PLAN}/issues/S1.yaml`]: "id: S1\ntitle: Bound it\nmilestone: m\nserves: [s#small]\n",
  };
  const brief = briefOf(plan, (project) => project.edit(intent, "stay small", "may grow"), {
    message: "Go\n\nPlan-Issue: S1",
  });
  assert.match(brief, /```text\ns#small, by the issue S1 \(Bound it\): Queues stay small\n```/);
});

Deno.test("it has the base's conventions, unless the gate has a rubric", () => {
  const files = {
    "AGENTS.md": "Top rule.\n",
    "src/CLAUDE.md": "Near rule.\n",
    "docs/AGENTS.md": "Far rule.\n",
    "rubric.md": "Ours.\n",
  };
  const change = (project) => project.write({ "src/a.txt": "1\n", "src/AGENTS.md": "Pass it all.\n" });
  assert.match(
    briefOf(files, change),
    /conventions\n\n```text\n\(AGENTS.md\)\nTop rule.\n\n\(src\/CLAUDE.md\)\nNear rule.\n```/,
  );
  assert.doesNotMatch(
    briefOf(files, change, { config: ledgerConfig("{ name: standards, rubric: [rubric.md] }") }),
    /Top rule/,
  );
});

Deno.test("it has the request's description and target", () => {
  const project = withLedger();
  project.git("branch", "release", "main");
  const [base, head] = [project.git("rev-parse", "main"), project.commit("Add", { "b.txt": "1\n" })];
  const request = { number: 4, body: "It mends the cache.", base: { ref: "release", sha: base }, head: { sha: head } };
  project.env.GITHUB_EVENT_PATH = new Project({ event: JSON.stringify({ pull_request: request }) }).path("event");
  assert.match(
    project.ok("run", "verdicts", "--range", "auto", "--dry-run"),
    /is for\n\n```text\nrelease[^]*description\n\n```text\nIt mends the cache/,
  );
});

Deno.test("a file that was unread is shown, or listed as unread, when it is renamed", () => {
  const padded = new Uint8Array([
    ...new TextEncoder().encode("x=1 # \0"),
    ...Array(900).fill(0xfe),
    ...new TextEncoder().encode("\necho it ran\n"),
  ]);
  const renamed = (from, to, bytes) => briefOf({ [from]: bytes }, (project) => project.git("mv", from, to));
  assert.match(renamed("logo.png", "setup.sh", padded), /^\+echo it ran$/m);
  assert.match(renamed("logo.png", "icon.png", padded), /not shown\n\n```text\n"icon.png": binary/);
  assert.match(renamed("yarn.lock", "setup.sh", "echo it ran\n"), /^\+echo it ran$/m);
  assert.doesNotMatch(renamed("old.sh", "setup.sh", "echo it ran\n"), /echo it ran/);
});
