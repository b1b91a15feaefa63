// Writes that are whole or not there at all, and that take turns.

import { dirname, join } from "node:path";
import { causeOf, Refusal } from "./refusal.ts";

/** Runs file operations, and turns the system's complaint into a refusal. */
export function writing<T>(path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal(`cannot write ${path}: ${causeOf(error)}`);
  }
}

/** Replaces a file in one step, making its directory if need be. A killed process leaves the old file or the new. */
export function writeAtomically(path: string, data: string | Uint8Array, mode = 0o666): void {
  const temporary = join(dirname(path), `.countersign-${crypto.randomUUID()}.tmp`);
  writing(path, () => {
    Deno.mkdirSync(dirname(path), { recursive: true });
    try {
      Deno.writeFileSync(temporary, typeof data === "string" ? new TextEncoder().encode(data) : data, {
        createNew: true,
      });
      if (mode !== 0o666 && Deno.build.os !== "windows") Deno.chmodSync(temporary, mode);
      Deno.renameSync(temporary, path);
    } finally {
      if (exists(temporary)) Deno.removeSync(temporary);
    }
  });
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
