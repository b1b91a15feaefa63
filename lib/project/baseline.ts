// Findings that a repository has accepted for now, by fingerprint.

import * as z from "zod/mini";
import { BASELINE_FILE } from "../config/config.ts";
import { type CheckName, isCode } from "../findings/codes.ts";
import type { Finding } from "../findings/finding.ts";
import { fingerprinted } from "../findings/fingerprint.ts";
import { Refusal } from "../runtime/refusal.ts";
import { decodeText, type Fault } from "../text/encoding.ts";
import { parseJson, prettyJson } from "../text/json.ts";
import { parseShape } from "../text/shape.ts";
import { byText } from "../text/wording.ts";
import { CODES } from "./rules.ts";

const FORMAT = "countersign.baseline/v1";

/** Only the fingerprint decides; the rest is for whoever reads the diff. */
export const baselineSchema = z.object({
  format: z.literal(FORMAT),
  findings: z.array(z.object({ code: z.string(), subject: z.string(), fingerprint: z.string() })),
});

function parseBaseline(text: string | Fault): { readonly value: z.output<typeof baselineSchema> } | Fault {
  const json = typeof text === "string" ? parseJson(text) : text;
  return "fault" in json ? json : parseShape(baselineSchema, json.value);
}

/** A baseline of these findings, with what an earlier one held for the checks that `wasLeftOut` of this run. */
export function renderBaseline(
  findings: readonly Finding[],
  earlier: Uint8Array | null,
  wasLeftOut: (check: CheckName) => boolean,
): string {
  const before = earlier && parseBaseline(decodeText(earlier));
  const kept = before && "value" in before
    ? before.value.findings.filter(({ code }) => isCode(code) && wasLeftOut(CODES[code].check))
    : [];
  const entries = [
    ...kept,
    ...fingerprinted(findings).map(([{ code, subject }, fingerprint]) => ({ code, subject, fingerprint })),
  ];
  entries.sort((a, b) =>
    byText(a.code, b.code) || byText(a.subject, b.subject) || byText(a.fingerprint, b.fingerprint)
  );
  return prettyJson({ format: FORMAT, findings: entries });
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
