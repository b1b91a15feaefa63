// A record without the whole files it quotes, which are most of its size. In that form it is cached, and thousands can
// be held at once. Only when one of those files differs is the record read again, for the diff.

import { memoized, once } from "../../../runtime/memoized.ts";
import { sha256 } from "../../../text/digest.ts";
import { insidePath } from "../../../text/paths.ts";
import type { Cache } from "../../../tree/cache.ts";
import type { Tree } from "../../../tree/tree.ts";
import type { Sources } from "../sources.ts";
import { RECORD_FILES } from "./formats.ts";
import { type Broken, parseValidation, recordFiles, type Validation } from "./record.ts";
import type { SageInput } from "./sage.ts";
import { type QuotingInput, savedText } from "./version_1.ts";

export interface Skimmed {
  readonly record: Validation | Broken;
  /** Each file that was left out, with the digest of its text. */
  readonly wholeFiles: readonly (readonly [string, string])[];
}

const DIGESTS = new WeakMap<Uint8Array, string>();

/** A tree that is held gives the very same bytes each time. */
export function digestOfBytes(bytes: Uint8Array): string {
  const digest = DIGESTS.get(bytes) ?? sha256(bytes);
  DIGESTS.set(bytes, digest);
  return digest;
}

export function skimmer(tree: Tree, cache: Cache): (directory: string, anchor: string) => Promise<Skimmed> {
  // Many records quote the same file.
  const latest = new Map<string, { text: string; digest: string }>();
  function digestOf(path: string, text: string): string {
    const known = latest.get(path);
    const entry = known?.text === text ? known : { text, digest: sha256(text) };
    latest.set(path, entry);
    return entry.digest;
  }

  function takeWholeFiles(fragments: (QuotingInput | SageInput)["fragments"]): Skimmed["wholeFiles"] {
    const taken: [string, string][] = [];
    for (const [index, { path, selector, contents }] of [...fragments.entries()].reverse()) {
      if (selector.kind !== "whole_file") continue;
      taken.push([path, digestOf(path, savedText(contents))]);
      fragments.splice(index, 1);
    }
    return taken;
  }

  return async (directory, anchor) => {
    const read = once(async () => {
      const files = await recordFiles(tree, directory);
      return { files, digests: files.map((bytes) => "fault" in bytes ? bytes.fault : digestOfBytes(bytes)) };
    });
    const versions = await Promise.all(RECORD_FILES.map((name) => tree.versionOf?.(`${directory}/${name}`)));
    const names = versions.includes(undefined) ? (await read()).digests : versions;
    return cache.through("validation", directory, names.join(" "), async () => {
      const { files, digests } = await read();
      const record = parseValidation(files, directory, anchor, digests[1]);
      return {
        record,
        wholeFiles: "code" in record || record.origin === "countersign" ? [] : takeWholeFiles(record.input.fragments),
      };
    });
  };
}

/** Whether the files that a skimmed record left out still have the same text. */
export function wholeFilesHold(sources: Sources): (skimmed: Skimmed) => Promise<boolean> {
  const digestNow = memoized(async (path: string) => {
    const file = await sources(insidePath(path) ?? path);
    return "fault" in file ? null : sha256(file.text);
  });
  return async ({ wholeFiles }) => {
    for (const [path, digest] of wholeFiles) if (await digestNow(path) !== digest) return false;
    return true;
  };
}
