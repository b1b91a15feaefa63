// An entry that says when a landing happened, and by whom. It gives an auditor facts, and turns nothing green or red.

import * as z from "zod/mini";
import { seal, unseal } from "../signing/envelope.ts";
import { LEDGER_NAMESPACE } from "../signing/namespaces.ts";
import type { SigningKey } from "../signing/sign.ts";
import type { Fault } from "../text/encoding.ts";
import { parseShape } from "../text/shape.ts";
import { entrySchema, STATEMENT_TYPE } from "./entry.ts";
import { idOf } from "./file_names.ts";

export const LANDINGS_FOLDER = "landings";

const PREDICATE_TYPE = "urn:countersign:ledger:landing:v1";

const { head: commit, reviewer, request } = entrySchema.shape;

const landingSchema = z.object({
  kind: z.literal("landing"),
  branch: z.string(),
  first: commit,
  last: commit,
  request,
  /** Of that request. */
  title: z.optional(z.string()),
  link: z.optional(z.string()),
  author: z.nullable(z.string()),
  landed_by: z.nullable(z.string()),
  /** Null where the forge no longer knew. */
  landed_at: z.nullable(z.iso.datetime({ offset: true })),
  /** Whose key signed it. */
  reviewer,
});

const statementSchema = z.object({
  _type: z.literal(STATEMENT_TYPE),
  predicateType: z.literal(PREDICATE_TYPE, { error: "is not known to this release" }),
  predicate: landingSchema,
});

export type LandingEntry = z.output<typeof landingSchema>;

/** The commit that a file's name says it is about. */
export const commitOfLandingFile = (path: string): string => path.split("/").slice(1).join("").replace(/-.*/, "");

export async function sealLanding(
  entry: LandingEntry,
  signingKey: SigningKey,
): Promise<{ file: string; text: string }> {
  const subject = [{ name: entry.branch, digest: { gitCommit: entry.last } }];
  const statement = {
    _type: STATEMENT_TYPE,
    subject,
    predicateType: PREDICATE_TYPE,
    predicate: landingSchema.parse(entry),
  };
  const { text } = await seal(statement, LEDGER_NAMESPACE, signingKey);
  return { file: `${LANDINGS_FOLDER}/${entry.last.slice(0, 2)}/${entry.last.slice(2)}-${idOf(text)}.json`, text };
}

export async function unsealLanding(bytes: Uint8Array): Promise<{ entry: LandingEntry; key: string } | Fault> {
  const opened = await unseal(bytes, LEDGER_NAMESPACE);
  if ("fault" in opened) return opened;
  const statement = parseShape(statementSchema, opened.statement, "its statement");
  return "fault" in statement ? statement : { entry: statement.value.predicate, key: opened.key };
}
