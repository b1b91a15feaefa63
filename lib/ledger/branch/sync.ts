// The ledger's branch: adding to it, and exchanging it with a remote. No step drops a commit that this clone had
// before it.

import { remotesOf } from "../../git/refs.ts";
import type { Repository } from "../../git/repository.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { commitFiles, joined } from "./commits.ts";
import { asLedgerWriter, LEDGER_BRANCH, LEDGER_REF, moveRef, pause, putRefBack, tipOf, trackingRef } from "./refs.ts";
import { download, upload } from "./transport.ts";

/** Each round has a winner, so this many jobs that push at once all get through. */
const MOST_PUSHES = 60;
/** How often to find the remote's ref locked, with nobody getting through, before giving up. */
const MOST_STALLS = 5;
const LONGEST_PAUSE_MS = 4000;

/** Adds one commit to the local branch. With no files, it only makes sure that the branch exists. */
export function addToLedger(
  repository: Repository,
  files: ReadonlyMap<string, string>,
  subject: string,
): Promise<void> {
  return asLedgerWriter(repository, async () => {
    const local = await tipOf(repository, LEDGER_REF);
    const parent = local ?? await tipOf(repository, trackingRef("origin"));
    const tip = parent !== null && files.size === 0 ? parent : await commitFiles(repository, parent, files, subject);
    await moveRef(repository, LEDGER_REF, local, tip);
  });
}

/** Null for a URL, which has no tracking copy. */
async function trackingRefOf(repository: Repository, remote: string): Promise<string | null> {
  const remotes = await remotesOf(repository);
  return remotes.includes(remote) ? trackingRef(remote) : null;
}

interface Tips {
  readonly theirs: string | null;
  /** The local branch, which descends from theirs. */
  readonly ours: string | null;
}

async function catchUp(repository: Repository, remote: string, tracking: string | null): Promise<Tips> {
  const local = await tipOf(repository, LEDGER_REF);
  const lastSeen = tracking === null ? null : await tipOf(repository, tracking);
  const theirs = await download(repository, remote);
  let ours: string | null = null;
  // After a force push or a deletion, the tracking copy may be the only one that has an entry.
  for (const tip of [theirs, local, lastSeen]) {
    ours = ours === null ? tip : await joined(repository, ours, tip);
  }
  if (ours !== null) await moveRef(repository, LEDGER_REF, local, ours);
  if (tracking !== null && theirs !== null) await moveRef(repository, tracking, lastSeen, theirs);
  return { theirs, ours };
}

/** Joins the remote's ledger into the local branch. */
export function fetchLedger(repository: Repository, remote: string): Promise<"fetched" | "absent"> {
  return asLedgerWriter(repository, async () => {
    const { theirs } = await catchUp(repository, remote, await trackingRefOf(repository, remote));
    return theirs === null ? "absent" : "fetched";
  });
}

/** Gives the remote what it lacks, always as a fast-forward. */
export function pushLedger(repository: Repository, remote: string): Promise<"pushed" | "nothing"> {
  return asLedgerWriter(repository, async () => {
    const tracking = await trackingRefOf(repository, remote);
    let tips = await catchUp(repository, remote, tracking);
    let stalls = 0;
    for (let attempt = 1; attempt <= MOST_PUSHES; attempt++) {
      const { ours, theirs } = tips;
      if (ours === null || ours === theirs) return attempt === 1 ? "nothing" : "pushed";
      const rejection = await upload(repository, remote, ours);
      if (rejection === null) {
        if (tracking !== null) await moveRef(repository, tracking, await tipOf(repository, tracking), ours);
        return "pushed";
      }
      await pause(Math.random() * Math.min(100 * 2 ** attempt, LONGEST_PAUSE_MS));
      tips = await catchUp(repository, remote, tracking);
      // Forges word a lost race in many ways. That the branch has moved is the sure sign of one.
      if (tips.theirs !== theirs) continue;
      stalls++;
      if (!rejection.mayPass || stalls === MOST_STALLS) throw rejection.refusal;
    }
    throw new Refusal(
      `others pushed ${LEDGER_BRANCH} first, ${MOST_PUSHES} times; the entries are kept here, so run \`countersign ledger push\` again`,
    );
  });
}

/** How often to work entries out again. After that they are joined with the others', since none may be lost. */
const MOST_RESTARTS = 8;

/**
 * Has `work` add entries to the remote's ledger as it is now. If another job pushes first, what `work` added is dropped
 * and it runs again, so that two jobs never sign the same thing twice. If it or the push fails, nothing of it stays.
 */
export async function addingToRemote<T>(repository: Repository, remote: string, work: () => Promise<T>): Promise<T> {
  for (let attempt = 0;; attempt++) {
    await pushLedger(repository, remote);
    const start = await tipOf(repository, LEDGER_REF);
    let isPushed = false;
    try {
      const result = await work();
      const tip = await tipOf(repository, LEDGER_REF);
      isPushed = tip === null || tip === start || await upload(repository, remote, tip) === null;
      // Where nobody else has pushed, this meets the same refusal and reports it.
      if (!isPushed && (attempt === MOST_RESTARTS || await download(repository, remote) === start)) {
        await pushLedger(repository, remote);
        isPushed = true;
      }
      if (isPushed) return result;
    } finally {
      if (!isPushed) await asLedgerWriter(repository, () => putRefBack(repository, LEDGER_REF, start));
    }
    await pause(Math.random() * Math.min(100 * 2 ** attempt, LONGEST_PAUSE_MS));
  }
}
