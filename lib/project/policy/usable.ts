// Refuses a policy that nothing could be judged by, before it lands.

import { BASELINE_FILE } from "../../config/config.ts";
import { missingSigners, type Policy, signersFiles } from "../../config/policy.ts";
import { findSince, unknownSince } from "../../config/since.ts";
import { Repository } from "../../git/repository.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { hasUsableKey } from "../../signing/signers.ts";
import { acceptedBy } from "../baseline.ts";

export async function requireUsable(policy: Policy, repository: Repository): Promise<void> {
  const { gates, since } = policy.config.verdicts;
  for (const path of signersFiles(policy.config)) {
    const text = await policy.text(path);
    if (text === null) throw new Refusal(missingSigners(path));
    if (gates.length > 0 && !hasUsableKey(text)) {
      throw new Refusal(`${path} lists no usable key, so no change could pass its gates; add an ssh-ed25519 key`);
    }
  }
  if (since !== undefined && !repository.shallow && !await findSince(repository, since)) throw unknownSince(since);
  acceptedBy(await policy.text(BASELINE_FILE));
}
