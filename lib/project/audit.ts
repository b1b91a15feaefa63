// Runs the three checks over one tree and one range, then applies levels and the baseline.

import type { IntentsOutcome } from "../checks/intents/check.ts";
import type { ValidationsOutcome } from "../checks/validations/check.ts";
import type { VerdictsOutcome } from "../checks/verdicts/outcome.ts";
import { CONFIG_FILE } from "../config/config.ts";
import { type Policy, policyOfRange } from "../config/policy.ts";
import { type CheckName, CHECKS } from "../findings/codes.ts";
import type { Finding } from "../findings/finding.ts";
import type { Range } from "../git/range.ts";
import { once } from "../runtime/memoized.ts";
import { Refusal } from "../runtime/refusal.ts";
import type { Tree } from "../tree/tree.ts";
import { requireRepository, withWorkspace, type Workspace } from "../tree/workspace.ts";
import { type CheckOptions, chosenChecks } from "./scope/options.ts";
import { localPolicy, rangeOf, treeOf } from "./scope/scope.ts";
import { tuned } from "./tuning.ts";

export interface CheckResult {
  readonly ok: boolean;
  readonly checked: { readonly commits: number; readonly anchors: number; readonly intents: number };
  /** The checks that had something to judge, or were asked for. */
  readonly ran: readonly CheckName[];
  readonly findings: readonly Finding[];
  readonly notes: readonly string[];
  /** How many findings the baseline accepted, and how many `levels` turned off. */
  readonly setAside: { readonly baseline: number; readonly levels: number };
  readonly strict: boolean;
}

/** A result with everything that went into it. A check that was left out is null. */
export interface Audit extends CheckResult {
  readonly tree: Tree;
  readonly range: Range | null;
  readonly revision: string | null;
  readonly verdicts: VerdictsOutcome | null;
  readonly validations: ValidationsOutcome | null;
  readonly intents: IntentsOutcome | null;
}

export async function audit(workspace: Workspace, options: CheckOptions): Promise<Audit> {
  const { repository } = workspace;
  const { message, gates = [], strict = false } = options;
  const chosen = chosenChecks(options);
  const notes: string[] = [];
  const { tree, revision } = await treeOf(workspace, options);
  const local = await localPolicy(workspace, tree, options.staged ?? false, notes);
  const readsCommits = chosen.includes("verdicts") && !message;
  const gatesUnread = readsCommits && !repository && local.config.verdicts.gates.length > 0;
  if (gatesUnread) notes.push("verdicts were not checked: this is not the top of a git repository");

  async function judgeVerdicts(): Promise<{ range: Range | null; rules: Policy; verdicts: VerdictsOutcome | null }> {
    if (message) {
      const { checkMessage } = await import("../checks/verdicts/judge_message.ts");
      return { range: null, rules: local, verdicts: await checkMessage(workspace, message, local, gates) };
    }
    const wanted = options.range !== undefined || gates.length > 0 || (readsCommits && repository);
    const range = wanted ? await rangeOf(workspace, options, revision, notes) : null;
    if (!range || !repository) return { range: null, rules: local, verdicts: null };
    const { policy: rules, note } = await policyOfRange(repository, range, local);
    if (note && (range.explicit || rules.config.verdicts.gates.length > 0)) notes.push(note);
    const verdicts = readsCommits
      ? await (await import("../checks/verdicts/judge_range.ts")).checkRange(repository, range, rules, gates)
      : null;
    return { range, rules, verdicts };
  }
  const cache = once(async () => {
    const { openCache } = await import("./cache.ts");
    return openCache(options.cache === false ? null : repository);
  });
  async function judgeValidations(): Promise<ValidationsOutcome> {
    return (await import("../checks/validations/check.ts")).checkValidations(tree, local.config, await cache());
  }
  async function judgeIntents(): Promise<IntentsOutcome> {
    const commit = revision ?? repository?.head;
    const history = repository && !repository.shallow && commit ? { repository, commit } : null;
    return (await import("../checks/intents/check.ts")).checkIntents(tree, local.config, history, await cache());
  }

  // The checks overlap their waits for git. Each runs to its end, so that the refusal reported is always the same one.
  const running = [
    judgeVerdicts(),
    chosen.includes("validations") ? judgeValidations() : null,
    chosen.includes("intents") ? judgeIntents() : null,
  ] as const;
  await Promise.allSettled(running);
  const [{ range, rules, verdicts }, validations, intents] = [await running[0], await running[1], await running[2]];

  if (validations || intents) await (await cache()).save();
  const outcomes = { verdicts, validations, intents };
  const active = CHECKS.filter((name) => outcomes[name]?.active);
  if (active.length === 0 && gatesUnread) requireRepository(workspace, "reading verdicts");
  if (active.length === 0 && !local.written && !rules.written) {
    throw new Refusal(
      `nothing to check in ${workspace.root}: found no ${chosen.join(", no ")}, and there is no ${CONFIG_FILE}; ` +
        "if this is the right directory, run `countersign init`",
    );
  }
  const { findings, setAside } = await tuned(
    CHECKS.flatMap((name) => outcomes[name]?.findings ?? []),
    rules,
    local,
    range,
    options,
  );
  const counted = verdicts?.active || range?.explicit || message;
  const ran = CHECKS.filter((name) =>
    outcomes[name] && (active.length === 0 || active.includes(name) || (name === "verdicts" && counted))
  );
  return {
    ok: !findings.some(({ level }) => strict || level === "error"),
    checked: {
      commits: ran.includes("verdicts") ? verdicts?.commits.length ?? 0 : 0,
      anchors: validations?.anchors.length ?? 0,
      intents: intents?.plan.intents.size ?? 0,
    },
    ran,
    findings,
    notes: [...notes, ...CHECKS.flatMap((name) => outcomes[name]?.notes ?? [])],
    setAside,
    strict,
    range,
    revision,
    tree,
    ...outcomes,
  };
}

/**
 * What `countersign check` finds. Throws a `Refusal` where the command would exit 2.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * const bytes = new TextEncoder().encode("Retry uploads\n");
 * const result = await check({ dir: "lib", gates: ["standards"], message: { name: "MESSAGE", bytes } });
 * assert.deepEqual(result.findings.map(({ code }) => code), ["verdict_missing"]);
 * ```
 */
export async function check(options: CheckOptions = {}): Promise<CheckResult> {
  const where = { cwd: options.cwd ?? Deno.cwd(), dir: options.dir };
  const { ok, checked, ran, findings, notes, setAside, strict } = await withWorkspace(
    where,
    (workspace) => audit(workspace, options),
  );
  return { ok, checked, ran, findings, notes, setAside, strict };
}
