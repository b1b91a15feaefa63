// The rules, sites and tests that the base had and the tip lacks.

import { type Finding, findingOf } from "../../../findings/finding.ts";
import { relatedAt } from "../../../findings/related.ts";
import { rulesOf } from "../../../findings/rule.ts";
import { grouped } from "../../../runtime/grouped.ts";
import { singleSpaced } from "../../../text/spacing.ts";
import { clipped } from "../../../text/wording.ts";
import { type Anchor, anchorTarget, type Evidence, placeOf } from "../anchor.ts";
import type { Inventory } from "../inventory.ts";
import { recordFolder } from "../records/folder.ts";
import { successorsOf } from "../succession.ts";

export const ANCHOR_REMOVAL_RULES = rulesOf("validations", {
  anchor_removed: {
    level: "warning",
    what: "The base of the range has an anchor that the tip lacks.",
    why: "Deleting a rule with its record leaves nothing else to fail.",
    mend: "restore the anchor, or have the change's reviewer confirm that the rule is dropped",
  },
  validation_removed: {
    level: "warning",
    what: "A rule in another tool's format had a record at the base of the range, and has none at the tip.",
    why: "The baseline that accepted it as unreviewed would accept it again, whatever its review found.",
    mend: "restore the record, and have the rule reviewed again if it is stale",
  },
  site_removed: {
    level: "warning",
    what: "An anchor lost an implementation site, or the site became a placeholder.",
    why: "Later edits to that code no longer bring the rule back for review.",
    mend: "mark the code again, or have the change's reviewer confirm that the rule no longer rests on it",
  },
  test_removed: {
    level: "warning",
    what: "An anchor lost a test, or the test became a placeholder or no longer counts.",
    why: "Less would notice the rule being broken.",
    mend: "restore the test, or have the change's reviewer confirm that the rule can do without it",
  },
});

const finding = findingOf(ANCHOR_REMOVAL_RULES);

const counts = ({ status, idle }: Evidence): boolean => status === "ordinary" && idle === null;

const evidenceOf = ({ sites, tests, idle }: Anchor, role: Evidence["role"]): Evidence[] =>
  role === "site" ? sites : [...tests, ...idle];

function lossFinding(old: Evidence, remnant: Evidence | undefined, anchor: Anchor): Finding {
  const { role, name, file } = old;
  let fate = "is gone";
  if (remnant) fate = remnant.idle === null ? "became a placeholder" : `no longer counts: ${remnant.idle}`;
  const sentence = `the ${role} of ${anchor.id} in ${file.path} (${name}) ${fate}`;
  return finding(`${role}_removed`, anchor.id, sentence, placeOf(remnant ?? anchor), {
    target: anchorTarget(anchor.id),
    detail: `${file.path} ${name}`,
    related: relatedAt(`the ${role} at the base`, placeOf(old)),
  });
}

/** A placeholder is no evidence, so losing one is no loss. */
function lostEvidence(role: Evidence["role"], before: Anchor, after: Anchor, unreadable: ReadonlySet<string>) {
  const earlier = evidenceOf(before, role);
  const later = evidenceOf(after, role);
  const counted = earlier.filter(counts);
  const kept = successorsOf(counted, later.filter(counts));
  const lost = counted.filter((old) => !kept.has(old) && !unreadable.has(old.file.path));
  if (lost.length === 0) return [];

  const weak = later.filter((evidence) => !counts(evidence));
  const weakBefore = new Set(successorsOf(earlier.filter((evidence) => !counts(evidence)), weak).values());
  const newlyWeak = weak.filter((evidence) => !weakBefore.has(evidence));
  const remnants = successorsOf(lost, newlyWeak);
  const taken = new Set(remnants.values());
  const placeholders = newlyWeak.filter((evidence) => evidence.idle === null && !taken.has(evidence));
  return lost.map((old) => lossFinding(old, remnants.get(old) ?? placeholders.shift(), after));
}

function anchorFinding(anchor: Anchor): Finding {
  const { id, claim, file } = anchor;
  const sentence = `the anchor ${id} is gone; it said: ${clipped(singleSpaced(claim))}`;
  return finding("anchor_removed", id, sentence, { file: file.path }, {
    target: anchorTarget(id),
    related: relatedAt("the anchor at the base", placeOf(anchor)),
  });
}

/** What is in a file that cannot be read is not called removed: that file is an error already. */
export function lostAnchorFindings(before: Inventory, after: Inventory): Finding[] {
  const unreadable = new Set(after.unreadable.map(({ path }) => path));
  const added = [...after.anchors.values()].filter(({ id }) => !before.anchors.has(id));
  // The same claim under a new id is the same rule. Moving a file renames its anchors under `names: path`.
  const addedByClaim = grouped(added, ({ claim }) => [singleSpaced(claim)]);
  return [...before.anchors.values()].flatMap((old) => {
    const anchor = after.anchors.get(old.id) ?? addedByClaim.get(singleSpaced(old.claim))?.shift();
    if (!anchor) return unreadable.has(old.file.path) ? [] : [anchorFinding(old)];
    return [...lostEvidence("site", old, anchor, unreadable), ...lostEvidence("test", old, anchor, unreadable)];
  });
}

/** `before` and `after` are the folders of records. */
export function lostRecordFindings(
  { anchors }: Inventory,
  before: ReadonlySet<string>,
  after: ReadonlySet<string>,
): Finding[] {
  return [...anchors.values()].filter(({ id, format }) =>
    format && before.has(recordFolder(id)) && !after.has(recordFolder(id))
  )
    .map((anchor) =>
      finding("validation_removed", anchor.id, `the record of ${anchor.id} is gone`, placeOf(anchor), {
        target: anchorTarget(anchor.id),
      })
    );
}
