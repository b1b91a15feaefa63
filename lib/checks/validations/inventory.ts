// Every anchor with its claim, its sites and its tests, and what is wrong with the markers.

import type { Config } from "../../config/config.ts";
import { type Finding, findingOf } from "../../findings/finding.ts";
import { rulesOf } from "../../findings/rule.ts";
import { isAnchorId, notAnId } from "../../source/anchor_id.ts";
import type { Flaw, Mark } from "../../source/outline.ts";
import { suggester } from "../../text/nearest.ts";
import type { Place } from "../../text/place.ts";
import { clipped } from "../../text/wording.ts";
import type { Cache } from "../../tree/cache.ts";
import type { Tree } from "../../tree/tree.ts";
import { type Scan, scan } from "./scan.ts";
import { isProse, type SourceFile, type Sources, sourcesOf } from "./sources.ts";

export const MARKER_RULES = rulesOf("validations", {
  anchor_duplicate: {
    level: "error",
    what: "Two anchors have the same id, or ids that differ only in case.",
    why: "They would share one record; on macOS and Windows case does not tell directories apart.",
    mend: "rename one of them",
  },
  anchor_malformed: {
    level: "error",
    what: "A marker is not well formed, or an anchor has no claim.",
    why: "The rule or the evidence it was meant to declare would go unchecked.",
    mend: "write {anchor}`name`, with ASCII identifiers joined by dots, at the start of a paragraph or comment",
  },
  anchor_end_unmatched: {
    level: "error",
    what: "`<!-- end anchor -->` ends no anchor.",
    why: "The claim stopped earlier than its author thinks, at a heading or another end.",
    mend: "remove the line, or whatever ends the claim before it",
  },
  anchor_unknown: {
    level: "error",
    what: "A marker or reference names no anchor.",
    why: "The code or text it marks is tied to no rule.",
    mend: "correct the id; `countersign review status` lists the anchors",
  },
  anchor_unimplemented: {
    level: "error",
    what: "No implementation site names the anchor.",
    why: "A reviewer has no code to hold against the claim.",
    mend: "put a comment {anchor}`ID` above the code, or leave a placeholder {anchor}`ID` todo: why",
  },
  anchor_untested: {
    level: "error",
    what: "No test that counts names the anchor.",
    why: "Nothing would notice the rule being broken. Skipped tests do not count.",
    mend: "put a comment {test}`ID` above a test, or leave a placeholder {test}`ID` n/a: why",
  },
  region_unbalanced: {
    level: "error",
    what: "A region has an opener or a closer alone.",
    why: "It is unclear which lines the review must cover.",
    mend: "close each {anchor}`ID`<< with a comment that holds only >>",
  },
});

const finding = findingOf(MARKER_RULES);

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
      const report = (code: keyof typeof MARKER_RULES, message: string, help?: string): number =>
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
  tree: Tree,
  settings: Config["validations"],
  cache: Cache,
): Promise<Inventory> {
  const scanned = await scan(tree, settings, cache);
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
    sources: sourcesOf(tree, cache, new Map(files.map((file) => [file.path, file]))),
    marked: marked || lost.length > 0,
    complete: lost.length === 0,
  };
}
