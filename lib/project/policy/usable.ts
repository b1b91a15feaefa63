// Refuses a policy that nothing could be judged by, before it lands.

import type { Side } from "../../checks/check.ts";
import { BASELINE_FILE } from "../../config/config.ts";
import { missingSigners, namespaceOf, type Policy, signersFiles } from "../../config/policy.ts";
import { findSince, unknownSince } from "../../config/since.ts";
import { Repository } from "../../git/repository.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { LEDGER_NAMESPACE, TOKEN_NAMESPACE } from "../../signing/namespaces.ts";
import { hasUsableKey, keysOf, parseSigners, withoutKeys } from "../../signing/signers.ts";
import { isUnder } from "../../text/paths.ts";
import { counted } from "../../text/wording.ts";
import { acceptedBy } from "../baseline.ts";

export async function requireUsable(policy: Policy, repository: Repository): Promise<void> {
  const { gates, since } = policy.config.verdicts;
  for (const path of signersFiles(policy.config)) {
    const text = await policy.text(path);
    if (text === null) throw new Refusal(missingSigners(policy.config, path));
    const namespace = namespaceOf(policy.config, path);
    const time = namespace === TOKEN_NAMESPACE ? Date.now() / 1000 : null;
    if (gates.length > 0 && !hasUsableKey(text, namespace, time)) {
      throw new Refusal(
        `${path} lists no usable key, so no change could pass its gates; add an ssh-ed25519 key that is valid for the namespace ${namespace}`,
      );
    }
  }
  await requirePassable(policy);
  if (since !== undefined && !repository.shallow && !await findSince(repository, since)) throw unknownSince(since);
  acceptedBy(await policy.text(BASELINE_FILE));
}

/** A ledger whose owners or reviewers have too few keys would let nothing land, not even its own repair. */
async function requirePassable(policy: Policy): Promise<void> {
  const { ledger, verdicts } = policy.config;
  if (!ledger) return;
  const signers = withoutKeys(parseSigners(await policy.text(ledger.signers) ?? ""), ledger.revoked);
  const where = `${ledger.signers}, for the namespace ${LEDGER_NAMESPACE} and not revoked`;
  const hasWitness = Boolean(ledger.witnesses?.length) &&
    keysOf(signers, ledger.witnesses ?? [], LEDGER_NAMESPACE).size > 0;
  const accountsAmong = (names: readonly string[], form: RegExp): number =>
    hasWitness ? names.filter((name) => form.test(name)).length : 0;
  const owners = keysOf(signers, ledger.owners, LEDGER_NAMESPACE).size + accountsAmong(ledger.owners, /^@.+#\d+$/);
  if (ledger.owners.length > 0 && owners === 0) {
    throw new Refusal(`no owner has a key in ${where}, so no change of policy could be approved; add one`);
  }
  for (const { name, reviewers = [], approvals = 1 } of verdicts.gates) {
    const keys = keysOf(signers, reviewers, LEDGER_NAMESPACE).size;
    if (keys + accountsAmong(reviewers, /^@/) >= approvals || accountsAmong(reviewers, /^any-writer$/) > 0) continue;
    throw new Refusal(
      `the gate ${name} needs ${counted(approvals, "key")}, and its reviewers have ${keys} in ${where}`,
    );
  }
}

/** The checks refuse these themselves, but may have been left out of this run. */
export async function requireFolders({ tree, config }: Side): Promise<void> {
  for (const path of config.validations.specs) {
    if ((await tree.files()).some((file) => isUnder(file, path))) continue;
    throw new Refusal(`validations.specs names ${path}, and the project has no file there; correct the path`);
  }
  const { dir } = config.intents;
  if (dir !== undefined && "fault" in await tree.list(dir)) {
    throw new Refusal(`intents.dir names ${dir}, which is not a directory here; correct it`);
  }
}
