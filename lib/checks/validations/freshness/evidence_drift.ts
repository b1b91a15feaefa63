// Whether an anchor still has the sites and tests that were reviewed, wherever in their files they now stand.

import type { Status } from "../../../source/outline.ts";
import type { Place } from "../../../text/place.ts";
import { type Anchor, type Evidence, placeOf, textOf } from "../inventory.ts";
import { type Input, type SageInput, savedText } from "../records/formats.ts";
import type { Validation } from "../records/record.ts";
import { rustDefinitions } from "./select.ts";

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
}

/** A site or a test, reduced to what is compared. */
interface Seen {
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

function differences(role: string, anchor: Anchor, before: readonly Seen[], now: readonly Seen[]): Drift[] {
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
    const how = seen.status !== old.status
      ? `went from ${old.status} to ${seen.status}`
      : seen.conditions !== old.conditions
      ? `now stands under ${seen.conditions || "no condition"}`
      : "changed";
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

function ourDrift(input: Input, anchor: Anchor): Drift[] {
  const saved = (kind: string, entries: Input["tests"]): Seen[] => {
    const fragments = input.fragments.filter(({ selector }) => selector.kind === kind);
    return entries.map(({ file, name, status, conditions }, index) => (
      { path: file, name, status, conditions: conditions.join(" "), text: fragments[index]?.contents.join("\n") ?? "" }
    ));
  };
  const current = (evidence: Evidence): Seen => {
    const { file, name, status, conditions } = evidence;
    return { path: file.path, name, status, conditions: conditions.join(" "), text: textOf(evidence), evidence };
  };
  return [
    ...differences("site", anchor, saved("marked_site", input.implementations), anchor.sites.map(current)),
    ...differences("test", anchor, saved("marked_test", input.tests), anchor.tests.map(current)),
  ];
}

/** To SAGE, `todo.rs` is `mod todo` as well. */
function sageStatus({ file, status }: Evidence): Status {
  const module = /(?:^|\/)(todo|not_applicable)(?:\.rs$|\/)/.exec(file.path)?.[1];
  return module === "todo" || module === "not_applicable" ? module : status;
}

/** SAGE's excerpt is the region, or the marker's line and the next five. */
function excerptOf({ file, offset, region, to }: Evidence): string {
  const first = file.lines.lineAt(offset);
  return file.text.slice(file.lines.startOf(first), file.lines.startOf(region ? file.lines.lineAt(to) + 1 : first + 6));
}

async function sageDrift(input: SageInput, anchor: Anchor): Promise<Drift[]> {
  const seen = (path: string, name: string, status: Status, text: string, evidence?: Evidence): Seen => (
    { path, name, status, text, evidence, conditions: "" }
  );
  const region = (is: boolean): string => is ? "a region" : "";
  const sites = input.implementations.map((site) =>
    seen(site.file, region(site.region), site.status, savedText(site.excerpt))
  );
  const sitesNow = anchor.sites.map((site) =>
    seen(site.file.path, region(site.region), sageStatus(site), excerptOf(site), site)
  );
  const tests = await Promise.all(input.tests.map(async ({ file, rust_path, status }) => {
    const source = [...anchor.tests, ...anchor.idle].find((test) => test.file.path === file)?.file;
    const name = rustDefinitions((await source?.outline())?.definitions ?? [], rust_path)[0]?.name ?? rust_path;
    return seen(file, name, status, name);
  }));
  const testsNow = anchor.tests.map((test) => seen(test.file.path, test.name, sageStatus(test), test.name, test));
  // A test's text is a fragment of its own, so only names are compared here, and there is nothing to diff.
  const ofTests = differences("test", anchor, tests, testsNow).map((drift) => ({
    ...drift,
    before: null,
    after: null,
  }));
  const reshaped = sites.filter(({ name }) => name).length !== sitesNow.filter(({ name }) => name).length;
  const ofSites = differences("site", anchor, sites, sitesNow);
  const flagged = {
    what: "a site's region flag changed",
    path: anchor.file.path,
    before: null,
    after: null,
    place: placeOf(anchor),
  };
  return [...ofSites, ...reshaped && ofSites.length === 0 ? [flagged] : [], ...ofTests];
}

export const evidenceDrift = (validation: Validation, anchor: Anchor): Drift[] | Promise<Drift[]> =>
  validation.origin === "sage" ? sageDrift(validation.input, anchor) : ourDrift(validation.input, anchor);
