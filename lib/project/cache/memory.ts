// What a project remembers between runs besides its cache: its configs, and which files its searches passed over.

import { KNOWN_CONFIGS } from "../../config/known_configs.ts";
import type { Repository } from "../../git/repository.ts";
import { memoized } from "../../runtime/memoized.ts";
import { sha256 } from "../../text/digest.ts";
import type { Searched, SearchMemory } from "../../tree/remembered_search.ts";
import { readSealed, writeSealed } from "./sealed_file.ts";

export interface Memory {
  readonly searches: SearchMemory;
  save(): void;
}

export function openMemory(repository: Repository): Memory {
  const saved = readSealed(repository, "configs") ?? "[]";
  for (const [text, config] of JSON.parse(saved)) KNOWN_CONFIGS.set(text, config);
  const changed = new Set<string>();
  const slotOf = memoized((name: string): { question: string; searched: Searched } | Record<string, undefined> =>
    JSON.parse(readSealed(repository, `searched-${name}`) ?? "{}")
  );
  return {
    searches: {
      recall: (name, question) => slotOf(name).question === sha256(question) ? slotOf(name).searched ?? null : null,
      note(name, question, searched) {
        Object.assign(slotOf(name), { question: sha256(question), searched });
        changed.add(name);
      },
    },
    save() {
      const configs = JSON.stringify([...KNOWN_CONFIGS]);
      if (configs !== saved) writeSealed(repository, "configs", configs);
      for (const name of changed) writeSealed(repository, `searched-${name}`, JSON.stringify(slotOf(name)));
      changed.clear();
    },
  };
}
