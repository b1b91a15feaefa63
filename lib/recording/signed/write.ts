// Signs entries, and adds them to the ledger.

import type { Entry } from "../../coverage/entries.ts";
import { Repository } from "../../git/repository.ts";
import { addToLedger } from "../../ledger/branch/sync.ts";
import { sealEntry } from "../../ledger/entry.ts";
import { fileInBucket } from "../../ledger/file_names.ts";
import { shortId } from "../../text/wording.ts";

export interface Sealed {
  readonly file: string;
  readonly text: string;
}

export async function sealed(repository: Repository, bucket: number, entry: Entry, keyFile: string): Promise<Sealed> {
  const signingKey = { file: keyFile, env: repository.shell.env };
  const { text } = await sealEntry({ ...entry, signed_at: new Date().toISOString() }, signingKey);
  return { file: fileInBucket(bucket, text), text };
}

export function addEntries(repository: Repository, entries: readonly Sealed[], title: string): Promise<void> {
  return addToLedger(repository, new Map(entries.map(({ file, text }) => [file, text])), title);
}

/** Signs one entry and adds it. Gives its file. */
export async function addEntry(repository: Repository, bucket: number, entry: Entry, keyFile: string): Promise<string> {
  const signed = await sealed(repository, bucket, entry, keyFile);
  await addEntries(repository, [signed], titleOfEntry(entry));
  return signed.file;
}

export const titleOfEntry = ({ kind, gate, head }: Entry): string =>
  `Record ${/^[ou]/.test(kind) ? "an" : "a"} ${kind} for ${gate} on ${shortId(head)}`;
