// The policy of a commit that has landed. It cannot be mended, so what is unusable in it is taken from before it broke:
// otherwise not even its repair could be judged.

import { changersOf, trueParents } from "../git/history/ancestry.ts";
import { FETCH_THE_REST } from "../git/remedies.ts";
import { Repository } from "../git/repository.ts";
import { Refusal } from "../runtime/refusal.ts";
import { hasUsableKey } from "../signing/signers.ts";
import { decodeText, type Fault } from "../text/encoding.ts";
import { shortId } from "../text/wording.ts";
import { CONFIG_FILE, defaultConfig } from "./config.ts";
import { configIn } from "./known_configs.ts";
import { missingSigners, namespaceOf, type Policy, policyFrom, signersFiles } from "./policy.ts";

export interface PastPolicy extends Policy {
  /** Why the commit's own could not be used as it stands. */
  readonly flaw: string | null;
}

async function storedText(repository: Repository, commit: string, path: string): Promise<string | null | Fault> {
  const object = await repository.read(`${commit}:${path}`);
  if (object === null) return null;
  const text = object.type === "blob" && object.bytes
    ? decodeText(object.bytes)
    : { fault: "it is not a file of readable size" };
  return typeof text === "string" ? text : { fault: `cannot read ${shortId(commit)}:${path}: ${text.fault}` };
}

/** A commit's policy as it is written. A file beside the config that cannot be read counts as absent. */
export async function writtenPolicy(repository: Repository, commit: string): Promise<Policy | Fault> {
  const source = await storedText(repository, commit, CONFIG_FILE);
  if (source !== null && typeof source !== "string") return source;
  const config = source === null ? defaultConfig() : await configIn(source, `${shortId(commit)}:${CONFIG_FILE}`);
  if ("fault" in config) return config;
  return policyFrom(config, source, async (path) => {
    const text = await storedText(repository, commit, path);
    return typeof text === "string" ? text : null;
  });
}

export const NO_POLICY: PastPolicy = {
  ...policyFrom(defaultConfig(), null, () => Promise.resolve(null)),
  flaw: null,
};

/** The policy from before the last change to one of these files. */
async function policyBefore(repository: Repository, commit: string, paths: readonly string[]): Promise<Policy> {
  const [changer] = await changersOf(repository, commit, paths);
  const [parent] = changer === undefined ? [] : await trueParents(repository, changer);
  if (parent === undefined) return NO_POLICY;
  if (await repository.commitOf(parent)) return pastPolicy(repository, parent);
  throw new Refusal(
    `the policy of ${shortId(commit)} cannot be used, and the one before it is not here; ${FETCH_THE_REST}`,
  );
}

export async function pastPolicy(repository: Repository, commit: string): Promise<PastPolicy> {
  const policy = await writtenPolicy(repository, commit);
  if ("fault" in policy) return { ...await policyBefore(repository, commit, [CONFIG_FILE]), flaw: policy.fault };
  let repaired: PastPolicy = { ...policy, flaw: null };
  for (const path of signersFiles(policy.config)) {
    const text = await policy.text(path);
    if (text !== null && hasUsableKey(text, namespaceOf(policy.config, path), null)) continue;
    const earlier = await policyBefore(repository, commit, [CONFIG_FILE, path]);
    if (text !== null && signersFiles(earlier.config).length === 0) continue;
    const flaw = text === null ? missingSigners(policy.config, path) : `${path} lists no usable key`;
    repaired = { ...withSignersOf(earlier, repaired, path), flaw };
  }
  return repaired;
}

/** A policy with the earlier keys in place of a signers file. Where there were none, it asks for no signature. */
function withSignersOf(earlier: Policy, policy: Policy, path: string): Policy {
  const { verdicts, ledger } = policy.config;
  const paths = signersFiles(earlier.config);
  const source = paths.includes(path) ? path : paths[0];
  if (source !== undefined) {
    return { ...policy, text: (wanted) => wanted === path ? earlier.text(source) : policy.text(wanted) };
  }
  const config = {
    ...policy.config,
    verdicts: verdicts.signers === path ? { ...verdicts, signers: undefined } : verdicts,
    ledger: ledger?.signers === path ? undefined : ledger,
  };
  return { ...policy, config };
}
