// What the repository says that bears on a change: its conventions, its rules and its plan.

import type { Side } from "../../checks/check.ts";
import { planDirOf } from "../../checks/intents/check.ts";
import { loadPlan } from "../../checks/intents/records/load.ts";
import { issuesNamedIn } from "../../checks/intents/work.ts";
import { readText, type Tree } from "../../tree/tree.ts";
import type { Aside } from "./brief.ts";
import { changedLines } from "./changed_lines.ts";
import type { FileDiff } from "./file_diffs.ts";
import { touchedRules } from "./touched_rules.ts";

export interface Surroundings {
  /** Null before a root commit. Both have the settings of whoever judges. */
  readonly before: Side | null;
  readonly after: Side;
  /** Where the conventions come from; null for a gate that has a rubric. */
  readonly conventions: Tree | null;
  /** The commit messages, and the request's description. */
  readonly said: string;
}

const IN_ANY_FOLDER = ["AGENTS.md", "CLAUDE.md", "GEMINI.md"];
const AT_THE_TOP = ["REVIEW.md", ".github/copilot-instructions.md", ".cursorrules"];

async function conventionsIn(tree: Tree, diffs: readonly FileDiff[]): Promise<string> {
  const folders = diffs.flatMap(({ path }) => path.split("/").map((_, depth, parts) => parts.slice(0, depth)));
  const wanted = new Set([
    ...folders.flatMap((folder) => IN_ANY_FOLDER.map((name) => [...folder, name].join("/"))),
    ...AT_THE_TOP,
  ]);
  const present = new Set(await tree.files());
  const texts = new Map<string, string>();
  for (const path of [...wanted].filter((path) => present.has(path))) {
    const text = await readText(tree, path);
    if (typeof text === "string" && !texts.has(text)) texts.set(text, `(${path})\n${text.trim()}`);
  }
  return [...texts.values()].join("\n\n");
}

async function criteriaServed({ before, after, said }: Surroundings): Promise<string> {
  const ids = issuesNamedIn(said);
  const criteria = new Map<string, string>();
  for (const side of ids.length > 0 ? [before ?? [], after].flat() : []) {
    const { plan } = await loadPlan(side.tree, planDirOf(side.config), side.cache);
    for (const issue of ids.flatMap((id) => plan.issues.get(id) ?? [])) {
      for (const served of issue.serves.filter((name) => !criteria.has(name))) {
        const [intent = "", id] = served.split("#");
        const found = plan.intents.get(intent)?.satisfaction.find((one) => one.id === id);
        if (found) criteria.set(served, `${served}, by the issue ${issue.id} (${issue.title}): ${found.criterion}`);
      }
    }
  }
  return [...criteria.values()].join("\n");
}

export async function projectContext(around: Surroundings, diffs: readonly FileDiff[]): Promise<Aside[]> {
  return [
    {
      title: "The project's conventions",
      text: around.conventions ? await conventionsIn(around.conventions, diffs) : "",
      lead:
        "They were written for authors. Use them to judge the change; breaking one is moderate, unless it does harm.",
    },
    {
      title: "Rules of the specification that rest on the changed lines",
      text: await touchedRules(around.before, around.after, changedLines(diffs)),
      lead:
        "Check that each still holds after the change. Breaking one is major, unless the change sets out to alter it.",
    },
    {
      title: "Criteria of the plan that the change says it serves",
      text: await criteriaServed(around),
      lead: "It need not meet them alone. Report it if it works against one, or claims what it does not do.",
    },
  ];
}
