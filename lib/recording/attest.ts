// Which change a review that was done elsewhere is about.

import { pendingGates } from "../checks/verdicts/pending_gates.ts";
import { committedChange } from "../checks/verdicts/records/attest.ts";
import type { Gate } from "../config/config.ts";
import { configOf } from "../config/policy.ts";
import { within } from "../git/change.ts";
import { parentsOf } from "../git/history/ancestry.ts";
import { type Pending, requireAmended, stagedChange } from "../git/next_commit/staged.ts";
import { requireCommit } from "../git/refs.ts";
import { Repository } from "../git/repository.ts";
import { Project } from "../project/project.ts";
import { Refusal } from "../runtime/refusal.ts";

export interface ChangeChoice {
  readonly rev: string | undefined;
  readonly amend: boolean;
  readonly allowEmpty: boolean;
}

export async function changeToAttest(repository: Repository, gate: Gate, choice: ChangeChoice): Promise<Pending> {
  const { rev, amend, allowEmpty } = choice;
  if (rev !== undefined && amend) throw new Refusal("--amend and --rev each name the change; pass one of them");
  if (rev !== undefined) return committedChange(repository, rev);
  const pending = await (amend ? requireAmended(repository) : stagedChange(repository));
  if (within(pending.change, gate.paths).files.length > 0 || allowEmpty) return pending;
  const scope = gate.paths.length ? ` within the paths of the gate ${gate.name}` : "";
  throw new Refusal(
    `nothing is staged${scope}; \`git add\` the reviewed change, or pass --amend, --rev or --allow-empty`,
  );
}

/** The commit that the chosen change is made on. */
async function parentFor(
  repository: Repository,
  { rev, amend }: Omit<ChangeChoice, "allowEmpty">,
): Promise<string | null> {
  const replaced = rev === undefined ? (amend ? repository.head : null) : await requireCommit(repository, rev);
  return replaced === null ? repository.head : (await parentsOf(repository, replaced))[0] ?? null;
}

export async function gatesFor(
  project: Project,
  repository: Repository,
  choice: Omit<ChangeChoice, "allowEmpty">,
): Promise<Gate[]> {
  const { gates } = (await configOf(project.onDisk())).verdicts;
  return pendingGates(repository, gates, await parentFor(repository, choice));
}
