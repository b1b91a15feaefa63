import { sha256 } from "../text/digest.ts";
import type { Finding } from "./finding.ts";

/**
 * Each finding with an id that outlives edits elsewhere: no line, wording or file goes into it, beyond what the
 * subject says. Findings that are alike are numbered, so that accepting one does not accept a second. Baselines hold
 * these, so they must never change.
 */
export function fingerprinted(findings: readonly Finding[]): [Finding, string][] {
  const seen = new Map<string, number>();
  return findings.map((found) => {
    const key = JSON.stringify([found.code, found.subject, found.commit, found.detail]);
    const occurrence = (seen.get(key) ?? 0) + 1;
    seen.set(key, occurrence);
    return [found, sha256(`${key}${occurrence}`).slice(0, 32)];
  });
}
