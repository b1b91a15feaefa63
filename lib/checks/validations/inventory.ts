// Every anchor with its claim, its sites and its tests, and what is wrong with the markers.

import type { Config } from "../../config/config.ts";
import { type Finding, finding } from "../../findings/finding.ts";
import type { Cache } from "../../project/cache.ts";
import { isAnchorId, notAnId } from "../../source/anchor_id.ts";
import type { Flaw, Mark } from "../../source/outline.ts";
import { suggester } from "../../text/nearest.ts";
import type { Place } from "../../text/place.ts";
import { clipped } from "../../text/wording.ts";
import type { Snapshot } from "../../tree/tree.ts";
import { type Scan, scan } from "./scan.ts";
import { isProse, type SourceFile, type Sources, sourcesOf } from "./sources.ts";

export interface Evidence extends Mark {
  readonly file: SourceFile;
}

export interface Anchor {
  readonly id: string;
  readonly claim: string;
  readonly file: SourceFile;
  readonly offset: number;
  readonly sites: Evidence[];
  readonly tests: Evidence[];
  /** Marked tests that do not count. */
  readonly idle: Evidence[];
}

export interface Inventory {
  readonly anchors: ReadonlyMap<string, Anchor>;
  readonly findings: readonly Finding[];
  readonly sources: Sources;
  /** Whether any file defines or marks an anchor, or tries to. */
  readonly marked: boolean;
  /** False when part of the specification could not be read, so that an id without an anchor proves nothing. */
  readonly complete: boolean;
}

export const placeOf = ({ file, offset }: Anchor | Evidence): Place => file.placeAt(offset);

export const textOf = ({ file, from, to }: Evidence): string => file.text.slice(from, to);

const flawFinding = (file: SourceFile, { code, subject, message, offset }: Flaw): Finding =>
  finding(code, subject ?? file.path, message, file.placeAt(offset));

async function anchorsOf({ files, prefixOf }: Scan, findings: Finding[]): Promise<Map<string, Anchor>> {
  const anchors = new Map<string, Anchor>();
  const byFoldedId = new Map<string, Anchor>();
  for (const file of files) {
    const prefix = prefixOf(file.path);
    if (prefix === null) continue;
    const chapter = await file.chapter();
    for (const flaw of chapter.flaws) findings.push(flawFinding(file, flaw));
    for (const { name, claim, offset } of chapter.anchors) {
      const id = prefix + name;
      const report = (code: Finding["code"], message: string, help?: string): number =>
        findings.push(finding(code, clipped(id, 250) || file.path, message, file.placeAt(offset), { help }));
      const earlier = byFoldedId.get(id.toLowerCase());
      if (!isAnchorId(id)) {
        report(
          "anchor_malformed",
          notAnId(id),
          isAnchorId(name) ? "rename the file, or set `validations.names: literal`" : undefined,
        );
      } else if (earlier) {
        const where = `${earlier.file.path}:${placeOf(earlier).line}`;
        report(
          "anchor_duplicate",
          earlier.id === id
            ? `${id} is already defined at ${where}`
            : `${id} differs only in case from ${earlier.id} at ${where}`,
        );
      } else {
        if (claim === "") report("anchor_malformed", `${id} has no claim`, "state the rule after the marker");
        const anchor = { id, claim, file, offset, sites: [], tests: [], idle: [] };
        anchors.set(id, anchor);
        byFoldedId.set(id.toLowerCase(), anchor);
      }
    }
  }
  return anchors;
}

function* coverageFindings(anchor: Anchor): Generator<Finding> {
  const { id, sites, tests, idle: [idle] } = anchor;
  if (sites.length === 0) {
    const help = `put a comment {anchor}\`${id}\` above the code, or leave a placeholder: {anchor}\`${id}\` todo: why`;
    yield finding("anchor_unimplemented", id, `no code is marked as implementing ${id}`, placeOf(anchor), { help });
  }
  if (tests.length === 0) {
    const help =
      `put a comment {test}\`${id}\` above a test that runs, or leave a placeholder: {test}\`${id}\` n/a: why`;
    const reason = idle
      ? `: the marker at ${idle.file.path}:${placeOf(idle).line} does not count, since ${idle.idle}`
      : "";
    yield finding("anchor_untested", id, `no test is marked for ${id}${reason}`, placeOf(anchor), { help });
  }
}

export async function takeInventory(
  snapshot: Snapshot,
  settings: Config["validations"],
  cache: Cache,
): Promise<Inventory> {
  const scanned = await scan(snapshot, settings, cache);
  const { files, unreadable } = scanned;
  const findings: Finding[] = [];
  const anchors = await anchorsOf(scanned, findings);
  let marked = anchors.size > 0 || findings.length > 0;
  const refused = new Set(findings.map(({ subject }) => subject));
  const lost = unreadable.filter(({ subject }) =>
    scanned.prefixOf(subject) !== null || settings.specs.includes(subject)
  );
  const suggest = suggester();
  const lookUp = (id: string, file: SourceFile, offset: number): Anchor | undefined => {
    if (!anchors.has(id) && !refused.has(id) && lost.length === 0) {
      const [code, message] = isAnchorId(id)
        ? ["anchor_unknown", `no anchor is called ${id}${suggest(id, anchors)}`] as const
        : ["anchor_malformed", notAnId(id)] as const;
      findings.push(finding(code, clipped(id, 250) || file.path, message, file.placeAt(offset)));
    }
    return anchors.get(id);
  };

  const named = files.some(({ text }) => /\{(?:anchor|test)\}`|sage::test/.test(text));
  for (const file of named || marked ? files : []) {
    if (isProse(file.path)) {
      for (const { id, offset } of (await file.chapter()).references) lookUp(id, file, offset);
      continue;
    }
    const { marks, flaws } = await file.outline();
    marked ||= marks.length > 0;
    for (const flaw of flaws) findings.push(flawFinding(file, flaw));
    for (const mark of marks) {
      const anchor = lookUp(mark.id, file, mark.offset);
      anchor?.[mark.idle !== null ? "idle" : mark.role === "site" ? "sites" : "tests"].push({ ...mark, file });
    }
  }
  const evidenceIsWhole = unreadable.every(({ subject }) => isProse(subject));
  return {
    anchors,
    findings: [
      ...unreadable,
      ...findings,
      ...evidenceIsWhole ? [...anchors.values()].flatMap((anchor) => [...coverageFindings(anchor)]) : [],
    ],
    sources: sourcesOf(snapshot, cache, new Map(files.map((file) => [file.path, file]))),
    marked: marked || lost.length > 0,
    complete: lost.length === 0,
  };
}
