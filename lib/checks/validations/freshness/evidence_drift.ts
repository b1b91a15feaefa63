// Whether an anchor still has the sites and tests that were reviewed, wherever in their files they now stand.

import type { Status } from "../../../source/outline.ts";
import type { Place } from "../../../text/place.ts";
import { type Anchor, type Evidence, placeOf, textOf } from "../anchor.ts";
import type { QuotingInput } from "../records/version_1.ts";
import { WHOLE_FILE } from "../watch/subjects.ts";

/** One difference between a review and the repository. */
export interface Drift {
  readonly what: string;
  readonly path: string;
  /** Null for something new. */
  readonly before: string | null;
  /** Null for something gone. */
  readonly after: string | null;
  /** Where `after` starts. */
  readonly place: Place;
  /** Whether the texts are those of the whole file. */
  readonly whole?: boolean;
  /** Then the lines of `after` that matter, each range as its first and last. */
  readonly within?: readonly (readonly [number, number])[];
}

/** A site or a test, reduced to what is compared. */
export interface Seen {
  readonly path: string;
  readonly name: string;
  readonly status: Status;
  readonly conditions: string;
  readonly text: string;
  readonly evidence?: Evidence;
}

const MARKER_LINE = /^\s*(?:(?:\/\/+|#+|\*|--) ?\{(?:anchor|test)\}`([\w.]+)`|#\[sage::test\(([\w.]+)\)\])\s*$/;

/** Marking an item for one more anchor is no edit to it: other anchors' markers above its code are left out. */
function withoutOtherMarkers(text: string, id: string): string {
  const lines = text.split("\n");
  const code = lines.findIndex((line) => !/^\s*(?:\/[/*]|[#*@]|--|$)/.test(line));
  return lines.filter((line, index) => {
    const [, comment, attribute] = (index < code && MARKER_LINE.exec(line)) || [];
    return (comment ?? attribute ?? id) === id;
  }).join("\n");
}

function changeBetween(old: Seen, now: Seen): string {
  if (now.status !== old.status) return `went from ${old.status} to ${now.status}`;
  if (now.conditions !== old.conditions) return `now stands under ${now.conditions || "no condition"}`;
  return "changed";
}

export function differences(
  role: Evidence["role"],
  anchor: Anchor,
  before: readonly Seen[],
  now: readonly Seen[],
): Drift[] {
  const added = [...now];
  const take = (matches: (seen: Seen) => boolean): Seen | undefined => {
    const index = added.findIndex(matches);
    return index < 0 ? undefined : added.splice(index, 1)[0];
  };
  const sameText = (a: Seen, b: Seen): boolean =>
    a.text === b.text || withoutOtherMarkers(a.text, anchor.id) === withoutOtherMarkers(b.text, anchor.id);
  const gone = before.filter((old) =>
    !take((seen) =>
      seen.path === old.path && seen.status === old.status && seen.conditions === old.conditions && sameText(old, seen)
    )
  );
  const label = ({ path, name }: Seen): string => `${role} in ${path}${name ? ` (${name})` : ""}`;
  const startOf = ({ path, evidence }: Seen): Place => evidence?.file.placeAt(evidence.from) ?? { file: path };

  const renamed = gone.map((old) => take(({ path, name }) => path === old.path && name === old.name));
  const changed = gone.map((old, index): Drift => {
    const { path } = old;
    const idle = anchor.idle.filter(({ file }) => role === "test" && file.path === path);
    const off = renamed[index] ? undefined : idle.find(({ name }) => name === old.name) ?? idle[0];
    if (off) {
      return {
        what: `the ${label(old)} no longer counts: ${off.idle}`,
        path,
        before: old.text,
        after: old.text && textOf(off),
        place: placeOf(off),
      };
    }
    const seen = renamed[index] ?? take((seen) => seen.path === path);
    if (!seen) return { what: `the ${label(old)} is gone`, path, before: old.text, after: null, place: { file: path } };
    const how = changeBetween(old, seen);
    return { what: `the ${label(old)} ${how}`, path, before: old.text, after: seen.text, place: startOf(seen) };
  });
  return [
    ...changed,
    ...added.map((seen) => ({
      what: `there is a new ${label(seen)}`,
      path: seen.path,
      before: null,
      after: seen.text,
      place: startOf(seen),
    })),
  ];
}

export function evidenceDrift(input: QuotingInput, anchor: Anchor): Drift[] {
  const saved = (kind: string, entries: QuotingInput["tests"]): Seen[] => {
    const fragments = input.fragments.filter(({ selector }) => selector.kind === kind);
    return entries.map(({ file, name, status, conditions }, index) => (
      { path: file, name, status, conditions: conditions.join(" "), text: fragments[index]?.contents.join("\n") ?? "" }
    ));
  };
  const current = (evidence: Evidence): Seen => {
    const { file, name, status, conditions } = evidence;
    // The record may be from before its language had a grammar here, or the parser could read this file.
    const entries = evidence.role === "site" ? input.implementations : input.tests;
    const earlier = entries.filter((entry) => entry.file === file.path);
    const items = earlier.filter((entry) => !entry.region && entry.status === "ordinary");
    const wasWhole = items.length > 0 && items.every((entry) => entry.name === WHOLE_FILE);
    if (wasWhole && name !== WHOLE_FILE && !evidence.region && status === "ordinary") {
      return {
        path: file.path,
        name: WHOLE_FILE,
        status,
        conditions: items[0]?.conditions.join(" ") ?? "",
        text: file.text,
        evidence,
      };
    }
    return { path: file.path, name, status, conditions: conditions.join(" "), text: textOf(evidence), evidence };
  };
  return [
    ...differences("site", anchor, saved("marked_site", input.implementations), anchor.sites.map(current)),
    ...differences("test", anchor, saved("marked_test", input.tests), anchor.tests.map(current)),
  ];
}
