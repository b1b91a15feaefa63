// Results of parsing, kept under the git directory by content and by build. Losing or damaging it only costs time.

import type { Repository } from "../git/repository.ts";
import { BUILD } from "../runtime/embedded.ts";
import { pathToWrite, writeAtomically } from "../runtime/files.ts";
import { once } from "../runtime/memoized.ts";
import { sha256 } from "../text/digest.ts";
import { lossyText } from "../text/encoding.ts";
import { type Cache, NO_CACHE } from "../tree/cache.ts";
import { workTree } from "../tree/work_tree.ts";

const FILE = "countersign/cache";
/** How much of what this run did not use is kept for another. */
const SPARE_BYTES = 2_000_000;

export function openCache(repository: Repository | null): StoredCache {
  if (!repository || BUILD === null) return { ...NO_CACHE, save: () => Promise.resolve() };
  // The inode keeps a cache that came with a copied repository from being believed.
  const sealOf = (body: string): string => sha256(`${BUILD} ${Deno.statSync(repository.gitDir).ino}\n${body}`);
  const stored = once(async () => {
    const bytes = await workTree(repository.gitDir, false).read(FILE);
    const text = "fault" in bytes ? "" : lossyText(bytes);
    const body = text.slice(65);
    const lines = text.slice(0, 64) === sealOf(body) ? body.split("\n") : [];
    return new Map(lines.map((line) => [line.slice(0, 64), line.slice(64)]));
  });
  const used = new Map<string, string>();
  let grown = false;
  return {
    async through(kind, _path, content, compute) {
      const key = sha256(`${kind}\n${content}`);
      const json = (await stored()).get(key);
      const value = json === undefined ? await compute() : JSON.parse(json);
      grown ||= json === undefined;
      used.set(key, json ?? JSON.stringify(value));
      return value;
    },
    async save() {
      if (!grown) return;
      let room = SPARE_BYTES;
      const spare = [...await stored()].filter(([key, json]) => !used.has(key) && (room -= json.length) > 0);
      const body = [...used, ...spare].map(([key, json]) => key + json).join("\n");
      try {
        writeAtomically(pathToWrite(repository.gitDir, FILE), `${sealOf(body)}\n${body}`);
      } catch {
        // A read-only git directory is no reason to fail a check.
      }
    },
  };
}

export interface StoredCache extends Cache {
  save(): Promise<void>;
}
