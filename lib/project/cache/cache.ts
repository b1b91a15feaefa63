// Results of parsing, kept in memory and under the git directory. Losing or damaging them only costs time.

import { Repository } from "../../git/repository.ts";
import { once } from "../../runtime/memoized.ts";
import { sha256 } from "../../text/digest.ts";
import type { Cache } from "../../tree/cache.ts";
import { readSealed, writeSealed } from "./sealed_file.ts";

export interface StoredCache extends Cache {
  save(): void;
  /** From now on the last answer for each file is kept as it is, which spares hashing and parsing it again. */
  stayOpen(): void;
}

const FILE = "cache";
/** Content that is no longer than this is its own key. */
const SHORT = 300;
/** Enough for a file's base, its tip, and an edit or two. */
const VERSIONS_OF_A_FILE = 4;
/** Of JSON, for all files together. */
const MOST_CHARACTERS = 48_000_000;
/** How much of what this process did not use is saved for another. */
const SPARE_CHARACTERS = 2_000_000;

interface Entry {
  /** The kind and the path, as JSON. */
  readonly file: string;
  readonly json: string;
  used: boolean;
}

/** Without a repository, nothing is saved. */
export function openCache(repository: Repository | null): StoredCache {
  /** By their file and its content, oldest first. */
  const entries = new Map<string, Entry>();
  const versions = new Map<string, string[]>();
  let size = 0;
  let grown = false;
  let latest: Map<string, { content: string; value: ReturnType<typeof JSON.parse> }> | undefined;

  function drop(key: string): void {
    size -= entries.get(key)?.json.length ?? 0;
    entries.delete(key);
  }

  function keep(key: string, entry: Entry): void {
    drop(key);
    entries.set(key, entry);
    size += entry.json.length;
    const keys = [...versions.get(entry.file)?.filter((other) => other !== key) ?? [], key];
    keys.splice(0, keys.length - VERSIONS_OF_A_FILE).forEach(drop);
    versions.set(entry.file, keys);
    for (const oldest of size > MOST_CHARACTERS ? entries.keys() : []) {
      if (size <= MOST_CHARACTERS * 0.9) break;
      drop(oldest);
    }
  }

  const load = once(() => {
    for (const line of (repository && readSealed(repository, FILE))?.split("\n") ?? []) {
      const [file = "", content = "", json = ""] = line.split("\t");
      keep(file + content, { file, json, used: false });
    }
  });

  return {
    async through(kind, path, content, compute) {
      load();
      const file = JSON.stringify([kind, path]);
      const last = latest?.get(file);
      if (last?.content === content) return last.value;
      const key = file + (content.length > SHORT ? sha256(content) : JSON.stringify(content));
      const known = entries.get(key);
      const value = known ? JSON.parse(known.json) : await compute();
      if (known) known.used = true;
      else keep(key, { file, json: JSON.stringify(value), used: true });
      latest?.set(file, { content, value });
      grown ||= !known;
      return value;
    },
    stayOpen: () => void (latest ??= new Map()),
    save() {
      if (!repository || !grown) return;
      grown = false;
      const lines = [];
      let room = SPARE_CHARACTERS;
      for (const [key, { file, json, used }] of [...entries].reverse()) {
        if (!used) room -= json.length;
        if (used || room > 0) lines.push(`${file}\t${key.slice(file.length)}\t${json}`);
      }
      writeSealed(repository, FILE, lines.reverse().join("\n"));
    },
  };
}
