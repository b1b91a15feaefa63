// One file of the cache: some answers as JSON, oldest first.

import type { Repository } from "../../git/repository.ts";
import { readSealed, writeSealed } from "./sealed_file.ts";

/** Enough for a file's base, its tip, and an edit or two. */
const VERSIONS_OF_A_FILE = 4;
const MOST_CHARACTERS = 24_000_000;
/** How much of what this process did not use is saved for another. */
const SPARE_CHARACTERS = 2_000_000;

interface Kept {
  readonly file: string;
  readonly json: string;
  used: boolean;
}

/** `file` and `content` hold no tab or line break. Without a repository, nothing is saved. */
export function openShelf(repository: Repository | null, name: string) {
  const answers = new Map<string, Kept>();
  const versions = new Map<string, string[]>();
  let size = 0;
  let hasGrown = false;

  function drop(key: string): void {
    size -= answers.get(key)?.json.length ?? 0;
    answers.delete(key);
  }

  function keep(content: string, kept: Kept): void {
    const key = kept.file + content;
    drop(key);
    answers.set(key, kept);
    size += kept.json.length;
    const keys = [...versions.get(kept.file)?.filter((other) => other !== key) ?? [], key];
    keys.splice(0, keys.length - VERSIONS_OF_A_FILE).forEach(drop);
    versions.set(kept.file, keys);
    for (const oldest of size > MOST_CHARACTERS ? answers.keys() : []) {
      if (size <= MOST_CHARACTERS * 0.9) break;
      drop(oldest);
    }
  }

  for (const line of (repository && readSealed(repository, name))?.split("\n") ?? []) {
    const [file = "", content = "", json = ""] = line.split("\t");
    keep(content, { file, json, used: false });
  }

  return {
    take(file: string, content: string): string | undefined {
      const kept = answers.get(file + content);
      if (kept) kept.used = true;
      return kept?.json;
    },
    put(file: string, content: string, json: string): void {
      keep(content, { file, json, used: true });
      hasGrown = true;
    },
    save(): void {
      if (!repository || !hasGrown) return;
      hasGrown = false;
      const lines = [];
      let room = SPARE_CHARACTERS;
      for (const [key, { file, json, used }] of [...answers].reverse()) {
        if (!used) room -= json.length;
        if (used || room > 0) lines.push(`${file}\t${key.slice(file.length)}\t${json}`);
      }
      writeSealed(repository, name, lines.reverse().join("\n"));
    },
  };
}
