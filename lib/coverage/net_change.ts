// The net change of several commits, kept up to date as more are added at either end.

import type { GitPath } from "../text/git_path.ts";
import { withoutPath, withPath } from "./bucket.ts";
import type { Asking } from "./context.ts";
import type { ChangedFile } from "./facts.ts";

const differs = (file: ChangedFile | undefined): file is ChangedFile =>
  file !== undefined && (file.oldId !== file.newId || file.oldMode !== file.newMode);

const joined = (first: ChangedFile, last: ChangedFile): ChangedFile => (
  { path: first.path, oldMode: first.oldMode, oldId: first.oldId, newMode: last.newMode, newId: last.newId }
);

export const undone = ({ path, oldMode, oldId, newMode, newId }: ChangedFile): ChangedFile => (
  { path, oldMode: newMode, oldId: newId, newMode: oldMode, newId: oldId }
);

export class NetChange {
  /** Where entries about it would be filed. */
  bucket = 0;
  /** How many files differ. */
  size = 0;
  readonly #files = new Map<GitPath, ChangedFile>();

  constructor(private readonly gate: string) {}

  get files(): ChangedFile[] {
    return [...this.#files.values()].filter(differs);
  }

  addEarlier(files: readonly ChangedFile[]): void {
    for (const file of files) this.#set(joined(file, this.#files.get(file.path) ?? file));
  }

  addLater(files: readonly ChangedFile[]): void {
    for (const file of files) this.#set(joined(this.#files.get(file.path) ?? file, file));
  }

  #set(file: ChangedFile): void {
    const { path } = file;
    const differed = differs(this.#files.get(path));
    this.#files.set(path, file);
    if (differed === differs(file)) return;
    this.bucket = differed ? withoutPath(this.bucket, this.gate, path) : withPath(this.bucket, this.gate, path);
    this.size += differed ? -1 : 1;
  }
}

/** Line sums are taken modulo this. */
export const SUM_MODULUS = 2 ** 32;

export const modulo = (sum: number): number => (sum % SUM_MODULUS + SUM_MODULUS) % SUM_MODULUS;

/**
 * The hashes of the lines that a change adds, less those of the lines that it removes. Two changes with one patch digest
 * have one line sum, and it adds up along a run. So it spares digests, and decides nothing.
 */
export function lineSumOf(files: readonly ChangedFile[], ask: Pick<Asking, "sum">): number {
  const sumOf = (mode: string, blob: string): number => mode.startsWith("100") ? ask.sum(blob) : 0;
  return modulo(
    files.reduce((sum, file) => sum + sumOf(file.newMode, file.newId) - sumOf(file.oldMode, file.oldId), 0),
  );
}
