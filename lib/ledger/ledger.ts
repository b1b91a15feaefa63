// The ledger as a clone has it: every file that the local branch or a remote-tracking copy has, or ever had.

import type { SignedEntry } from "../coverage/entries.ts";
import type { Repository } from "../git/repository.ts";
import { inBatches } from "../runtime/batches.ts";
import { grouped } from "../runtime/grouped.ts";
import { memoized, once } from "../runtime/memoized.ts";
import type { Fault } from "../text/encoding.ts";
import { isUnder } from "../text/paths.ts";
import { byText } from "../text/wording.ts";
import type { Cache } from "../tree/cache.ts";
import { ledgerBlob, type LedgerFile, ledgerFiles, ledgerTips, removedLedgerFiles } from "./branch/files.ts";
import { LEDGER_BRANCH } from "./branch/refs.ts";
import { unsealEntry } from "./entry.ts";
import { bucketOfFile, folderOf, idOf } from "./file_names.ts";

export interface StoredFile extends LedgerFile {
  /** It was deleted or replaced. It counts all the same. */
  readonly removed: boolean;
}

export interface StoredEntry extends SignedEntry, Pick<StoredFile, "removed"> {
  /** Whether its file has the name that its text gives it. */
  readonly isIntact: boolean;
}

export interface DamagedEntry extends Fault {
  readonly file: string;
}

export interface Ledger {
  /** False when the clone has no such branch. */
  readonly exists: boolean;
  /** In one folder, or with none in all of them. */
  files(folder?: string): Promise<readonly StoredFile[]>;
  /** Oldest first, by their own word. */
  inBucket(bucket: number): Promise<readonly StoredEntry[]>;
  /** Those that hold anything. After this, no look-up needs another listing. */
  buckets(): Promise<ReadonlySet<number>>;
  all(): Promise<readonly StoredEntry[]>;
  /** Of the files that have been read so far. */
  readonly damaged: readonly DamagedEntry[];
}

export const FETCH_THE_LEDGER =
  `this clone has no branch ${LEDGER_BRANCH}; if reviews were recorded, fetch them with \`countersign ledger fetch\``;

const NO_BUCKET = -1;

const mayBeEntry = ({ path }: LedgerFile): boolean =>
  !/^(?:README|\.git|validations\/|intents\/|landings\/)/.test(path);

const byBucket = (files: readonly StoredFile[]): Map<string, StoredFile[]> =>
  grouped(files.filter(mayBeEntry), ({ path }) => [String(bucketOfFile(path) ?? NO_BUCKET)]);

export const byTime = (a: SignedEntry, b: SignedEntry): number => byText(a.entry.time + a.file, b.entry.time + b.file);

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

  const files = memoized(async (folder: string | undefined): Promise<StoredFile[]> => {
    const [gone, ...present] = await Promise.all([
      removed(),
      ...tips.map((tip) => ledgerFiles(repository, tip, folder)),
    ]);
    const versions = [
      ...gone.filter(({ path }) => folder === undefined || isUnder(path, folder)).map((file) => ({
        ...file,
        removed: true,
      })),
      ...present.flat().map((file) => ({ ...file, removed: false })),
    ];
    return [...new Map(versions.map((file) => [`${file.blob} ${file.path}`, file])).values()];
  });
  const inFolder = memoized(async (folder: string | undefined) => byBucket(await files(folder)));
  let isAllListed = false;

  async function open(file: StoredFile, bucket: number): Promise<StoredEntry[]> {
    const { path, removed } = file;
    const bytes = await ledgerBlob(repository, file);
    const opened = "fault" in bytes ? bytes : await unsealEntry(bytes);
    if ("fault" in bytes || "fault" in opened || bucket === NO_BUCKET) {
      const fault = "fault" in opened ? opened.fault : "it is not named as an entry is";
      if (!removed) damaged.push({ file: path, fault });
      return [];
    }
    return [{ ...opened, file: path, bucket, removed, isIntact: path.endsWith(`-${idOf(bytes)}.json`) }];
  }

  const inBucket = memoized(async (bucket: number) => {
    const filed = (await inFolder(isAllListed ? undefined : folderOf(bucket))).get(String(bucket)) ?? [];
    const entries = (await inBatches(filed, (file) => open(file, bucket))).flat().sort(byTime);
    if (entries.length < 2) return entries;
    // A copy under another name is the same entry.
    const copies = grouped(entries, ({ id, key }) => [id + key]).values();
    return [...copies].flatMap((same) => same.find(({ isIntact }) => isIntact) ?? same.slice(0, 1));
  });

  const buckets = once(async () => {
    isAllListed = true;
    return new Set([...(await inFolder(undefined)).keys()].map(Number));
  });

  const all = once(async () => (await inBatches([...await buckets()], inBucket, 512)).flat());
  return { exists: tips.length > 0, files: (folder) => files(folder), inBucket, buckets, all, damaged };
}
