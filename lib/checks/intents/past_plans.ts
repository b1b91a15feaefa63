// A plan's records as a commit had them. Each version of a file is read once, and parsed only if it is wanted.

import { blobLister } from "../../git/files/tree_blobs.ts";
import { Repository } from "../../git/repository.ts";
import { grouped } from "../../runtime/grouped.ts";
import { memoized } from "../../runtime/memoized.ts";
import { decodeText } from "../../text/encoding.ts";
import type { Cache } from "../../tree/cache.ts";
import { idOfFile, parseFields } from "./records/parse.ts";
import type { Fields, Kind } from "./records/records.ts";
import { type JudgedPlan, judgedPlan } from "./revision.ts";

export interface PastPlans {
  recordAt<K extends Kind>(commit: string, kind: K, id: string): Promise<Fields<K> | null>;
  /** Null where the intent was not there, or could not be read. */
  judgedAt(commit: string, id: string): Promise<JudgedPlan | null>;
}

const lastWord = (text: string): string => text.slice(-300).split(/[\s"'[,#]/).at(-1) ?? "";

export function pastPlans(repository: Repository, dir: string, cache: Cache): PastPlans {
  const blobsUnder = blobLister(repository);
  const blobsOf = memoized(async (key: string) => {
    const [commit = "", kind] = key.split(" ");
    const files = [...await blobsUnder(commit, `${dir}/${kind}s`)].filter(([path]) => /\.ya?ml$/i.test(path));
    return new Map(files.map(([path, blob]) => [idOfFile(path), blob]));
  });
  const textOf = memoized(async (blob: string): Promise<string> => {
    const text = decodeText((await repository.read(blob))?.bytes ?? new Uint8Array());
    return typeof text === "string" ? text : "";
  });

  async function recordAt<K extends Kind>(commit: string, kind: K, id: string): Promise<Fields<K> | null> {
    const blob = (await blobsOf(`${commit} ${kind}`)).get(id);
    if (blob === undefined) return null;
    const parse = async () => parseFields(kind, `${id}.yaml`, await textOf(blob)).fields;
    return cache.through(`past ${kind}`, id, blob, parse);
  }

  /** By whatever stands before a `#` in their text, which takes in every intent that they serve. */
  const issuesNaming = memoized(async (commit: string) => {
    const issues = await Promise.all(
      [...await blobsOf(`${commit} issue`)].map(async ([id, blob]) => [id, await textOf(blob)] as const),
    );
    return grouped(issues, ([, text]) => text.split("#").slice(0, -1).map(lastWord));
  });

  async function judgedAt(commit: string, id: string): Promise<JudgedPlan | null> {
    const intent = await recordAt(commit, "intent", id);
    if (!intent) return null;
    const candidates = (await issuesNaming(commit)).get(lastWord(id)) ?? [];
    const serving = await Promise.all(candidates.map(([name]) => recordAt(commit, "issue", name)));
    return judgedPlan(intent, serving.filter((issue) => issue !== null), await recordAt(commit, "gap", id));
  }

  return {
    recordAt,
    judgedAt: (commit, id) => cache.through("past plan", `${dir} ${id}`, commit, () => judgedAt(commit, id)),
  };
}
