// The files that a value of `--test-results` stands for.

import { join, resolve } from "node:path";
import { LIMITS, tooLarge } from "../../../runtime/limits.ts";
import { causeOf, Refusal } from "../../../runtime/refusal.ts";
import { utf16Of } from "../../../text/encoding.ts";
import type { NamedFile } from "../../check.ts";

const START_BYTES = 16 * 1024;
const FOREIGN_FOLDERS = [".git", "node_modules"];

function reading<T>(cwd: string, name: string, read: (path: string) => T): T {
  try {
    return read(resolve(cwd, name));
  } catch (error) {
    throw new Refusal(`cannot read ${name}: ${causeOf(error)}`);
  }
}

/** A file with no element at all counts, and is refused later: a runner that crashed leaves such. */
function mayHoldResults(path: string): boolean {
  if (!Deno.statSync(path).isFile) return false;
  const file = Deno.openSync(path);
  try {
    const start = new Uint8Array(START_BYTES);
    const text = new TextDecoder(utf16Of(start.subarray(0, file.readSync(start) ?? 0)) ?? "utf-8").decode(start);
    const root = /<([^\s/>?!]+)/.exec(text.replace(/<!--[^]*?(?:-->|$)/g, ""))?.[1];
    return root === undefined || root === "testsuite" || root === "testsuites";
  } finally {
    file.close();
  }
}

function resultsUnder(cwd: string, folder: string): string[] {
  return reading(cwd, folder, (path) => [...Deno.readDirSync(path)]).flatMap(({ name, isDirectory }) => {
    const inner = join(folder, name);
    if (isDirectory) return FOREIGN_FOLDERS.includes(name) ? [] : resultsUnder(cwd, inner);
    return /\.xml$/i.test(name) && reading(cwd, inner, mayHoldResults) ? [inner] : [];
  });
}

function bytesAt(path: string): Uint8Array {
  if (Deno.statSync(path).size > LIMITS.fileBytes) throw new Error(`it is ${tooLarge(LIMITS.fileBytes)}`);
  return Deno.readFileSync(path);
}

/** A file is read when its turn comes, so that many are never in memory together. */
function unread(cwd: string, name: string): NamedFile {
  return {
    name,
    get bytes(): Uint8Array {
      return reading(cwd, name, bytesAt);
    },
  };
}

/** Null for a stream, which can be read only once. */
export function resultFiles(cwd: string, name: string): NamedFile[] | null {
  const info = name === "-" ? null : reading(cwd, name, (path) => Deno.statSync(path));
  if (info?.isFile) return [unread(cwd, name)];
  if (!info?.isDirectory) return null;
  const names = resultsUnder(cwd, name).sort();
  if (names.length > 0) return names.map((inner) => unread(cwd, inner));
  throw new Refusal(
    `${name} holds no JUnit XML; run the tests first, and give --test-results the folder they write to`,
  );
}
