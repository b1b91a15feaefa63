// The records of one kind that a clone's ledger holds, or ever held.

import { FETCH_THE_CONTENTS } from "../git/remedies.ts";
import { Repository } from "../git/repository.ts";
import { inBatches } from "../runtime/batches.ts";
import { Refusal } from "../runtime/refusal.ts";
import { isUnder } from "../text/paths.ts";
import { byText } from "../text/wording.ts";
import type { Cache } from "../tree/cache.ts";
import { ledgerFiles, ledgerTips, removedLedgerFiles } from "./branch/files.ts";
import type { DamagedEntry } from "./ledger.ts";
import { RECORD_FOLDERS, type RecordEntry, unsealRecord } from "./record_entry.ts";
import { distrust, type Trust } from "./trust.ts";

export interface SignedRecord {
  readonly file: string;
  readonly entry: RecordEntry;
  /** The key's fingerprint. */
  readonly key: string;
  /** Its file was deleted or replaced. Only an objection is brought back from that. */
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

  async function read(): Promise<SignedRecords> {
    const present = (await Promise.all(tips.map((tip) => ledgerFiles(repository, tip, folder)))).flat();
    const gone = (await removedLedgerFiles(repository, tips)).filter(({ path }) => isUnder(path, folder));
    const files = new Map<string, { path: string; removed: boolean }>([
      ...gone.map(({ blob, path }) => [blob, { path, removed: true }] as const),
      ...present.map(({ blob, path }) => [blob, { path, removed: false }] as const),
    ]);
    const records: SignedRecord[] = [];
    const damaged: DamagedEntry[] = [];
    await inBatches([...files], async ([blob, { path: file, removed }]) => {
      const object = await repository.read(blob);
      if (!object && repository.partial) throw new Refusal(`the ledger's entries are not here; ${FETCH_THE_CONTENTS}`);
      const opened = await unsealRecord(object?.bytes ?? new Uint8Array());
      if ("entry" in opened && opened.entry.kind === kind) records.push({ ...opened, file, removed });
      else if (!removed) {
        damaged.push({ file, fault: "fault" in opened ? opened.fault : "it is in another kind's folder" });
      }
    });
    records.sort((a, b) => byText(a.entry.time + a.file, b.entry.time + b.file));
    return { exists: true, records, damaged: damaged.sort((a, b) => byText(a.file, b.file)) };
  }

  if (tips.length === 0) return { exists: false, records: [], damaged: [] };
  return cache.through("ledger", folder, `${repository.shallow} ${tips}`, read);
}

/** Why a record does not count under this policy, or null. */
export const distrustOfRecord = (trust: Trust, { entry, key }: Pick<SignedRecord, "entry" | "key">): string | null =>
  distrust(trust, { entry: { kind: "verdict", reviewer: entry.reviewer }, key });
