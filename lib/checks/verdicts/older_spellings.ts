// First contact with a history whose trailers are in an older spelling: one piece of advice for all of them.

import { CONFIG_FILE } from "../../config/config.ts";
import { type Finding, SINCE_ADVICE } from "../../findings/finding.ts";
import type { Commit } from "../../git/history/commits.ts";
import { OLDER_SPELLING_HELP } from "./rules/trailer_rules.ts";

/** The oldest commit on the tip's first-parent line that has all of these among its ancestors. */
function firstToHold(commits: readonly Commit[], tip: string, wanted: ReadonlySet<string>): string {
  const byId = new Map(commits.map((commit) => [commit.id, commit]));
  const line = [];
  for (let commit = byId.get(tip); commit; commit = byId.get(commit.parents[0] ?? "")) line.push(commit.id);
  const seen = new Set<string>();
  let missing = wanted.size;
  for (const id of line.reverse()) {
    const waiting = [id];
    for (let next; (next = waiting.pop()) !== undefined;) {
      if (seen.has(next)) continue;
      seen.add(next);
      if (wanted.has(next)) missing--;
      waiting.push(...byId.get(next)?.parents ?? []);
    }
    if (missing === 0) return id;
  }
  return tip;
}

/** Gives each such finding the same help, with the `since` that excuses them all. */
export function withExactSince(findings: readonly Finding[], commits: readonly Commit[], tip: string): Finding[] {
  const isOlder = ({ help }: Finding): boolean => help === OLDER_SPELLING_HELP;
  const older = new Set(findings.filter(isOlder).flatMap(({ commit }) => commit ?? []));
  if (older.size === 0) return [...findings];
  const help = `${SINCE_ADVICE} \`verdicts: { since: "${firstToHold(commits, tip, older)}" }\` in ${CONFIG_FILE}`;
  return findings.map((found) => isOlder(found) ? { ...found, help } : found);
}
