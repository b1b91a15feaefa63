// The ledger as a clone has it: the local branch and its remote-tracking copies, read together.

import { FETCH_THE_CONTENTS } from "../git/remedies.ts";
import { Repository } from "../git/repository.ts";
import { inBatches } from "../runtime/batches.ts";
import { memoized, once } from "../runtime/memoized.ts";
import { Refusal } from "../runtime/refusal.ts";
import type { Fault } from "../text/encoding.ts";
import type { Cache } from "../tree/cache.ts";
import { type LedgerFile, ledgerFiles, ledgerTips, removedLedgerFiles } from "./branch/files.ts";
import { LEDGER_BRANCH } from "./branch/refs.ts";
import { bucketOfFile, folderOf, idOf } from "./bucket.ts";
import { type Entry, isBlock, unsealEntry } from "./entry.ts";

/** An entry whose signature fits its text. Whether its key counts depends on the policy. */
export interface SignedEntry {
  readonly file: string;
  readonly entry: Entry;
  /** The key's fingerprint. */
  readonly key: string;
  /** Its file was deleted or replaced. Only a block is brought back from that. */
  readonly removed: boolean;
  readonly blob: string;
}

export interface DamagedEntry extends Fault {
  readonly file: string;
}

export interface Ledger {
  /** False when the clone has no such branch. */
  readonly exists: boolean;
  inBucket(bucket: number): Promise<readonly SignedEntry[]>;
  /** The buckets that hold anything. After this, no look-up needs another listing. */
  buckets(): Promise<{ has(bucket: number): boolean }>;
  all(): Promise<readonly SignedEntry[]>;
  /** Whether its file still has the name that its text gave it. */
  isIntact(signed: SignedEntry): Promise<boolean>;
  /** The files that were deleted or replaced. */
  removed(): Promise<readonly LedgerFile[]>;
  /** Of the files that have been read so far. */
  readonly damaged: readonly DamagedEntry[];
}

export const FETCH_THE_LEDGER =
  `this clone has no branch ${LEDGER_BRANCH}; if reviews were recorded, fetch them with \`countersign ledger fetch\``;

const NO_BUCKET = -1;
const isOurs = ({ path }: LedgerFile): boolean => !/^(?:README|\.git|validations\/|intents\/)/.test(path);

function byBucket(files: readonly LedgerFile[]): Map<number, LedgerFile[]> {
  const buckets = new Map<number, LedgerFile[]>();
  const seen = new Set<string>();
  for (const file of files.filter(isOurs)) {
    const version = `${file.blob} ${file.path}`;
    if (seen.has(version)) continue;
    seen.add(version);
    const bucket = bucketOfFile(file.path) ?? NO_BUCKET;
    const others = buckets.get(bucket);
    if (others) others.push(file);
    else buckets.set(bucket, [file]);
  }
  return buckets;
}

export async function openLedger(repository: Repository, cache: Cache): Promise<Ledger> {
  const tips = await ledgerTips(repository);
  const damaged: DamagedEntry[] = [];
  const removed = once(() =>
    cache.through(
      "ledger",
      LEDGER_BRANCH,
      `${repository.shallow} ${tips}`,
      () => tips.length === 0 ? [] : removedLedgerFiles(repository, tips),
    )
  );
  const listed = async (folder?: string) =>
    byBucket((await Promise.all(tips.map((tip) => ledgerFiles(repository, tip, folder)))).flat());
  const inFolder = memoized((folder: string) => listed(folder));
  let everything: Promise<Map<number, LedgerFile[]>> | undefined;

  async function open({ path, blob }: LedgerFile, isRemoved: boolean): Promise<SignedEntry[]> {
    const object = await repository.read(blob);
    if (!object && repository.partial) throw new Refusal(`the ledger's entries are not here; ${FETCH_THE_CONTENTS}`);
    const opened = object?.type === "blob" ? await unsealEntry(object.bytes) : { fault: "it is not a file" };
    if ("fault" in opened) {
      if (!isRemoved) damaged.push({ file: path, fault: opened.fault });
      return [];
    }
    if (isRemoved && !isBlock(opened.entry)) return [];
    return [{ file: path, blob, entry: opened.entry, key: opened.key, removed: isRemoved }];
  }

  const presentOn = memoized(async (bucket: number) => {
    const files = (await (everything ?? inFolder(folderOf(bucket)))).get(bucket) ?? [];
    return { files, entries: (await inBatches(files, (file) => open(file, false))).flat() };
  });
  const removedByBucket = once(async () => byBucket(await removed()));

  const inBucket = memoized(async (bucket: number) => {
    const [{ files, entries }, gone] = await Promise.all([presentOn(bucket), removedByBucket()]);
    const lost = gone.get(bucket)?.filter(({ blob }) => !files.some((file) => file.blob === blob));
    return lost ? [...entries, ...(await inBatches(lost, (file) => open(file, true))).flat()] : entries;
  });

  const buckets = once(async () => {
    everything = listed();
    const [present, gone] = await Promise.all([everything, removedByBucket()]);
    return new Set([...present.keys(), ...gone.keys()]);
  });

  async function all(): Promise<SignedEntry[]> {
    // Git reads the ledger's history meanwhile.
    const known = buckets();
    const present = await everything?.catch(() => null);
    await Promise.all([known, inBatches([...present?.keys() ?? []], presentOn, 512)]);
    for (const { file } of (await presentOn(NO_BUCKET)).entries) {
      damaged.push({ file, fault: "it is not named as an entry is" });
    }
    const filed = [...await known].filter((bucket) => bucket !== NO_BUCKET);
    return (await inBatches(filed, inBucket, 512)).flat();
  }

  async function isIntact({ file, blob }: SignedEntry): Promise<boolean> {
    return file.endsWith(`-${idOf(await repository.blob(blob) ?? "")}.json`);
  }

  return { isIntact, exists: tips.length > 0, inBucket, buckets, all: once(all), removed, damaged };
}
