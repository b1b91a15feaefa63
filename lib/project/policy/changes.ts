// The files of a range that decide what passes after it.

import type { RangeScope, Scope } from "../../checks/check.ts";
import { type Policy, policyRoles } from "../../config/policy.ts";
import { type Finding, findingOf } from "../../findings/finding.ts";
import { rulesOf } from "../../findings/rule.ts";
import type { FileChange } from "../../git/change.ts";
import { filesChanged } from "../../git/files/listings.ts";
import { memoized } from "../../runtime/memoized.ts";
import { type GitPath, textOfPath } from "../../text/git_path.ts";
import { isMap } from "../../text/is_map.ts";
import { listed, shortId } from "../../text/wording.ts";

export const POLICY_CHANGE_RULES = rulesOf("verdicts", {
  policy_changed: {
    level: "warning",
    what: "The range changes the config, a rubric, the signers or the baseline.",
    why: "These files decide what passes once they have landed.",
    mend: "have a person read this change, and land it alone",
    onRequest: "an owner reads the change and presses Approve. On their own request, they write " +
      "`/countersign approve COMMIT`.",
  },
});

const finding = findingOf(POLICY_CHANGE_RULES);

/** One finding a file, at the newest commit that changed it. */
export async function policyChanges(scope: Scope, { repository, range, log }: RangeScope): Promise<Finding[]> {
  const roleOf = policyRoles(scope.policies.forCommits.config, scope.tip.config);
  const commits = await log.read();
  const changers = new Map<GitPath, string>();
  for (const { id, files } of commits) {
    for (const { path } of files) if (!changers.has(path) && roleOf(path)) changers.set(path, id);
  }
  // A merge lists no files of its own. What only a merge changed shows between the two ends.
  const merge = commits.find(({ parents }) => parents.length > 1);
  if (merge) {
    const tip = range.tips[0] ?? merge.id;
    const lists = await Promise.all(scope.befores.map(({ commit }) => filesChanged(repository, commit, tip)));
    for (const { path } of lists[0]?.filter(({ path }) => !changers.has(path) && roleOf(path)) ?? []) {
      if (lists.every((files) => files.some((file) => file.path === path))) changers.set(path, merge.id);
    }
  }
  return Array.from(changers, ([path, commit]) => {
    const file = textOfPath(path);
    return finding("policy_changed", file, `this range changes ${roleOf(path)}, ${file}`, { file, commit });
  });
}

export interface PolicyChange {
  readonly commit: string;
  readonly files: readonly string[];
  /** The keys of the config that it sets otherwise, with their values as JSON. */
  readonly settings: readonly { readonly key: string; readonly before: string; readonly after: string }[];
}

function changedKeys(before: unknown, after: unknown, path: string): PolicyChange["settings"] {
  if (!isMap(before) || !isMap(after)) {
    const [was = "unset", is = "unset"] = [before, after].map((value): string | undefined => JSON.stringify(value));
    return was === is ? [] : [{ key: path, before: was, after: is }];
  }
  const keys = new Set([...Object.keys(before), ...Object.keys(after)]);
  return [...keys].flatMap((key) => changedKeys(before[key], after[key], path ? `${path}.${key}` : key));
}

/** Each landing that changed the policy, oldest first. */
export async function policyHistory({ repository, timeline }: RangeScope): Promise<PolicyChange[]> {
  const changes: PolicyChange[] = [];
  const rolesUnder = memoized(({ config }: Policy) => policyRoles(config));
  for (const { commit, brought, before, after } of (await timeline()).landings) {
    const [parent] = commit.parents;
    if (parent === undefined) continue;
    const isPolicy = ({ path }: FileChange): boolean => Boolean(rolesUnder(before)(path) ?? rolesUnder(after)(path));
    const mayChange = commit.parents.length > 1 &&
      (before !== after || brought.some(({ files }) => files.some(isPolicy)));
    const changed = mayChange ? await filesChanged(repository, parent, commit.id) : commit.files;
    const files = changed.filter(isPolicy).map(({ path }) => textOfPath(path));
    if (files.length > 0) {
      changes.push({ commit: commit.id, files, settings: changedKeys(before.config, after.config, "") });
    }
  }
  return changes;
}

export function policyNote({ commit, files, settings }: PolicyChange): string {
  const keys = settings.map(({ key }) => key);
  return `the policy changed in ${shortId(commit)}: ${listed(files)}${keys.length > 0 ? ` (${listed(keys)})` : ""}`;
}
