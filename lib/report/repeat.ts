// The commands that give a report's bytes again.

import { LEDGER_BRANCH } from "../ledger/branch/refs.ts";
import { shellWord } from "../text/words.ts";
import type { AuditFacts } from "../trail/audit.ts";

/** For a fresh clone, in which the branches and the ledger may have moved on. `flags` are those that were given. */
export function commandsToRepeat(
  { branches, ledger_commits: ledgers }: AuditFacts,
  head: string | null,
  flags: readonly string[],
): string[] {
  const [own] = branches;
  const refs = [
    ...branches.filter(({ name }) => name !== "HEAD").map(({ name, commit }) => [`origin/${name}`, commit]),
    ...ledgers.map((commit, index) => [`${index === 0 ? "origin" : `copy-${index}`}/${LEDGER_BRANCH}`, commit]),
  ];
  const checkout = own && own.name !== "HEAD" && own.commit === head ? ["-C", own.name] : ["--detach"];
  return [
    ...refs.map(([name, commit = ""]) => ["git", "update-ref", `refs/remotes/${name}`, commit]),
    ...head ? [["git", "switch", ...checkout, head]] : [],
    ["countersign", "report", ...flags, "--output", "../audit.html"],
  ].map((words) => words.map(shellWord).join(" "));
}
