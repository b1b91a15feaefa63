// A plan's records as a commit had them. Each version of a file is read once, and parsed only if it is wanted.

import type { Cache } from "../../tree/cache.ts";
import { Repository } from "../../git/repository.ts";
import { blobLister } from "../../git/tree_blobs.ts";
import { memoized } from "../../runtime/memoized.ts";
import { decodeText } from "../../text/encoding.ts";
import { idOfFile, parseFields } from "./records/parse.ts";
import type { Fields, Kind } from "./records/records.ts";
import { type JudgedPlan, judgedPlan } from "./revision.ts";

export interface PastPlans {
  recordAt<K extends Kind>(commit: string, kind: K, id: string): Promise<Fields<K> | null>;
  /** Null where the intent was not there, or could not be read. */
  judgedAt(commit: string, id: string): Promise<JudgedPlan | null>;
}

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
    return blob === undefined ? null : parseFields(kind, `${id}.yaml`, await textOf(blob)).fields;
  }

  async function judgedAt(commit: string, id: string): Promise<JudgedPlan | null> {
    const intent = await recordAt(commit, "intent", id);
    if (!intent) return null;
    const issues = [...await blobsOf(`${commit} issue`)];
    const texts = await Promise.all(issues.map(([, blob]) => textOf(blob)));
    const serving = issues.filter((_, index) => texts[index]?.includes(`${id}#`)).map(([name]) =>
      recordAt(commit, "issue", name)
    );
    return judgedPlan(
      intent,
      (await Promise.all(serving)).filter((issue) => issue !== null),
      await recordAt(commit, "gap", id),
    );
  }

  return {
    recordAt,
    judgedAt: (commit, id) => cache.through("past plan", `${dir} ${id}`, commit, () => judgedAt(commit, id)),
  };
}
