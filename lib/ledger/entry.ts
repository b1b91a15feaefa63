// One entry: an in-toto statement about a change. docs/ledger.md has the format.

import * as z from "zod/mini";
import { LIMITS, tooLarge } from "../runtime/limits.ts";
import { Refusal } from "../runtime/refusal.ts";
import { seal, unseal } from "../signing/envelope.ts";
import { LEDGER_NAMESPACE } from "../signing/namespaces.ts";
import type { SigningKey } from "../signing/sign.ts";
import type { Fault } from "../text/encoding.ts";
import { parseShape } from "../text/shape.ts";

export const STATEMENT_TYPE = "https://in-toto.io/Statement/v1";
const PREDICATE_TYPE = "urn:countersign:ledger:v1";

const commit = z.string().check(z.regex(/^(?:[0-9a-f]{40}|[0-9a-f]{64})$/, { error: "must be a commit's full id" }));
const count = z.int().check(z.minimum(0));
const texts = z.array(z.string());

export const entrySchema = z.object({
  /** `policy` is an owner's approval of a change of policy. */
  kind: z.enum(["verdict", "waiver", "policy"]),
  gate: z.string(),
  exact: z.string(),
  patch: z.string(),
  base: z.nullable(commit),
  head: commit,
  request: z.nullable(z.string()),
  /** The file of the entry before it. */
  follows: z.nullable(z.string()),
  reviewer: z.string().check(z.regex(/^[^\s\p{Cc}]+$/u, { error: "must be one word" })),
  major: count,
  moderate: count,
  minor: count,
  findings: z.array(z.object({
    severity: z.enum(["major", "moderate", "minor"]),
    message: z.string(),
    file: z.nullish(z.string()),
    line: z.nullish(z.int()),
  })),
  /** Of a waiver. */
  reason: z.nullable(z.string()),
  rubric: z.nullable(z.string()),
  /** The changed files that the reviewer was not shown. */
  unread: texts,
  /** Of a block: the files it is about, so that the next review of any of them is told. */
  paths: texts,
  plan_issues: texts,
  time: z.string(),
});

export type Entry = z.output<typeof entrySchema>;

const statementSchema = z.object({
  _type: z.literal(STATEMENT_TYPE),
  predicateType: z.literal(PREDICATE_TYPE, { error: "is not known to this release" }),
  predicate: entrySchema,
});

export const isBlock = (entry: Entry): boolean => entry.major > 0;

export function statementOf(entry: Entry): object {
  const subject = [{ name: entry.gate, digest: { countersignExact: entry.exact, countersignPatch: entry.patch } }];
  return { _type: STATEMENT_TYPE, subject, predicateType: PREDICATE_TYPE, predicate: entrySchema.parse(entry) };
}

/** The file that holds an entry, and the fingerprint of the key that signed it. */
export async function sealEntry(entry: Entry, signingKey: SigningKey): Promise<{ text: string; key: string }> {
  const sealed = await seal(statementOf(entry), LEDGER_NAMESPACE, signingKey);
  if (sealed.text.length <= LIMITS.entryBytes) return sealed;
  throw new Refusal(`the entry for the gate ${entry.gate} would be ${tooLarge(LIMITS.entryBytes)}; nothing was added`);
}

/** `bytes` is null past the size limit for any file. */
export async function unsealEntry(bytes: Uint8Array | null): Promise<{ entry: Entry; key: string } | Fault> {
  if (!bytes || bytes.length > LIMITS.entryBytes) return { fault: `it is ${tooLarge(LIMITS.entryBytes)}` };
  const opened = await unseal(bytes, LEDGER_NAMESPACE);
  if ("fault" in opened) return opened;
  const statement = parseShape(statementSchema, opened.statement, "its statement");
  return "fault" in statement ? statement : { entry: statement.value.predicate, key: opened.key };
}
