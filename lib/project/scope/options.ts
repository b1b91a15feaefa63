// What a check can be asked, and which of the three checks that leaves.

import type { MessageFile, NamedFile, RequestFacts } from "../../checks/check.ts";
import { type CheckName, CHECKS } from "../../findings/codes.ts";
import { Refusal } from "../../runtime/refusal.ts";

/** The command line's flags, by the same names. */
export interface CheckOptions {
  /** Default: the process's. */
  readonly cwd?: string;
  /** The root. Default: the top of the repository around `cwd`. */
  readonly dir?: string;
  readonly only?: readonly CheckName[];
  readonly staged?: boolean;
  readonly rev?: string;
  readonly range?: string;
  /** Has the range judged as a request: its number, or all that the forge says of it. Null says that it has landed. */
  readonly request?: string | RequestFacts | null;
  /** The branch that the range is for, or has landed on. Default: the range's own, else the default branch. */
  readonly target?: string;
  /** Where trust in the ledger begins. Default: `COUNTERSIGN_ROOT`, else the commit that turned it on. */
  readonly root?: string;
  readonly message?: MessageFile;
  /** JUnit XML. */
  readonly testResults?: readonly NamedFile[];
  readonly gates?: readonly string[];
  readonly strict?: boolean;
  /** False to skip the cache. */
  readonly cache?: boolean;
  /** False to report the findings that the baseline accepts. */
  readonly baseline?: boolean;
  /** Aborting it ends the check with its reason. */
  readonly signal?: AbortSignal;
}

/** Whether it is `check` alone, which asks how things stand here. */
export const isPlain = ({ range, rev, staged, message, only }: CheckOptions): boolean =>
  range === undefined && rev === undefined && !staged && !message && (only?.includes("verdicts") ?? true);

export function chosenChecks(options: CheckOptions): readonly CheckName[] {
  const { only, staged, rev, range, message, gates = [], testResults = [] } = options;
  if (staged && rev !== undefined) throw new Refusal("--staged and --rev each name what to judge; pass one of them");
  if (message && (range !== undefined || rev !== undefined)) {
    throw new Refusal("--message judges a commit that is yet to be made; leave out --range and --rev");
  }
  const possible = message ? ["verdicts" as const] : staged && range === undefined ? CHECKS.slice(1) : CHECKS;
  const chosen = possible.filter((name) => only?.includes(name) ?? true);
  if (chosen.length === 0 || (gates.length > 0 && !chosen.includes("verdicts"))) {
    const why = message
      ? "--message judges verdicts alone"
      : "verdicts are left out by --only, and by --staged without --range";
    throw new Refusal(`these flags ask for a check that they also leave out: ${why}`);
  }
  if (testResults.length > 0 && !chosen.includes("validations")) {
    throw new Refusal("--test-results is for validations, which these flags leave out");
  }
  return chosen;
}
