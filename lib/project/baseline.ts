// Findings that a repository has accepted for now, by fingerprint.

import * as z from "zod/mini";
import { BASELINE_FILE } from "../config/config.ts";
import { Refusal } from "../runtime/refusal.ts";
import type { Fault } from "../text/encoding.ts";
import { parseJson } from "../text/json.ts";
import { parseShape } from "../text/shape.ts";

export const BASELINE_FORMAT = "countersign.baseline/v1";

/** Only the fingerprint decides; the rest is for whoever reads the diff. */
export const baselineSchema = z.object({
  format: z.literal(BASELINE_FORMAT),
  findings: z.array(z.object({ code: z.string(), subject: z.string(), fingerprint: z.string() })),
});

export function parseBaseline(text: string | Fault): { readonly value: z.output<typeof baselineSchema> } | Fault {
  const json = typeof text === "string" ? parseJson(text) : text;
  return "fault" in json ? json : parseShape(baselineSchema, json.value);
}

/** The fingerprints in a baseline's text; none when there is no such file. */
export function acceptedBy(text: string | null): Set<string> {
  const accepted = fingerprintsIn(text);
  if (accepted instanceof Set) return accepted;
  throw new Refusal(
    `cannot read ${BASELINE_FILE}: ${accepted.fault}; restore it, or run \`countersign check --write-baseline\``,
  );
}

export function fingerprintsIn(text: string | null): Set<string> | Fault {
  const baseline = text === null ? { value: { findings: [] } } : parseBaseline(text);
  return "fault" in baseline ? baseline : new Set(baseline.value.findings.map(({ fingerprint }) => fingerprint));
}
