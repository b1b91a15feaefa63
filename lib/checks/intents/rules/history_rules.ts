// Gaps and critiques held against git.

import { type Finding, findingOf } from "../../../findings/finding.ts";
import { rulesOf } from "../../../findings/rule.ts";
import { inBatches } from "../../../runtime/batches.ts";
import { singleSpaced } from "../../../text/spacing.ts";
import { listed, shortId } from "../../../text/wording.ts";
import type { Tree } from "../../../tree/tree.ts";
import { type History, type Questions, questions } from "../history.ts";
import { isNamed, liveIntents, observedSatisfied, type Plan } from "../plan.ts";
import type { Critique, Gap, Intent } from "../records/records.ts";

export const HISTORY_RULES = rulesOf("intents", {
  record_unknown_commit: {
    level: "warning",
    what: "`observed_at` or `reviewed_at` is no commit of this repository.",
    why: "Nobody can see what was looked at. A rebase or squash may have dropped the commit.",
    mend: "name a commit that is on the main branch, or fetch the one named",
  },
  observation_source_missing: {
    level: "warning",
    what: "A `file:` source did not exist at `observed_at`.",
    why: "The observation cannot have been made there.",
    mend: "correct the path or the commit",
  },
  gap_stale: {
    level: "warning",
    what: "A criterion was observed satisfied, and a file it cites has changed since.",
    why: "No work is planned for it, and it may no longer hold.",
    mend: "look again, then update the condition and `observed_at`",
  },
  critique_stale: {
    level: "warning",
    what: "Criteria were added or reworded after the critique was last written.",
    why: "The reviewer never saw them.",
    mend: "have the plan critiqued again, and update the critique",
  },
});

const finding = findingOf(HISTORY_RULES);

const unknownCommit = (record: Gap | Critique, key: string, id: string): Finding =>
  finding(
    "record_unknown_commit",
    record.file,
    `${key} is '${id}', which is not the id of a commit here`,
    record.at(key),
  );

async function gapFindings(gap: Gap, ask: Questions): Promise<Finding[]> {
  if (gap.observed_at === "") return [];
  const commit = await ask.commitOf(gap.observed_at);
  if (commit === null) return [unknownCommit(gap, "observed_at", gap.observed_at)];
  const findings: Finding[] = [];
  const paths = new Map<string, string>();
  await Promise.all(gap.observations.map(async ({ id, source }, index) => {
    const path = /^(?:file|test):./i.test(source) ? await ask.pathAt(commit, source) : undefined;
    if (typeof path === "string") paths.set(id, path);
    if (path !== null || !/^file:/i.test(source)) return;
    const message = `${source} did not exist at ${gap.observed_at}`;
    findings.push(
      finding("observation_source_missing", `${gap.intent}:${id}`, message, gap.at("observations", index, "source")),
    );
  }));
  const satisfied = new Set(observedSatisfied(gap));
  for (const [index, { criterion, observations }] of gap.conditions.entries()) {
    if (!satisfied.has(criterion)) continue;
    const changed = [];
    for (const path of new Set(observations.flatMap((id) => paths.get(id) ?? []))) {
      if (await ask.changedSince(commit, path)) changed.push(path || ".");
    }
    if (changed.length === 0) continue;
    const subject = `${gap.intent}#${criterion}`;
    const message = `${subject} was observed satisfied at ${gap.observed_at}; changed since: ${listed(changed)}`;
    findings.push(finding("gap_stale", subject, message, gap.at("conditions", index)));
  }
  return findings;
}

async function critiqueFindings(intent: Intent, critique: Critique, ask: Questions): Promise<Finding[]> {
  const { reviewed_at } = critique;
  const findings = reviewed_at && !await ask.commitOf(reviewed_at)
    ? [unknownCommit(critique, "reviewed_at", reviewed_at)]
    : [];
  const then = isNamed(critique.reviewed_by) ? await ask.critiqued(intent, critique) : null;
  if (!then) return findings;
  const seen = new Map(then.satisfaction.map(({ id, criterion }) => [id, singleSpaced(criterion)]));
  const unseen = intent.satisfaction.filter(({ id, criterion }) => seen.get(id) !== singleSpaced(criterion));
  if (!unseen[0]) return findings;
  const message = `added or reworded since the critique was written in ${shortId(then.commit)}: ${
    listed(unseen.map(({ id }) => id))
  }`;
  const place = intent.at("satisfaction", intent.satisfaction.indexOf(unseen[0]));
  return [...findings, finding("critique_stale", intent.id, message, place)];
}

export async function historyFindings(
  plan: Plan,
  dir: string,
  tree: Tree,
  history: History,
): Promise<Finding[]> {
  const ask = questions(history, tree, dir);
  const results = await inBatches(liveIntents(plan), async (intent) => {
    const gap = plan.gaps.get(intent.id);
    const critique = plan.critiques.get(intent.id);
    return (await Promise.all([
      gap ? gapFindings(gap, ask) : [],
      critique ? critiqueFindings(intent, critique, ask) : [],
    ])).flat();
  }, 128);
  return results.flat();
}
