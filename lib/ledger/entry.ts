// One entry: an in-toto statement about a change. docs/ledger.md has the format.

import * as z from "zod/mini";
import type { Entry, SignedEntry } from "../coverage/entries.ts";
import { LIMITS, tooLarge } from "../runtime/limits.ts";
import { Refusal } from "../runtime/refusal.ts";
import { seal, unseal } from "../signing/envelope.ts";
import { LEDGER_NAMESPACE } from "../signing/namespaces.ts";
import type { SigningKey } from "../signing/sign.ts";
import type { Fault } from "../text/encoding.ts";
import { parseShape } from "../text/shape.ts";
import { idOf } from "./file_names.ts";

export const STATEMENT_TYPE = "https://in-toto.io/Statement/v1";
const PREDICATE_TYPE = "urn:countersign:ledger:v1";

const commit = z.string().check(z.regex(/^(?:[0-9a-f]{40}|[0-9a-f]{64})$/, { error: "must be a commit's full id" }));
const count = z.int().check(z.minimum(0));
const texts = z.array(z.string());

const findingSchema = z.object({
  severity: z.enum(["major", "moderate", "minor"]),
  message: z.string(),
  file: z.nullish(z.string()),
  line: z.nullish(z.int()),
  id: z.optional(z.string()),
  lines: z.optional(texts),
});
const giver = z.enum(["model", "person"]);

/** lib/coverage/entries.ts says what the keys mean. */
export const entrySchema = z.object({
  kind: z.enum(["verdict", "waiver", "policy", "withdrawal", "upholding", "overruling", "undoing"]),
  gate: z.string(),
  exact: z.string(),
  patch: z.string(),
  line_sum: z.optional(count),
  base: z.nullable(commit),
  head: commit,
  request: z.nullable(z.string()),
  target: z.optional(z.string()),
  to_default: z.optional(z.boolean()),
  seen: z.optional(z.array(z.object({ branch: z.string(), commit }))),
  incomplete: z.optional(z.boolean()),
  for_target_only: z.optional(z.boolean()),
  author: z.nullish(z.string()),
  pusher: z.nullish(z.string()),
  follows: z.nullable(z.string()),
  reviewer: z.string().check(z.regex(/^[^\s\p{Cc}]+$/u, { error: "must be one word" })),
  by: z.optional(giver),
  witness: z.optional(z.object({ name: z.string(), link: z.string(), writes: z.boolean(), bot: z.boolean() })),
  major: count,
  moderate: count,
  minor: count,
  findings: z.array(findingSchema),
  standing: z.optional(
    z.array(
      z.extend(findingSchema, { id: z.string(), entry: z.string(), bucket: count, reviewer: z.string(), by: giver }),
    ),
  ),
  fixed: z.optional(texts),
  disputed: z.optional(z.string()),
  usage: z.optional(z.partial(z.object({
    agent: z.string(),
    agent_version: z.string(),
    model: z.string(),
    input_tokens: z.number(),
    output_tokens: z.number(),
    cost_usd: z.number(),
  }))),
  brief: z.optional(z.string()),
  about: z.optional(z.string()),
  undoes: z.optional(texts),
  reason: z.nullable(z.string()),
  rubric: z.nullable(z.string()),
  unread: texts,
  paths: texts,
  titles: z.optional(texts),
  files: z.optional(z.array(z.tuple([z.string(), z.string()]))),
  plan_issues: texts,
  time: z.string(),
  signed_at: z.optional(z.string()),
  landed: z.optional(z.boolean()),
});

const statementSchema = z.object({
  _type: z.literal(STATEMENT_TYPE),
  predicateType: z.literal(PREDICATE_TYPE, { error: "is not known to this release" }),
  predicate: entrySchema,
});

export function statementOf(entry: Entry): object {
  const digest = { gitCommit: entry.head, countersignExact: entry.exact, countersignPatch: entry.patch };
  const subject = [{ name: entry.gate, digest }];
  return { _type: STATEMENT_TYPE, subject, predicateType: PREDICATE_TYPE, predicate: entrySchema.parse(entry) };
}

/** The file that holds an entry, and the fingerprint of the key that signed it. */
export async function sealEntry(entry: Entry, signingKey: SigningKey): Promise<{ text: string; key: string }> {
  const sealed = await seal(statementOf(entry), LEDGER_NAMESPACE, signingKey);
  if (sealed.text.length <= LIMITS.entryBytes) return sealed;
  throw new Refusal(`the entry for the gate ${entry.gate} would be ${tooLarge(LIMITS.entryBytes)}; nothing was added`);
}

/** `fileId` is what the name of its file should end in. */
export async function unsealEntry(
  bytes: Uint8Array,
): Promise<Pick<SignedEntry, "entry" | "key" | "id"> & { fileId: string } | Fault> {
  const opened = await unseal(bytes, LEDGER_NAMESPACE);
  if ("fault" in opened) return opened;
  const statement = parseShape(statementSchema, opened.statement, "its statement");
  return "fault" in statement
    ? statement
    : { entry: statement.value.predicate, key: opened.key, id: idOf(opened.payload), fileId: idOf(bytes) };
}
