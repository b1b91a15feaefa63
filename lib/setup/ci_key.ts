// CI's key on the forge: storing the first, and replacing it.

import { join } from "node:path";
import { pastPolicy } from "../config/past_policy.ts";
import { policyText } from "../config/policy.ts";
import { KEY_SECRETS } from "../forge/forge.ts";
import type { KeyStore, StoredKey } from "../forge/settings/safeguard.ts";
import { changersOf } from "../git/history/ancestry.ts";
import { Repository } from "../git/repository.ts";
import { Project } from "../project/project.ts";
import { exists, remove } from "../runtime/files.ts";
import { Refusal } from "../runtime/refusal.ts";
import { type Environment, temporaryFolder } from "../runtime/shell.ts";
import { ensureKey } from "../signing/new_key.ts";
import { requireRepository } from "../tree/workspace.ts";
import type { CiSigner } from "./ledger.ts";
import { ciKeyPath, keysListedFor, listKey } from "./ledger_signers.ts";

/** Makes a key, or takes the one in `existing`, and stores it. No copy stays. Gives its public half. */
async function handOver(store: KeyStore, secret: string, env: Environment, existing?: string): Promise<string> {
  const folder = temporaryFolder(env);
  try {
    const path = existing ?? join(folder, "key");
    const publicKey = await ensureKey(path, env);
    await store.store(secret, Deno.readTextFileSync(path), publicKey);
    for (const file of existing ? [existing, `${existing}.pub`] : []) remove(file);
    return publicKey;
  } finally {
    remove(folder);
  }
}

/** Whether CI has a key that these list. Of one that was stored by hand, that is not known. */
export function hasListedKey(stored: readonly StoredKey[] | null, listed: readonly string[]): boolean | null {
  const present = stored?.filter(({ isStored }) => isStored) ?? [];
  if (present.some(({ publicKey }) => listed.includes(publicKey ?? ""))) return true;
  return listed.length > 0 && present.some(({ publicKey }) => publicKey === null) ? null : false;
}

/** `isLanded` says that the default branch trusts the keys that are listed, so that none may be swapped in silence. */
export async function keyOnForge(
  project: Project,
  store: KeyStore,
  { file, name }: CiSigner,
  isLanded: boolean,
  say: (line: string) => void,
): Promise<void> {
  const { env } = project.shell;
  const listed = keysListedFor(await policyText(project.onDisk(), file), name);
  const stored = await store.keys();
  const path = ciKeyPath(requireRepository(project, "--apply"));
  const isOnDisk = exists(path) && (!isLanded || listed.includes(await ensureKey(path, env)));
  const has = hasListedKey(stored, listed);
  if (has !== false && !isOnDisk) return say(`kept CI's key in ${store.name}`);
  if (isLanded && !isOnDisk) {
    throw new Refusal(
      `${store.name} has no key that ${file} lists; store it there, or run \`countersign ledger rotate --apply\``,
    );
  }
  const [first] = stored ?? [];
  // An earlier run stored it, and its signers file was never written, or is in another clone.
  const earlier = first?.isStored && !isOnDisk ? first.publicKey : null;
  const inUse = stored?.find(({ publicKey }) => listed.includes(publicKey ?? ""))?.secret;
  const key = earlier ?? await handOver(store, inUse ?? KEY_SECRETS[0], env, isOnDisk ? path : undefined);
  await listKey(project, file, name, key, listed.includes(key) ? [] : listed);
  say(`CI's key is in ${store.name}, and nowhere else; ${file} lists it`);
}

/** Whether the default branch has ever listed this key. */
async function wasListed(repository: Repository, tip: string, file: string, key: string): Promise<boolean> {
  for (const commit of await changersOf(repository, tip, [file])) {
    if ((await (await pastPolicy(repository, commit)).text(file))?.includes(key.split(" ")[1] ?? key)) return true;
  }
  return false;
}

export interface Rotation {
  /** The one that is not in use. */
  readonly secret: string;
  /** A new key that an earlier run stored there, and whose change may be on its way. */
  readonly waiting: string | null;
  readonly replaced: readonly string[];
}

export async function planRotation(
  repository: Repository,
  stored: readonly StoredKey[] | null,
  tip: string,
  { file, name }: CiSigner,
): Promise<Rotation> {
  const listed = keysListedFor(await (await pastPolicy(repository, tip)).text(file), name);
  const [first, second] = stored ?? [];
  const isInUse = (key: StoredKey | undefined): boolean =>
    Boolean(key?.isStored) && listed.includes(key?.publicKey ?? "");
  // One that was stored by hand is in use unless the other is known to be.
  const isSecondInUse = isInUse(second) ||
    (Boolean(second?.isStored) && second?.publicKey === null && first?.publicKey !== null && !isInUse(first));
  if (first?.isStored && second?.isStored && first.publicKey === null && second.publicKey === null) {
    throw new Refusal(
      `both of CI's keys were stored by hand; delete the secret that is not in use, and run this again`,
    );
  }
  const free = isSecondInUse || (second?.isStored && !first?.isStored) ? first : second;
  const key = free?.isStored ? free.publicKey : null;
  return {
    secret: free?.secret ?? KEY_SECRETS[1],
    waiting: key && !await wasListed(repository, tip, file, key) ? key : null,
    replaced: listed,
  };
}

export async function storeNextKey(
  project: Project,
  store: KeyStore,
  { secret, waiting, replaced }: Rotation,
  { file, name }: CiSigner,
): Promise<void> {
  const key = waiting ?? await handOver(store, secret, project.shell.env);
  await listKey(project, file, name, key, replaced);
}
