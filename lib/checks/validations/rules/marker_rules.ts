// Whether each marker is well formed and names an anchor, and each anchor has code and a test.

import { type Finding, findingOf, type Particulars } from "../../../findings/finding.ts";
import { relatedAt } from "../../../findings/related.ts";
import { rulesOf } from "../../../findings/rule.ts";
import { isAnchorId, notAnId } from "../../../source/anchor_id.ts";
import { isProse } from "../../../specs/prose.ts";
import { sha256 } from "../../../text/digest.ts";
import { type Suggest, suggester } from "../../../text/nearest.ts";
import { singleSpaced } from "../../../text/spacing.ts";
import { clipped } from "../../../text/wording.ts";
import { type Anchor, anchorTarget, placeOf } from "../anchor.ts";
import type { Inventory, Misfit } from "../inventory.ts";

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
  anchor_outdated: {
    level: "error",
    what: "A marker or reference names another version of its rule than the specification has.",
    why: "The code or text was written against other wording.",
    mend: "check it against the rule as it is now, and then write that version",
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
  marker_ignored: {
    level: "warning",
    what: "Something that looks like a marker stands where it does not count.",
    why: "The rule or the evidence it was meant to declare would go unchecked.",
    mend: "put it first in its paragraph, cell or comment line; if it is only an example, put it in code formatting",
  },
});

const finding = findingOf(MARKER_RULES);

function misfitFinding(misfit: Misfit, { anchors }: Inventory, suggest: Suggest): Finding {
  const { id, file, offset } = misfit;
  const report = (code: keyof typeof MARKER_RULES, sentence: string, more: Particulars = {}): Finding => {
    const name = clipped(id, 250);
    const target = name === "" ? undefined : anchorTarget(name);
    return finding(code, name || file.path, sentence, file.placeAt(offset), { ...more, target });
  };
  switch (misfit.kind) {
    case "flaw": {
      const { flaw: { code, message }, format } = misfit;
      if (!format) return report(code, message);
      // A baseline accepts it only until the text of its section changes.
      const section = file.text.slice(offset, offset + 4000).split(/\n#{1,3} |\n- \*\*/)[0] ?? "";
      return report(code, message, { help: `write it as ${format.title} does`, detail: sha256(singleSpaced(section)) });
    }
    case "bad_name":
      return report("anchor_malformed", notAnId(id));
    case "bad_prefix":
      return report("anchor_malformed", notAnId(id), { help: "rename the file, or set `validations.names: literal`" });
    case "no_claim":
      return report("anchor_malformed", `${id} has no claim`, { help: "state the rule after the marker" });
    case "unknown":
      if (misfit.isOurs && !isAnchorId(id) && ![...anchors.values()].some(({ format }) => format)) {
        return report("anchor_malformed", notAnId(id));
      }
      return report("anchor_unknown", `no anchor is called ${id}${suggest(id, anchors)}`);
    case "outdated": {
      const { version, anchor } = misfit;
      const sentence = `this names version ${version} of ${id}, which is at version ${anchor.pointer?.version}`;
      return report("anchor_outdated", sentence, { related: relatedAt("the rule", placeOf(anchor)) });
    }
    case "duplicate": {
      const { earlier } = misfit;
      const first = placeOf(earlier);
      const clash = earlier.id === id ? "is already defined" : `differs only in case from ${earlier.id}`;
      return report("anchor_duplicate", `${id} ${clash} at ${first.file}:${first.line}`, {
        related: relatedAt("the first definition", first),
      });
    }
  }
}

export function markerFindings(inventory: Inventory): Finding[] {
  const suggest = suggester();
  return inventory.misfits.map((misfit) => misfitFinding(misfit, inventory, suggest));
}

function markerFor({ id, pointer }: Anchor, role: "site" | "test"): string {
  const { notation, version = 1, id: written = id } = pointer ?? {};
  if (notation === undefined) return `{${role === "site" ? "anchor" : "test"}}\`${id}\``;
  const prefix = notation.split(" ")[1];
  if (prefix === undefined) return `[${role === "site" ? "impl" : "utest"}->${written}~${version}]`;
  return `${prefix}[${role === "site" ? "impl" : "verify"} ${written}${version > 1 ? `+${version}` : ""}]`;
}

function* lacksOf(anchor: Anchor): Generator<Finding> {
  const { id, sites, tests, idle: [idle] } = anchor;
  const target = anchorTarget(id);
  if (sites.length === 0 && anchor.mustMark.includes("site")) {
    const help = `put a comment ${
      markerFor(anchor, "site")
    } above the code, or leave a placeholder: {anchor}\`${id}\` todo: why`;
    const sentence = `no code is marked as implementing ${id}`;
    yield finding("anchor_unimplemented", id, sentence, placeOf(anchor), { help, target });
  }
  if (tests.length === 0 && anchor.mustMark.includes("test")) {
    const help = `put a comment ${
      markerFor(anchor, "test")
    } above a test that runs, or leave a placeholder: {test}\`${id}\` n/a: why`;
    const reason = idle
      ? `: the marker at ${idle.file.path}:${placeOf(idle).line} does not count, since ${idle.idle}`
      : "";
    const related = idle ? relatedAt("the marker that does not count", placeOf(idle)) : [];
    const sentence = `no test is marked for ${id}${reason}`;
    yield finding("anchor_untested", id, sentence, placeOf(anchor), { help, target, related });
  }
}

/** Nothing while a source file cannot be read, since the evidence may be in it. */
export function unmarkedFindings({ anchors, unreadable }: Inventory): Finding[] {
  if (unreadable.some(({ path }) => !isProse(path))) return [];
  return [...anchors.values()].flatMap((anchor) => [...lacksOf(anchor)]);
}
