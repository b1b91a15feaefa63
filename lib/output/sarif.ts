// SARIF 2.1.0.

import type { Finding, Related } from "../findings/finding.ts";
import { fingerprinted } from "../findings/fingerprint.ts";
import type { CheckResult } from "../project/audit.ts";
import { CODES } from "../project/rules.ts";
import { VERSION } from "../runtime/version.ts";
import { inertJson } from "./inert.ts";
import { fileAndLine, fullText, summaryOf } from "./summary.ts";

/** In a SARIF message, `[text](target)` is a link. */
const plain = (text: string): { text: string } => ({ text: text.replace(/\[([^[\]]*)\](?=\()/g, "\\[$1\\]") });

function physicalLocationOf(file: string, line: number, column: number) {
  const uri = file.toWellFormed().split("/").map(encodeURIComponent).join("/");
  return { artifactLocation: { uri, uriBaseId: "%SRCROOT%" }, region: { startLine: line, startColumn: column } };
}

function locationOf(found: Finding) {
  const { file, line } = fileAndLine(found);
  const column = found.file === null ? 1 : found.column ?? 1;
  return {
    physicalLocation: physicalLocationOf(file, line, column),
    logicalLocations: found.commit ? [{ name: found.commit, kind: "commit" }] : undefined,
  };
}

function relatedLocationOf({ label, file, line, column }: Related, id: number) {
  return { id, physicalLocation: physicalLocationOf(file, line ?? 1, column ?? 1), message: plain(label) };
}

export function renderSarif(result: CheckResult): string {
  const rules = Object.entries(CODES).map(([id, { check, level, what, why, mend }]) => ({
    id,
    shortDescription: { text: what },
    fullDescription: { text: `${what} ${why}` },
    help: { text: `${why} To mend it, ${mend}.` },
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
    partialFingerprints: { "countersign/v1": fingerprint },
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
