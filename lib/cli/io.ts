// The process as a command sees it. It is passed in, so that a whole command can run inside a test.

import { dirname, resolve } from "node:path";
import { writeAtomically, writing } from "../runtime/files.ts";
import { LIMITS, tooLarge } from "../runtime/limits.ts";
import { causeOf, Refusal } from "../runtime/refusal.ts";
import type { Shell } from "../runtime/shell.ts";
import { concatBytes, encodeText } from "../text/encoding.ts";

export interface Io extends Shell {
  stdout(text: string): void;
  stderr(text: string): void;
  stdin(): AsyncIterable<Uint8Array>;
  /** Whether stderr is a terminal. */
  readonly terminal: boolean;
  /** Interrupts a run, as a signal to the process does. */
  readonly signal?: AbortSignal;
}

export const hasColour = (io: Io): boolean => io.terminal && !io.env.get("NO_COLOR") && io.env.get("TERM") !== "dumb";

/** A file named on the command line; `-` is stdin. */
export async function readArgument(io: Io, name: string, limit: number = LIMITS.fileBytes): Promise<Uint8Array> {
  try {
    const path = resolve(io.cwd, name);
    const info = name === "-" ? null : Deno.statSync(path);
    if (info?.isDirectory) throw new Error("it is a directory");
    if (info?.isFile && info.size <= limit) return Deno.readFileSync(path);
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of info ? Deno.openSync(path).readable : io.stdin()) {
      if ((size += chunk.length) > limit) throw new Error(`it is ${tooLarge(limit)}`);
      chunks.push(chunk);
    }
    return concatBytes(chunks);
  } catch (error) {
    throw new Refusal(`cannot read ${name === "-" ? "stdin" : name}: ${causeOf(error)}`);
  }
}

/** Writes `--output`. A file is replaced rather than opened, so a link planted in its place leads nowhere. */
export function writeOutput(io: Io, name: string, text: string): void {
  if (name === "-" || name === "/dev/stdout") return io.stdout(text);
  const path = resolve(io.cwd, name);
  writing(name, () => Deno.statSync(dirname(path)));
  if (/^\/dev\/(?!shm\/)/.test(path)) writing(name, () => Deno.writeFileSync(path, encodeText(text)));
  else writeAtomically(path, text);
}
