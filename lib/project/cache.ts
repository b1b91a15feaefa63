// Results of parsing, kept in memory and under the git directory. Losing or damaging them only costs time.

import { Repository } from "../git/repository.ts";
import { buildId } from "../runtime/embedded.ts";
import { writeAtomically } from "../runtime/files.ts";
import { once } from "../runtime/memoized.ts";
import { sha256 } from "../text/digest.ts";
import { lossyText } from "../text/encoding.ts";
import type { Cache } from "../tree/cache.ts";
import { pathToWrite } from "../tree/path_to_write.ts";
import { workTree } from "../tree/work_tree.ts";

export interface StoredCache extends Cache {
  save(): void;
  /** From now on the last answer for each file is kept as it is, which spares hashing and parsing it again. */
  stayOpen(): void;
}

const FILE = "countersign/cache";
const DIGEST_LENGTH = 64;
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

/** The inode keeps a cache that came with a copied repository from being believed. */
function sealOf({ gitDir }: Repository, body: string): string {
  return sha256(`${buildId()} ${Deno.statSync(gitDir).ino}\n${body}`);
}

async function savedLines(repository: Repository): Promise<string[]> {
  const bytes = await workTree(repository.gitDir, false).read(FILE);
  if ("fault" in bytes) return [];
  const text = lossyText(bytes);
  const body = text.slice(DIGEST_LENGTH + 1);
  return text.slice(0, DIGEST_LENGTH) === sealOf(repository, body) ? body.split("\n") : [];
}

/** Without a repository, nothing is saved. */
export function openCache(repository: Repository | null): StoredCache {
  /** By the digest of their content, oldest first. */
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

  const load = once(async () => {
    for (const line of repository ? await savedLines(repository) : []) {
      const [key = "", file = "", json = ""] = line.split("\t");
      keep(key, { file, json, used: false });
    }
  });

  return {
    async through(kind, path, content, compute) {
      await load();
      const file = JSON.stringify([kind, path]);
      const last = latest?.get(file);
      if (last?.content === content) return last.value;
      const key = sha256(`${file}\n${content}`);
      const known = entries.get(key);
      const value = known ? JSON.parse(known.json) : await compute();
      keep(key, { file, json: known?.json ?? JSON.stringify(value), used: true });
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
        if (used || room > 0) lines.push(`${key}\t${file}\t${json}`);
      }
      const body = lines.reverse().join("\n");
      try {
        writeAtomically(pathToWrite(repository.gitDir, FILE), `${sealOf(repository, body)}\n${body}`);
      } catch {
        // A read-only git directory is no reason to fail a check.
      }
    },
  };
}
