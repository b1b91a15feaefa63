// The cache, in memory and under the git directory. Losing or damaging it only costs time.

import type { Repository } from "../../git/repository.ts";
import { sha256 } from "../../text/digest.ts";
import type { Cache } from "../../tree/cache.ts";
import { openShelf } from "./shelf.ts";

export interface StoredCache extends Cache {
  save(): void;
  /** From now on the last answer for each file is kept as it is, which spares hashing and parsing it again. */
  stayOpen(): void;
}

/** Content that is no longer than this is its own key. */
const SHORT = 300;
/** There are many of these, and a run mostly wants a few. */
const SPREAD_KINDS = ["entry", "structure"];
const SHELVES_OF_A_KIND = 32;

/** A kind's first word names its shelf, so that a run reads no kind of answer that it does not ask for. */
function shelfNameOf(kind: string, path: string): string {
  const [word = ""] = kind.split(" ", 1);
  if (!SPREAD_KINDS.includes(word)) return word;
  let sum = 0;
  for (let at = 0; at < path.length; at++) sum += path.charCodeAt(at);
  return `${word}-${sum % SHELVES_OF_A_KIND}`;
}

/** Without a repository, nothing is saved. */
export function openCache(repository: Repository | null): StoredCache {
  const shelves = new Map<string, ReturnType<typeof openShelf>>();
  let latest: Map<string, { content: string; value: ReturnType<typeof JSON.parse> }> | undefined;
  return {
    async through(kind, path, content, compute, holds) {
      const file = JSON.stringify([kind, path]);
      const last = latest?.get(file);
      if (last?.content === content && (!holds || await holds(last.value))) return last.value;
      const name = shelfNameOf(kind, path);
      const shelf = shelves.get(name) ?? openShelf(repository, name);
      shelves.set(name, shelf);
      const key = content.length > SHORT ? sha256(content) : JSON.stringify(content);
      const json = shelf.take(file, key);
      let value = json === undefined ? undefined : JSON.parse(json);
      if (json === undefined || (holds && !await holds(value))) {
        value = await compute();
        shelf.put(file, key, JSON.stringify(value));
      }
      latest?.set(file, { content, value });
      return value;
    },
    stayOpen: () => void (latest ??= new Map()),
    save: () => shelves.forEach((shelf) => shelf.save()),
  };
}
