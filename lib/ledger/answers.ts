// Fetches what the decision lacks, a batch at a time, until it can decide.

import { indexed } from "../coverage/bucket.ts";
import { decide, type Decision } from "../coverage/decide.ts";
import type { SignedEntry } from "../coverage/entries.ts";
import type { Answers, ChangedFile, Facts, GateTerms, Need, SignedTrailer } from "../coverage/facts.ts";
import { lineSumOf, modulo } from "../coverage/net_change.ts";
import type { Repository } from "../git/repository.ts";
import { inBatches } from "../runtime/batches.ts";
import { exactDigest, patchDigest } from "../signing/change_digests.ts";
import type { Cache } from "../tree/cache.ts";
import { byTime, type Ledger, textsOfRounds } from "./ledger.ts";

export interface AnswerSources {
  readonly repository: Repository;
  readonly ledger: Ledger;
  readonly cache: Cache;
  /** False unless the decision has looked at the files of a commit that were not read yet. */
  readMissedFiles?(): Promise<boolean>;
  isClean(commit: string, gate: GateTerms): Promise<boolean>;
  trailers(commit: string, gate: GateTerms): Promise<readonly SignedTrailer[]>;
}

export const exactOf = (gate: string, files: readonly ChangedFile[]): string =>
  exactDigest(gate, null, { files, merged: [] });

export const patchOf = (repository: Repository, gate: string, files: readonly ChangedFile[]): Promise<string> =>
  patchDigest(gate, null, { files, merged: [] }, (id) => repository.blob(id));

const [FNV_START, FNV_PRIME] = [0x811c9dc5, 0x01000193];

/** The sum of each line's 32-bit FNV-1a hash. A blob past the size limit has no lines. */
export function sumOfLines(bytes: Uint8Array | null): number {
  let [sum, hash] = [0, FNV_START];
  for (let at = 0; bytes && at < bytes.length; at++) {
    const byte = bytes[at] ?? 0;
    hash = Math.imul(hash ^ byte, FNV_PRIME);
    if (byte !== 10 && at < bytes.length - 1) continue;
    sum = (sum + hash) | 0;
    hash = FNV_START;
  }
  return modulo(sum);
}

export async function lineSumIn(repository: Repository, files: readonly ChangedFile[]): Promise<number> {
  const sums = new Map<string, number>();
  const blobs = files.flatMap(({ oldMode, oldId, newMode, newId }) => [[oldMode, oldId], [newMode, newId]] as const);
  await inBatches(
    blobs,
    async ([mode, id]) => mode.startsWith("100") && sums.set(id, sumOfLines(await repository.blob(id))),
  );
  return lineSumOf(files, { sum: (id) => sums.get(id) ?? 0 });
}

export const noAnswers = (): Answers => (
  { bucket: new Map(), rounds: new Map(), patch: new Map(), sum: new Map(), isClean: new Map(), trailers: new Map() }
);

/** `added` are entries that are not in the ledger yet. */
async function answer(
  sources: AnswerSources,
  need: Need,
  { answers, asked }: Facts,
  added: readonly SignedEntry[],
): Promise<unknown> {
  const { repository, ledger, cache } = sources;
  switch (need.kind) {
    case "bucket": {
      const entries = [...await ledger.inBucket(need.key), ...added.filter(({ bucket }) => bucket === need.key)];
      return answers.bucket.set(need.key, indexed(entries));
    }
    case "rounds": {
      const texts = textsOfRounds(need.key, "head" in asked ? asked.commits : []);
      return answers.rounds.set(need.key, [...await ledger.saying(texts), ...added].sort(byTime));
    }
    case "patch":
      return answers.patch.set(
        need.key,
        await cache.through("patch", need.key, "", () => patchOf(repository, need.gate, need.files)),
      );
    case "sum":
      return answers.sum.set(need.key, sumOfLines(await repository.blob(need.key)));
    case "isClean":
      return answers.isClean.set(need.key, await sources.isClean(need.commit, need.gate));
    case "trailers":
      return answers.trailers.set(need.key, await sources.trailers(need.commit, need.gate));
  }
}

/** `first` are needs that are sure to come. */
export async function decideWith(
  sources: AnswerSources,
  facts: Facts,
  added: readonly SignedEntry[],
  first: readonly Need[] = [],
): Promise<Decision> {
  for (let needs = first;;) {
    await inBatches(needs, (need) => answer(sources, need, facts, added), 512);
    const result = decide(facts);
    if (await sources.readMissedFiles?.()) needs = [];
    else if ("needs" in result) needs = result.needs;
    else return result;
  }
}
