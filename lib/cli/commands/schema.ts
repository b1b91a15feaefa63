// `countersign schema`.

import * as z from "zod/mini";
import { SCHEMAS } from "../../checks/intents/records/records.ts";
import { answerSchema, inputSchema, summarySchema } from "../../checks/validations/records/formats.ts";
import { quotingInputSchema } from "../../checks/validations/records/version_1.ts";
import { remarksSchema } from "../../checks/verdicts/records/remarks.ts";
import { configSchema } from "../../config/schema.ts";
import { baselineSchema } from "../../project/baseline.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { prettyJson } from "../../text/json.ts";
import { jsonSchemaOf } from "../../text/json_schema.ts";
import { didYouMean } from "../../text/nearest.ts";
import type { Arguments } from "../arguments.ts";
import { SCHEMA_KINDS } from "../command_table.ts";
import type { Io } from "../io.ts";

const BY_KIND: Record<typeof SCHEMA_KINDS[number], z.ZodMiniType> = {
  ...SCHEMAS,
  config: configSchema,
  summary: summarySchema,
  input: z.union([inputSchema, quotingInputSchema]),
  output: answerSchema,
  verdict: remarksSchema(false),
  baseline: baselineSchema,
};

export function schema(args: Arguments, io: Io): number {
  const [written] = args.operands;
  const kind = SCHEMA_KINDS.find((known) => known === written);
  if (written !== undefined && !kind) {
    throw new Refusal(`schema takes ${SCHEMA_KINDS.join(", ")}, not '${written}'${didYouMean(written, SCHEMA_KINDS)}`);
  }
  io.stdout(kind ? prettyJson(jsonSchemaOf(BY_KIND[kind])) : `${SCHEMA_KINDS.join("\n")}\n`);
  return 0;
}
