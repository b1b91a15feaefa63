// What a reviewer of an anchor reads.

import { textOf } from "../../checks/validations/anchor.ts";
import { driftDiff } from "../../checks/validations/freshness/drift_text.ts";
import { labelOf } from "../../checks/validations/freshness/watch_drift.ts";
import { reachedNames } from "../../checks/validations/records/capture.ts";
import type { Role } from "../../checks/validations/watch/subjects.ts";
import type { Watch } from "../../checks/validations/watch/watch.ts";
import { wholeLines } from "../../source/markers.ts";
import { holds } from "../../source/structure/plain_tree.ts";
import { material, MATERIAL_NOTICE } from "../../text/material.ts";
import type { Briefing } from "./briefing.ts";

const PLACEHOLDERS = { ordinary: "", todo: ", a TODO placeholder", not_applicable: ", an N/A placeholder" };

export const PROMPT = [
  "You are reviewing one rule of a specification against the code and the tests that are marked for it.",
  "",
  "1. List every requirement that the claim makes, with its conditions and edge cases. For each, say which code meets it, or that none does.",
  "2. For each requirement, say whether a marked test would fail if the code broke it. A test that only runs the code does not count.",
  "3. A TODO or N/A placeholder is not evidence. Say whether its explanation is true and enough.",
  "4. Whatever else your judgement rests on (a helper, a constant, a fixture), capture as is said below, so that a change to it brings the rule back for review.",
  "5. Keep apart what you only read and what you ran. Do not say that a test passes unless you ran it.",
  "",
  "Request an edit for each requirement that is not met or not tested. Requesting none accepts the rule.",
  "",
  "Code that calls a site is not watched, except that removing the last call brings the rule back. If the rule depends on how or when a site is called, name that caller in `sites`. Likewise, a site that is one arm, row or chained call is watched without its neighbours.",
  "",
  "If no automated test could hold the rule, or a later rule has replaced it, say so in `excuse`, as `untestable` or `superseded`, with the reason. Everybody is shown that reason. A test that is merely hard to write is no excuse.",
].join("\n");

const NAMING =
  "Your answer may also list further code in `sites`, further tests in `tests`, and anything else to capture in `reads`: each with its `file`, and its `symbol` (a test's is its name) unless you mean the whole file.";
const FINDING =
  "Markers need not show all the evidence for this rule. Search the repository for the code that implements it and the tests that hold it, and name them in `sites` and `tests`. It is accepted only with at least one of each, unless it is said below to ask for no test. Where there is none, name none, and request it as an edit.";

/** Of reached code. What is past this is only listed. */
const MOST_REACHED = 60_000;

function subjectBlocks({ watched }: Watch): string[] {
  const blocks = watched.flatMap(({ role, file, name, parts }) =>
    parts.map(({ evidence }) => {
      const { status, conditions, idle, from, to } = evidence;
      const subject = labelOf(role, file.path, name).replace(/^the/, "The");
      const under = conditions.length > 0 ? `, under ${conditions.join(" ")}` : "";
      const title = subject + PLACEHOLDERS[status] + under + (idle === null ? "" : `, which does not count: ${idle}`);
      return [`${title} ${from} ${to}`, () => material(title, textOf(evidence))] as const;
    })
  );
  return [...new Map(blocks).values()].map((block) => block());
}

function reachBlocks({ watch, texts }: Briefing): string[] {
  const blocks: string[] = [];
  const unshown: string[] = [];
  let room = MOST_REACHED;
  for (const { file, name, pieces } of reachedNames(watch)) {
    const text = texts.get(file) ?? "";
    // The signatures of an overloaded function each stand for all of it.
    const extents = pieces.map(({ piece }) => wholeLines(text, piece));
    const code = extents.filter((one, index) => !extents.slice(0, index).some((other) => holds(other, one)))
      .map(({ from, to }) => text.slice(from, to)).join("\n");
    const label = name.endsWith("=") ? `writes to ${name.slice(0, -1)} in ${file}` : `${name} in ${file}`;
    const isShown = code.length <= room && !pieces.some(({ unit }) => unit?.whole);
    if (isShown) blocks.push(material(`Reached: ${label}`, code));
    else unshown.push(label);
    room -= isShown ? code.length : 0;
  }
  const unfollowed = watch.watched.filter(({ role }) => role === "site").flatMap(({ file, reach }) => [
    ...reach.outside.keys(),
    ...[...reach.unresolved].filter((name) => !file.language?.naming?.builtIn?.test(name)),
  ]);
  const unresolved = [...new Set(unfollowed)];
  return [
    ...blocks,
    ...unshown.length > 0 ? [material("Also reached and watched, and not shown here", unshown.join("\n"))] : [],
    ...unresolved.length > 0
      ? [
        material(
          "Not followed: other packages and dynamic calls (capture any that you rely on)",
          unresolved.sort().join(" "),
        ),
      ]
      : [],
  ];
}

function earlierBlocks({ earlier, earlierReads }: Briefing): string[] {
  if (!earlier?.output) return [];
  const { reviewer, report, requested_edits: edits } = earlier.output;
  const changes = [...earlier.drifts.map(({ what }) => what), "", ...driftDiff(earlier.drifts)].join("\n");
  return [
    material("The earlier report", `Reviewer: ${reviewer}\n\n${report}`),
    ...edits.length ? [material("The edits it asked for", edits.map((edit) => `- ${edit}`).join("\n"))] : [],
    ...earlierReads.length
      ? [material("What that reviewer also read (capture it again if you rely on it)", earlierReads.join("\n"))]
      : [],
    earlier.drifts.length ? material("What changed since", changes, "diff") : "Nothing that it saw has changed since.",
  ];
}

export interface Checklist {
  readonly path: string;
  /** Null where the reader is to open the file. */
  readonly text: string | null;
}

function checklistBlock({ path, text }: Checklist): string {
  if (text === null) return `Follow this repository's checklist, ${path}.`;
  const lead =
    `Follow this repository's checklist, ${path}, as it stands here. Starting and recording are done for you.`;
  return `## Checklist\n\n${lead}\n\n${text.trimEnd()}`;
}

/** One rule of a brief. Without `attempt`, no more can be captured. */
export interface AskedRule {
  readonly briefing: Briefing;
  readonly attempt: string | null;
  /** The lines of the project that cite it. */
  readonly leads?: readonly string[];
}

function captureLines({ briefing: { watch: { anchor: { id } } }, attempt }: AskedRule): string[] {
  if (attempt === null) return [];
  return [
    `To capture more, run: countersign review read ${id} PATH [--lines A:B | --symbol NAME] --attempt ${attempt}`,
  ];
}

function ruleBlocks({ briefing, leads = [] }: AskedRule): string[] {
  const { anchor, watched } = briefing.watch;
  const has = (role: Role): boolean => watched.some((one) => one.role === role);
  const noTest = anchor.needsTest
    ? "No test that counts is marked for this rule."
    : "This rule asks for no test, so request none.";
  return [
    material(`The claim in ${anchor.file.path}`, anchor.claim),
    ...leads.length > 0 ? [material("Where the project cites it (leads, and no evidence yet)", leads.join("\n"))] : [],
    ...subjectBlocks(briefing.watch),
    ...reachBlocks(briefing),
    ...has("site") ? [] : ["No implementation is marked for this rule."],
    ...has("test") ? [] : [noTest],
    ...earlierBlocks(briefing),
  ];
}

const idOf = ({ briefing }: AskedRule): string => briefing.watch.anchor.id;

/** What an earlier rule of the brief has shown is only named. */
function furtherRules(first: AskedRule, others: readonly AskedRule[]): string[] {
  const shown = new Set(ruleBlocks(first));
  const lead =
    `# Further rules\n\nReview each of these in the same way, and answer for it under \`also\`, with its id as \`rule\`. The rest of your answer is about ${
      idOf(first)
    } alone.`;
  return [
    lead,
    ...others.flatMap((rule) => {
      const blocks = ruleBlocks(rule).map((block) =>
        block.startsWith("## ") && shown.has(block) ? `${block.split("\n", 1)}\n\nAs above.` : block
      );
      for (const block of blocks) shown.add(block);
      return [`# The rule ${idOf(rule)}`, ...captureLines(rule), ...blocks];
    }),
  ];
}

/** The prompt and the captured inputs. How to answer is the caller's to add. */
export function validationBrief(
  [first, ...others]: readonly [AskedRule, ...AskedRule[]],
  checklist: Checklist | null,
): string {
  const isAllMarked = [first, ...others].every(({ briefing }) => briefing.watch.anchor.mustMark.length === 2);
  return [
    `# Review of ${idOf(first)}`,
    PROMPT,
    ...captureLines(first),
    NAMING,
    ...isAllMarked ? [] : [FINDING],
    ...checklist ? [checklistBlock(checklist)] : [],
    ...first.briefing.instructions.map((text) => `## Further instructions\n\n${text.trimEnd()}`),
    MATERIAL_NOTICE,
    ...ruleBlocks(first),
    ...others.length > 0 ? furtherRules(first, others) : [],
  ].join("\n\n");
}
