// The records of one kind that a clone's ledger holds, or ever held.

import { Repository } from "../git/repository.ts";
import { inBatches } from "../runtime/batches.ts";
import { byText } from "../text/wording.ts";
import type { Cache } from "../tree/cache.ts";
import { ledgerTips, verifiedFile } from "./branch/files.ts";
import { type DamagedEntry, openLedger } from "./ledger.ts";
import { RECORD_FOLDERS, type RecordEntry, unsealRecord } from "./record_entry.ts";

export interface SignedRecord {
  readonly file: string;
  readonly entry: RecordEntry;
  /** The key's fingerprint. */
  readonly key: string;
  /** Its file was deleted or replaced. It counts all the same. */
  readonly removed: boolean;
}

export interface SignedRecords {
  /** False when the clone has no such branch. */
  readonly exists: boolean;
  /** Oldest first, by their own word. */
  readonly records: readonly SignedRecord[];
  readonly damaged: readonly DamagedEntry[];
}

export async function signedRecords(
  repository: Repository,
  kind: RecordEntry["kind"],
  cache: Cache,
): Promise<SignedRecords> {
  const tips = await ledgerTips(repository);
  const folder = RECORD_FOLDERS[kind];

  if (tips.length === 0) return { exists: false, records: [], damaged: [] };
  const files = await (await openLedger(repository, cache)).files(folder);
  const records: SignedRecord[] = [];
  const damaged: DamagedEntry[] = [];
  await inBatches([...new Map(files.map((file) => [file.blob, file])).values()], async (stored) => {
    const { path: file, removed } = stored;
    const opened = await verifiedFile(repository, cache, stored, "record", unsealRecord);
    if ("entry" in opened && opened.entry.kind === kind) records.push({ ...opened, file, removed });
    else if (!removed) {
      damaged.push({ file, fault: "fault" in opened ? opened.fault : "it is in another kind's folder" });
    }
  }, 512);
  records.sort((a, b) => byText(a.entry.time + a.file, b.entry.time + b.file));
  return { exists: true, records, damaged: damaged.sort((a, b) => byText(a.file, b.file)) };
}
