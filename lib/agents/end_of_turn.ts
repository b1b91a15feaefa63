// What keeps an agent working at the end of its turn.

import { branchPointOf } from "../checks/validations/adoption.ts";
import { standingBlocks } from "../ci/branch_status.ts";
import { keepsVerdictsInLedger } from "../config/config.ts";
import { CHECKS, type Code } from "../findings/codes.ts";
import type { Finding } from "../findings/finding.ts";
import { Project } from "../project/project.ts";
import { type CheckDetails, runChecks } from "../project/run_checks.ts";
import { NothingToCheck, Refusal } from "../runtime/refusal.ts";
import { singleSpaced } from "../text/spacing.ts";
import { clipped, counted, shortId } from "../text/wording.ts";

const MOST_ERRORS = 8;
const LAST_WORD = "Only the configured reviewer judges your work. If something here cannot be mended, tell the user.";
const NEEDS_A_SIGNATURE: readonly Code[] = [
  "validation_missing",
  "validation_stale",
  "executing_without_critique",
  "critique_stale",
];

/** An author has no key, and does not own the policy. */
function canMend({ check, code }: Finding, { scope, validations, intents }: CheckDetails): boolean {
  if (code === "policy_changed") return false;
  const isSignedInCi = [scope.policies.forCommits, scope.tip].some(({ config }) => keepsVerdictsInLedger(config));
  if (check === "verdicts") return !isSignedInCi || code === "agent_coauthor";
  return !((check === "validations" ? validations : intents)?.isSigned && NEEDS_A_SIGNATURE.includes(code));
}

function lineOf({ code, file, line, commit, sentence, items, remedy }: Finding): string {
  const where = file ? `${file}${line ? `:${line}` : ""}` : shortId(commit ?? "");
  const said = [clipped(sentence, 300), ...items.slice(0, 3).map((item) => clipped(item, 150))].join(" ");
  return singleSpaced(`- ${where} ${code}: ${said}. Next: ${clipped(remedy, 250)}`);
}

/** A refusal that the last commit does not meet is of the agent's own making. Any other is thrown. */
async function auditOrRefusal(project: Project): Promise<CheckDetails | Refusal> {
  try {
    return await runChecks(project, {});
  } catch (error) {
    if (!(error instanceof Refusal) || error instanceof NothingToCheck) throw error;
    await runChecks(project, { rev: "HEAD" });
    return error;
  }
}

/** The same wherever its lines have moved. */
const gistOf = ({ code, subject, sentence, diff }: Finding): string =>
  [code, subject, sentence, ...diff.filter((line) => /^[+-]/.test(line))].join("\n");

/** Without what was wrong already where the branch left the default one. */
async function ownErrors(project: Project, errors: readonly Finding[]): Promise<readonly Finding[]> {
  const { enclosing } = project;
  if (!enclosing?.head || errors.every(({ commit }) => commit !== null)) return errors;
  const options = { rev: await branchPointOf(enclosing, enclosing.head), only: CHECKS.slice(1) };
  const before = await runChecks(project, options).catch((error) =>
    error instanceof Refusal ? null : Promise.reject(error)
  );
  const debts = new Set(before?.findings.map(gistOf));
  return errors.filter((found) => !debts.has(gistOf(found)));
}

/** Null when nothing is left for the agent to do. */
export async function endOfTurn(project: Project): Promise<string | null> {
  const result = await auditOrRefusal(project);
  if (result instanceof Refusal) {
    return `countersign check cannot run since the last commit: ${clipped(result.message, 1000)}\n${LAST_WORD}`;
  }
  const mendable = result.findings.filter((found) => found.level === "error" && canMend(found, result));
  const errors = [...await standingBlocks(project, result), ...await ownErrors(project, mendable)];
  if (errors.length === 0) return null;
  return [
    `countersign check fails, with ${counted(errors.length, "error")} to mend before you finish:`,
    ...errors.slice(0, MOST_ERRORS).map(lineOf),
    ...errors.length > MOST_ERRORS
      ? [`- and ${errors.length - MOST_ERRORS} more; \`countersign check\` lists them`]
      : [],
    LAST_WORD,
  ].join("\n");
}
