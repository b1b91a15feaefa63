// Which change a review that was done elsewhere is about.

import { committedChange } from "../../checks/verdicts/records/attest.ts";
import type { Gate } from "../../config/config.ts";
import { within } from "../../git/change.ts";
import { Repository } from "../../git/repository.ts";
import { type Pending, requireAmended, stagedChange } from "../../git/staged.ts";
import { Refusal } from "../../runtime/refusal.ts";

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
