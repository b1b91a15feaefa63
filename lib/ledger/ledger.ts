// The ledger as a clone has it: every file that the local branch or a remote-tracking copy has, or ever had.

import type { SignedEntry } from "../coverage/entries.ts";
import type { Repository } from "../git/repository.ts";
import { inBatches } from "../runtime/batches.ts";
import { grouped } from "../runtime/grouped.ts";
import { memoized, once } from "../runtime/memoized.ts";
import { sha256 } from "../text/digest.ts";
import type { Fault } from "../text/encoding.ts";
import { isUnder } from "../text/paths.ts";
import { byText } from "../text/wording.ts";
import type { Cache } from "../tree/cache.ts";
import {
  filesSaying,
  type LedgerFile,
  ledgerFiles,
  ledgerTips,
  removedLedgerFiles,
  verifiedFile,
} from "./branch/files.ts";
import { LEDGER_BRANCH } from "./branch/refs.ts";
import { unsealEntry } from "./entry.ts";
import { bucketOfFile, folderOf } from "./file_names.ts";
import { unsealLanding } from "./landing_entry.ts";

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
  /** At least those whose statement holds one of these texts, with the others in their buckets. Git finds them. */
  saying(texts: readonly string[]): Promise<readonly StoredEntry[]>;
  landingIn(file: LedgerFile): ReturnType<typeof unsealLanding>;
  /** Of the files that have been read so far. */
  readonly damaged: readonly DamagedEntry[];
}

export const FETCH_THE_LEDGER =
  `this clone has no branch ${LEDGER_BRANCH}; if reviews were recorded, fetch them with \`countersign ledger fetch\``;

const NO_BUCKET = -1;
/** With more, the pattern would be too large for git. */
export const MOST_TEXTS = 300;

/** What any round of a request says: its number, or one of its commits as the head. */
export function textsOfRounds(request: string | null | undefined, commits: Iterable<string>): string[] {
  return [
    ...request ? [`"request":${JSON.stringify(request)}`] : [],
    ...[...commits].map((id) => `"head":"${id.slice(0, 8)}`),
  ];
}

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
    const opened = await verifiedFile(repository, cache, file, "entry", unsealEntry);
    if ("fault" in opened || bucket === NO_BUCKET) {
      const fault = "fault" in opened ? opened.fault : "it is not named as an entry is";
      if (!removed) damaged.push({ file: path, fault });
      return [];
    }
    const { entry, key, id, fileId } = opened;
    return [{ entry, key, id, file: path, bucket, removed, isIntact: path.endsWith(`-${fileId}.json`) }];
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

  const saying = memoized(async (texts: readonly string[]) => {
    if (texts.length > MOST_TEXTS) return all();
    const search = (tip: string) =>
      cache.through(
        "ledger search",
        sha256(texts.join("\0")),
        tip,
        () => filesSaying(repository, tip, "verdicts", texts),
      );
    const [gone, ...found] = await Promise.all([removed(), ...tips.map(search)]);
    if (found.includes(null)) return all();
    const paths = [...gone.map(({ path }) => path), ...found.flatMap((some) => some ?? [])];
    return (await inBatches([...new Set(paths.flatMap((path) => bucketOfFile(path) ?? []))], inBucket)).flat();
  }, String);

  const landingIn: Ledger["landingIn"] = (file) => verifiedFile(repository, cache, file, "landing", unsealLanding);
  return {
    exists: tips.length > 0,
    files: (folder) => files(folder),
    inBucket,
    buckets,
    all,
    saying,
    landingIn,
    damaged,
  };
}
