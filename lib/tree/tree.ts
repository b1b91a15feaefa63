// The files a check judges, whether they lie in the work tree, the index or a commit.

import { posix } from "node:path";
import { setImmediate } from "node:timers";
import { decodeText, type Fault } from "../text/encoding.ts";
import { insidePath, parentOf } from "../text/paths.ts";

export type EntryKind = "file" | "directory" | "symlink" | "special";

export interface Entry {
  readonly name: string;
  readonly kind: EntryKind;
}

export interface Unreadable extends Fault {
  /** Nothing is there. */
  readonly absent?: boolean;
  /** It is a symbolic link to something else in the root. */
  readonly internalLink?: boolean;
  readonly directory?: boolean;
}

/** Paths are relative to the root. No symbolic link is ever followed. */
export interface Snapshot {
  /** Every file and symbolic link that belongs to the project. */
  files(): Promise<readonly string[]>;
  list(directory: string): Promise<readonly Entry[] | Unreadable>;
  read(path: string): Promise<Uint8Array | Unreadable>;
  /** At least the files outside `skipped` that have a line matching the pattern, which is written for PCRE too. */
  search(pattern: RegExp, skipped: string): Promise<readonly string[]>;
}

export const ABSENT: Unreadable = { fault: "No such file or directory", absent: true };
export const OUTSIDE: Unreadable = { fault: "the path leads outside the root" };
export const NOT_A_FILE: Unreadable = { fault: "a directory, where a file belongs", directory: true };
export const NOT_A_DIRECTORY: Unreadable = { fault: "not a real directory" };

export function symlinkFault(path: string, target: string): Unreadable {
  const inside = !posix.isAbsolute(target) && insidePath(posix.join(parentOf(path), target)) !== null;
  return inside
    ? { fault: "a symbolic link, which is never followed", internalLink: true }
    : { fault: "a symbolic link that leads outside the root" };
}

export const belowSymlink = (link: string): Unreadable => ({
  fault: `${link} is a symbolic link, which is never followed`,
});

export async function readText(snapshot: Snapshot, path: string): Promise<string | Unreadable> {
  const bytes = await snapshot.read(path);
  return "fault" in bytes ? bytes : decodeText(bytes);
}

const BUSY_MS = 5;

/** Runs `work` over the items a few at a time: enough to keep git busy, few enough to bound memory. */
export async function inBatches<T, R>(items: readonly T[], work: (item: T) => Promise<R>, size = 32): Promise<R[]> {
  const results: R[] = [];
  for (let [at, since] = [0, Date.now()]; at < items.length; at += size) {
    results.push(...await Promise.all(items.slice(at, at + size).map(work)));
    if (Date.now() - since < BUSY_MS) continue;
    // Work that never waits would leave the other checks' git processes stuck on full pipes.
    await new Promise((resolve) => setImmediate(resolve));
    since = Date.now();
  }
  return results;
}
