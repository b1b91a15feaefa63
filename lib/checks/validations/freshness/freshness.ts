// What has changed between a review and the repository. Nothing, when the review is fresh.

import { sha256 } from "../../../text/digest.ts";
import type { Fault } from "../../../text/encoding.ts";
import { insidePath, nameOf } from "../../../text/paths.ts";
import { type Anchor, type Evidence, widened } from "../anchor.ts";
import type { Inventory } from "../inventory.ts";
import type { Input } from "../records/formats.ts";
import type { Validation } from "../records/record.ts";
import type { SageSelector } from "../records/sage.ts";
import { savedText, type Selector } from "../records/version_1.ts";
import { namedEvidence, termsOf, type Watch, type Watched, watchOf } from "../watch/watch.ts";
import { earlierSubjects } from "./earlier_reads.ts";
import { type Drift, evidenceDrift } from "./evidence_drift.ts";
import { rememberedAbout } from "./remembered.ts";
import { sageDrift, selectSageTest } from "./sage_drift.ts";
import { describeFragment, select } from "./select.ts";
import { disuseDrifts, watchDrifts } from "./watch_drift.ts";

async function fragmentDrift(
  inventory: Inventory,
  path: string,
  selector: Selector | SageSelector,
  contents: readonly string[],
): Promise<Drift | null> {
  const before = savedText(contents);
  const name = describeFragment(path, selector);
  const lost = (what: string): Drift => ({ what, path, before, after: null, place: { file: path } });
  const unreadable = ({ fault }: Fault): Drift => lost(`${name} cannot be read as it was: ${fault}`);

  const file = await inventory.sources(insidePath(path) ?? path);
  if ("fault" in file) return file.cause === "absent" ? lost(`${path} is gone`) : unreadable(file);
  const now = selector.kind === "test"
    ? await selectSageTest(file, selector.rust_path, contents[0] ?? "")
    : await select(inventory, file, selector);
  if ("fault" in now) return unreadable(now);
  if (before === now.text || contents.join("\n") === now.text) return null;
  const whole = selector.kind === "whole_file";
  return { what: `${name} changed`, path, before, after: now.text, place: file.placeAt(now.offset), whole };
}

/** A specification that moves to another folder says the same there. */
async function hasMovedWithItsFile(path: string, anchor: Anchor, inventory: Inventory): Promise<boolean> {
  if (path === anchor.file.path || nameOf(path) !== nameOf(anchor.file.path)) return false;
  const old = await inventory.sources(path);
  return "fault" in old && old.cause === "absent";
}

async function textDrifts(
  validation: Exclude<Validation, { origin: "countersign" }>,
  anchor: Anchor,
  inventory: Inventory,
): Promise<Drift[]> {
  const drifts: Drift[] = [];
  for (const { path, selector, contents } of validation.input.fragments) {
    if (selector.kind === "marked_site" || selector.kind === "marked_test") continue;
    const now = selector.kind === "claim" && await hasMovedWithItsFile(path, anchor, inventory)
      ? anchor.file.path
      : path;
    const drift = await fragmentDrift(inventory, now, selector, contents);
    if (drift) drifts.push(drift);
  }
  const wide = { ...anchor, sites: anchor.sites.map(widened) };
  if (validation.origin === "sage") return [...drifts, ...await sageDrift(validation.input, wide)];
  return [...drifts, ...evidenceDrift(validation.input, wide)];
}

/** What a record watches, as it is today. */
export async function watchAgain(input: Input, anchor: Anchor, inventory: Inventory): Promise<Watch> {
  const { kept } = await earlierSubjects({ origin: "countersign", input }, inventory, input.compare);
  return watchOf(anchor, kept, termsOf(input), inventory);
}

async function standingOf(input: Input, anchor: Anchor, inventory: Inventory) {
  let watch: Watch | undefined;
  const { value, questions } = await rememberedAbout(
    anchor,
    sha256(JSON.stringify(input)),
    inventory,
    async (noting) => {
      watch = await watchAgain(input, anchor, noting);
      const isFresh = watch.digest === input.digest && (await disuseDrifts(input, watch, noting)).length === 0;
      return { isFresh, named: namedEvidence(watch).map(({ file, ...mark }) => ({ ...mark, path: file.path })) };
    },
  );
  return { ...value, questions, watch: async () => watch ?? await watchAgain(input, anchor, inventory) };
}

export async function isFresh(input: Input, anchor: Anchor, inventory: Inventory): Promise<boolean> {
  return (await standingOf(input, anchor, inventory)).isFresh;
}

export interface Freshness {
  readonly drifts: readonly Drift[];
  /** The sites and tests that its reviewer named, as far as they are still there. */
  readonly named: readonly Evidence[];
  /** What the record watches. Nothing for an older record, or where a file is named that holds none of it. */
  watchedIn(path?: string): Promise<readonly Watched[]>;
}

export const UNWATCHED: Freshness = { drifts: [], named: [], watchedIn: () => Promise.resolve([]) };

export async function freshnessOf(validation: Validation, anchor: Anchor, inventory: Inventory): Promise<Freshness> {
  if (validation.origin !== "countersign") {
    return { ...UNWATCHED, drifts: await textDrifts(validation, anchor, inventory) };
  }
  const { input } = validation;
  const standing = await standingOf(input, anchor, inventory);
  const named = [];
  for (const { path, ...mark } of standing.named) {
    const file = await inventory.sources(path);
    if (!("fault" in file)) named.push({ ...mark, file });
  }
  const watch = standing.isFresh ? null : await standing.watch();
  const drifts = watch
    ? await (watch.digest === input.digest ? disuseDrifts : watchDrifts)(input, watch, inventory)
    : [];
  return { drifts, named, watchedIn: watchedInFor(standing.questions, input, anchor, inventory) };
}

/** Apart from its caller, so that it does not hold on to a watch. */
function watchedInFor(
  questions: readonly string[],
  input: Input,
  anchor: Anchor,
  inventory: Inventory,
): Freshness["watchedIn"] {
  return async (path) =>
    path === undefined || questions.includes(`read ${path}`)
      ? (await watchAgain(input, anchor, inventory)).watched
      : [];
}
