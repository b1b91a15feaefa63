// An entry that holds a whole record: the review of a rule, or the critique of a plan. docs/ledger.md has the format.

import * as z from "zod/mini";
import { LIMITS, tooLarge } from "../runtime/limits.ts";
import { Refusal } from "../runtime/refusal.ts";
import { seal, unseal } from "../signing/envelope.ts";
import { LEDGER_NAMESPACE } from "../signing/namespaces.ts";
import type { SigningKey } from "../signing/sign.ts";
import { sha256 } from "../text/digest.ts";
import type { Fault } from "../text/encoding.ts";
import { parseShape } from "../text/shape.ts";
import { entrySchema, STATEMENT_TYPE } from "./entry.ts";
import { idOf } from "./file_names.ts";

const PREDICATE_TYPE = "urn:countersign:ledger:record:v1";

export const RECORD_FOLDERS = { validation: "validations", critique: "intents" } as const;

export const recordEntrySchema = z.object({
  kind: z.enum(["validation", "critique"]),
  /** The anchor or the intent. */
  subject: z.string(),
  base: entrySchema.shape.base,
  head: entrySchema.shape.head,
  request: entrySchema.shape.request,
  reviewer: entrySchema.shape.reviewer,
  time: z.string(),
  /** What its check makes of it is that check's to say. */
  record: z.unknown(),
});

export type RecordEntry = z.output<typeof recordEntrySchema>;

const statementSchema = z.object({
  _type: z.literal(STATEMENT_TYPE),
  predicateType: z.literal(PREDICATE_TYPE, { error: "is not known to this release" }),
  predicate: recordEntrySchema,
});

export async function sealRecord(entry: RecordEntry, signingKey: SigningKey): Promise<{ file: string; text: string }> {
  const subject = [{
    name: entry.subject,
    digest: { gitCommit: entry.head, sha256: sha256(JSON.stringify(entry.record)) },
  }];
  const statement = { _type: STATEMENT_TYPE, subject, predicateType: PREDICATE_TYPE, predicate: entry };
  const { text } = await seal(statement, LEDGER_NAMESPACE, signingKey);
  if (text.length > LIMITS.entryBytes) {
    throw new Refusal(`the entry for ${entry.subject} would be ${tooLarge(LIMITS.entryBytes)}; nothing was added`);
  }
  const id = idOf(text);
  return { file: `${RECORD_FOLDERS[entry.kind]}/${id.slice(0, 2)}/${id.slice(2)}.json`, text };
}

export async function unsealRecord(bytes: Uint8Array): Promise<{ entry: RecordEntry; key: string } | Fault> {
  const opened = await unseal(bytes, LEDGER_NAMESPACE);
  if ("fault" in opened) return opened;
  const statement = parseShape(statementSchema, opened.statement, "its statement");
  return "fault" in statement ? statement : { entry: statement.value.predicate, key: opened.key };
}
