// The refs that hold the ledger, and how they move: one writer at a time, and only from the value that was read.

import { join } from "node:path";
import { refsNamed } from "../../git/refs.ts";
import type { Repository } from "../../git/repository.ts";
import { fieldsOf, git, gitFailure, tryGit } from "../../git/run.ts";
import { remove, withLock } from "../../runtime/files.ts";
import { Refusal } from "../../runtime/refusal.ts";

export const LEDGER_BRANCH = "countersign/ledger";
export const LEDGER_REF = `refs/heads/${LEDGER_BRANCH}`;
export const NO_HOOKS = ["-c", "core.hooksPath=/dev/null"];

/** Git holds a ref's lock for milliseconds, so one of this age was left by a process that died. */
const ABANDONED_AFTER_MS = 3000;

export const trackingRef = (remote: string): string => `refs/remotes/${remote}/${LEDGER_BRANCH}`;

export function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

export async function tipOf(repository: Repository, ref: string): Promise<string | null> {
  const refs = await refsNamed(repository, [ref]);
  return refs.get(ref) ?? null;
}

function modifiedAt(path: string): number | null {
  try {
    return Deno.lstatSync(path).mtime?.getTime() ?? 0;
  } catch {
    return null;
  }
}

/** Waits for git's lock on a ref to go, and removes it if it stays. */
export async function clearAbandonedLock(repository: Repository, ref: string): Promise<void> {
  const path = join(repository.commonDir, `${ref}.lock`);
  const started = Date.now();
  for (let modified = modifiedAt(path); modified !== null; modified = modifiedAt(path)) {
    // A file server's clock may be ahead of ours.
    const age = Date.now() - Math.min(modified, started);
    if (age > ABANDONED_AFTER_MS) remove(path);
    else await pause(50);
  }
}

/** Fails if the ref is no longer at `from`; null means that it does not exist. */
export async function moveRef(repository: Repository, ref: string, from: string | null, to: string): Promise<void> {
  if (from === to) return;
  await clearAbandonedLock(repository, ref);
  const { code, stderr } = await tryGit(repository.shell, [
    ...NO_HOOKS,
    "update-ref",
    "--no-deref",
    ref,
    to,
    from ?? "",
  ]);
  if (code !== 0) throw gitFailure("update-ref", stderr);
}

/** Null deletes it. */
export async function putRefBack(repository: Repository, ref: string, commit: string | null): Promise<void> {
  await git(repository.shell, [...NO_HOOKS, "update-ref", "--no-deref", ...commit ? [ref, commit] : ["-d", ref]]);
}

/** Moving a branch that is checked out would leave that work tree's files and index behind its HEAD. */
async function requireNotCheckedOut(repository: Repository): Promise<void> {
  let workTree = repository.top;
  for (const line of fieldsOf(await git(repository.shell, ["worktree", "list", "--porcelain", "-z"]))) {
    if (line.startsWith("worktree ")) workTree = line.slice("worktree ".length);
    if (line === `branch ${LEDGER_REF}`) {
      throw new Refusal(`${LEDGER_BRANCH} is checked out in ${workTree}; switch to another branch there`);
    }
  }
}

/** Runs `work` as the only writer of the ledger among all the work trees of this repository. */
export function asLedgerWriter<T>(repository: Repository, work: () => Promise<T>): Promise<T> {
  return withLock(join(repository.commonDir, "countersign", "ledger.lock"), async () => {
    await requireNotCheckedOut(repository);
    return await work();
  });
}
