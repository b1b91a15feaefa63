// SARIF 2.1.0.

import type { Finding, Related } from "../findings/finding.ts";
import { fingerprinted } from "../findings/fingerprint.ts";
import { CODES } from "../project/rules.ts";
import type { CheckResult } from "../project/run_checks.ts";
import { VERSION } from "../runtime/version.ts";
import { inertJson } from "./inert.ts";
import { fileAndLine, fullText, summaryOf } from "./summary.ts";

/** In a SARIF message, `[text](target)` is a link and `{0}` a placeholder. */
function plain(text: string): { text: string } {
  return { text: text.replace(/\[([^[\]]*)\](?=\()/g, "\\[$1\\]").replace(/[{}]/g, "$&$&") };
}

type Span = Partial<Pick<Finding, "line" | "column" | "endLine" | "endColumn">>;

/** GitHub requires all four numbers. Where no end is known, the region is the point at its start. */
function regionOf(span: Span) {
  const startLine = span.line ?? 1;
  const startColumn = span.column ?? 1;
  const endLine = span.endLine ?? startLine;
  const least = endLine === startLine ? startColumn : 1;
  return { startLine, startColumn, endLine, endColumn: Math.max(span.endColumn ?? least, least) };
}

function physicalLocationOf(file: string, span: Span) {
  const uri = file.toWellFormed().split("/").map(encodeURIComponent).join("/");
  return { artifactLocation: { uri, uriBaseId: "%SRCROOT%" }, region: regionOf(span) };
}

function locationOf(found: Finding) {
  return {
    physicalLocation: physicalLocationOf(fileAndLine(found).file, found.file === null ? {} : found),
    logicalLocations: found.commit ? [{ name: found.commit, kind: "commit" }] : undefined,
  };
}

function relatedLocationOf(related: Related, id: number) {
  return { id, physicalLocation: physicalLocationOf(related.file, related), message: plain(related.label) };
}

export function renderSarif(result: CheckResult): string {
  const rules = Object.entries(CODES).map(([id, { check, level, what, why, mend }]) => ({
    id,
    shortDescription: plain(what),
    fullDescription: plain(`${what} ${why}`),
    help: plain(`${why} To mend it, ${mend}.`),
    defaultConfiguration: { level },
    properties: { tags: [check] },
  }));
  const results = fingerprinted(result.findings).map(([found, fingerprint]) => ({
    ruleId: found.code,
    ruleIndex: rules.findIndex(({ id }) => id === found.code),
    level: found.level,
    message: plain(fullText(found)),
    locations: [locationOf(found)],
    relatedLocations: found.related.length > 0 ? found.related.map(relatedLocationOf) : undefined,
    // GitHub reads only the second. Left to itself it hashes the line, which every commit's findings share.
    partialFingerprints: { "countersign/v1": fingerprint, primaryLocationLineHash: `${fingerprint}:1` },
    properties: { subject: found.subject },
  }));
  const notices = [...result.notes, summaryOf(result)].map((note) => ({ level: "note", message: plain(note) }));
  return inertJson({
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{
      tool: { driver: { name: "countersign", version: VERSION, rules } },
      invocations: [{ executionSuccessful: true, toolExecutionNotifications: notices }],
      columnKind: "utf16CodeUnits",
      results,
    }],
  });
}
