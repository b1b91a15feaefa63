// SAGE's encoding: where it keeps things, and the records it writes. They are read as they are, and never written.

import * as z from "zod/mini";
import { times } from "./formats.ts";
import { claim, fragments, lineRange, lines, status, wholeFile } from "./version_1.ts";

export const SAGE_SPECS = "md/design";
export const SAGE_CHECKLIST = ".agents/skills/sage-review-checklist/SKILL.md";

const SAGE_VERSION = 4;
export const SAGE_VERSIONS = { schema_version: SAGE_VERSION, policy_version: SAGE_VERSION };

export const sageSummarySchema = z.strictObject({
  anchor: z.string(),
  ...times,
  schema_version: z.literal(SAGE_VERSION),
  policy_version: z.literal(SAGE_VERSION),
});

const sageSelector = z.discriminatedUnion("kind", [
  wholeFile,
  lineRange,
  claim,
  z.strictObject({ kind: z.literal("test"), crate_name: z.string(), target: z.string(), rust_path: z.string() }),
]);

export const sageInputSchema = z.strictObject({
  prompt: z.string(),
  coordinator_instructions: lines,
  fragments: fragments(sageSelector),
  implementations: z.array(
    z.object({ file: z.string(), excerpt: lines, region: z.boolean(), status, cfg: z.optional(z.unknown()) }),
  ),
  tests: z.array(z.object({ file: z.string(), rust_path: z.string(), status, cfg: z.optional(z.unknown()) })),
});

export type SageInput = z.output<typeof sageInputSchema>;
export type SageSelector = z.output<typeof sageSelector>;
