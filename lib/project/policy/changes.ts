// The files of a range that decide what passes after it.

import { BASELINE_FILE, type Config, CONFIG_FILE } from "../../config/config.ts";
import { type Finding, findingOf } from "../../findings/finding.ts";
import { rulesOf } from "../../findings/rule.ts";
import type { ChangeOf, Commit } from "../../git/commits.ts";
import { fromByteString } from "../../text/encoding.ts";
import { isUnder } from "../../text/paths.ts";

export const POLICY_CHANGE_RULES = rulesOf("verdicts", {
  policy_changed: {
    level: "warning",
    what: "The range changes the config, a rubric, the signers or the baseline.",
    why: "These files decide what passes once they have landed.",
    mend: "have a person read this change, and land it alone",
  },
});

const finding = findingOf(POLICY_CHANGE_RULES);

/** One finding a file, at the newest commit that changed it. */
export async function policyChanges(
  config: Config,
  commits: readonly Commit[],
  changeOf: ChangeOf,
): Promise<Finding[]> {
  const { gates, signers } = config.verdicts;
  const watched: (readonly [string, string])[] = [
    [CONFIG_FILE, "the config"],
    [BASELINE_FILE, "the baseline"],
    ...signers ? [[signers, "the signers"] as const] : [],
    ...gates.flatMap(({ name, rubric }) => rubric.map((path) => [path, `a rubric of the gate ${name}`] as const)),
  ];
  const found = new Map<string, Finding>();
  for (const commit of commits) {
    for (const { path } of (await changeOf(commit)).files) {
      const file = fromByteString(path);
      const role = found.has(file) ? undefined : watched.find(([watch]) => isUnder(file, watch))?.[1];
      if (!role) continue;
      found.set(
        file,
        finding("policy_changed", file, `this range changes ${role}, ${file}`, { file, commit: commit.id }),
      );
    }
  }
  return [...found.values()];
}
