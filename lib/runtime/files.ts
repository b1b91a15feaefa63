// Writes that are whole or not there at all, and that take turns.

import { dirname, join } from "node:path";
import { LIMITS, tooLarge } from "./limits.ts";
import { causeOf, Refusal } from "./refusal.ts";

/** Runs file operations, and turns the system's complaint into a refusal. */
export function writing<T>(path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal(`cannot write ${path}: ${causeOf(error)}`);
  }
}

/** What a killed write leaves: a folder that is empty to git, which never takes a file called `.git`. */
export const isLeftover = (name: string): boolean => /^\.countersign-.*\.tmp$/.test(name);

/** Replaces a file in one step, making its directory if need be. A killed process leaves the old file or the new. */
export function writeAtomically(path: string, data: string | Uint8Array, mode = 0o666): void {
  const folder = join(dirname(path), `.countersign-${crypto.randomUUID()}.tmp`);
  const temporary = join(folder, ".git");
  writing(path, () => {
    Deno.mkdirSync(folder, { recursive: true });
    try {
      Deno.writeFileSync(temporary, typeof data === "string" ? new TextEncoder().encode(data) : data);
      if (mode !== 0o666 && Deno.build.os !== "windows") Deno.chmodSync(temporary, mode);
      Deno.renameSync(temporary, path);
    } finally {
      Deno.removeSync(folder, { recursive: true });
    }
  });
}

/** The same for a file that we read back: one past the limit for that is refused, and the old one stays. */
export function writeRecord(path: string, text: string | Uint8Array, limit: number = LIMITS.fileBytes): void {
  const bytes = typeof text === "string" ? new TextEncoder().encode(text) : text;
  if (bytes.length > limit) throw new Refusal(`cannot write ${path}: it would be ${tooLarge(limit)}`);
  writeAtomically(path, bytes);
}

/** Writes a file unless something is there already, and says whether it did. */
export function writeIfAbsent(path: string, text: string, mode?: number): boolean {
  if (exists(path)) return false;
  writeAtomically(path, text, mode);
  return true;
}

export function remove(path: string): void {
  if (exists(path)) writing(path, () => Deno.removeSync(path, { recursive: true }));
}

/** Holds the system's lock on a file while `work` runs. The system releases it if the process dies. */
export async function withLock<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  const file = writing(path, () => {
    Deno.mkdirSync(dirname(path), { recursive: true });
    return Deno.openSync(path, { create: true, append: true });
  });
  try {
    await file.lock(true);
    return await work();
  } finally {
    file.close();
  }
}

export function exists(path: string): boolean {
  try {
    return Boolean(Deno.lstatSync(path));
  } catch {
    return false;
  }
}

export function realDirectory(path: string): string {
  try {
    if (Deno.statSync(path).isDirectory) return Deno.realPathSync(path);
  } catch (error) {
    throw new Refusal(`cannot open the directory ${path}: ${causeOf(error)}`);
  }
  throw new Refusal(`${path} is not a directory; pass the repository's root`);
}
