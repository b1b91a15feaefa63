// Every anchor with its claim, its sites and its tests, and the markers that fit none.

import { inBatches } from "../../runtime/batches.ts";
import { memoized } from "../../runtime/memoized.ts";
import { isAnchorId } from "../../source/anchor_id.ts";
import type { Flaw, Mention } from "../../source/outline.ts";
import type { Codebase } from "../../source/reach/codebase.ts";
import type { Comparison } from "../../source/structure.ts";
import type { Chapter, WrittenRule } from "../../specs/chapter.ts";
import { isProse } from "../../specs/prose.ts";
import type { RuleFormat } from "../../specs/rule_format.ts";
import type { Cache } from "../../tree/cache.ts";
import type { Tree } from "../../tree/tree.ts";
import type { Side } from "../check.ts";
import type { Anchor, Evidence } from "./anchor.ts";
import { SAGE_MARKER } from "./marker_pattern.ts";
import { prefixOf, scan, type UnreadableFile, type UnreadDocument } from "./scan.ts";
import {
  codebaseIn,
  type EarlierSources,
  earlierSources,
  modulesOf,
  type SourceFile,
  type Sources,
  sourcesOf,
} from "./sources.ts";
import { requireFit, type View, viewOf } from "./view.ts";

/** A marker that cannot be taken as it is written. `id` is empty when it gives none. */
export type Misfit =
  & { readonly id: string; readonly file: SourceFile; readonly offset: number }
  & (
    | { readonly kind: "bad_name" | "bad_prefix" | "no_claim" }
    | { readonly kind: "unknown"; readonly isOurs: boolean }
    | { readonly kind: "outdated"; readonly version: number; readonly anchor: Anchor }
    | { readonly kind: "flaw"; readonly flaw: Flaw; readonly format?: RuleFormat }
    | { readonly kind: "duplicate"; readonly earlier: Anchor }
  );

export interface Inventory {
  readonly anchors: ReadonlyMap<string, Anchor>;
  readonly misfits: readonly Misfit[];
  readonly unreadable: readonly UnreadableFile[];
  readonly documents: readonly UnreadDocument[];
  readonly tree: Tree;
  /** Those that hold anything like a marker. */
  readonly files: readonly SourceFile[];
  readonly sources: Sources;
  readonly view: View;
  readonly cache: Cache;
  readonly earlier: EarlierSources;
  code(compare: Comparison): Promise<Codebase>;
  /** Whether any file defines or marks an anchor, or tries to. */
  readonly marked: boolean;
  /** False when part of the specification could not be read, so that an id without an anchor proves nothing. */
  readonly complete: boolean;
}

const flawed = (file: SourceFile, flaw: Flaw, format?: RuleFormat): Misfit => (
  { kind: "flaw", id: flaw.subject ?? "", file, offset: flaw.offset, flaw, format }
);

const isIgnored = (misfit: Misfit): boolean => misfit.kind === "flaw" && misfit.flaw.code === "marker_ignored";

interface Reading {
  readonly file: SourceFile;
  readonly chapter: Chapter;
  readonly format: RuleFormat | null;
  /** What goes before its names; null where it may refer to rules, and defines none. */
  readonly prefix: string | null;
}

async function readingsOf(files: readonly SourceFile[], view: View): Promise<Reading[]> {
  const readings: Reading[] = [];
  for (const file of files.filter(({ path }) => isProse(path))) {
    if (view.readsAnchors && /\{(?:anchor|spec)\}|end anchor/i.test(file.text)) {
      readings.push({ file, chapter: await file.chapter(), format: null, prefix: prefixOf(view, file.path) });
    }
    for (const { format } of view.formats.filter(({ isSpec }) => isSpec(file.path))) {
      readings.push({ file, chapter: await file.chapter(format), format, prefix: "" });
    }
  }
  return readings;
}

function mustMarkOf({ needs }: WrittenRule, format: RuleFormat | null, { markers }: View): Anchor["mustMark"] {
  const usual = !format || format.notation ? "required" : "optional";
  return (markers ?? usual) === "required" ? needs ?? ["site", "test"] : [];
}

function anchorsOf(readings: readonly Reading[], view: View) {
  const anchors = new Map<string, Anchor>();
  const misfits: Misfit[] = [];
  const byFoldedId = new Map<string, Anchor>();
  for (const { file, chapter, format, prefix } of readings) {
    if (prefix === null) continue;
    for (const flaw of chapter.flaws) misfits.push(flawed(file, flaw, format ?? undefined));
    for (const rule of chapter.anchors) {
      const { name, claim, offset, notation, version } = rule;
      // Two of tracey's specifications may share an id, under different prefixes.
      const namesake = byFoldedId.get(name.toLowerCase())?.pointer?.notation;
      const id = notation && namesake && namesake !== notation
        ? `${notation.split(" ").at(-1)}.${name}`
        : prefix + name;
      const earlier = byFoldedId.get(id.toLowerCase());
      if (!format && !isAnchorId(id)) {
        misfits.push({ kind: isAnchorId(name) ? "bad_prefix" : "bad_name", id, file, offset });
      } else if (earlier) {
        misfits.push({ kind: "duplicate", id, file, offset, earlier });
      } else {
        if (claim === "") misfits.push({ kind: "no_claim", id, file, offset });
        const kind = {
          format: format?.name ?? null,
          mustMark: mustMarkOf(rule, format, view),
          needsTest: rule.needs?.includes("test") ?? true,
        };
        const pointer = notation ? { id: name, notation, version } : undefined;
        const anchor = { id, claim, file, offset, ...kind, pointer, sites: [], tests: [], idle: [] };
        anchors.set(id, anchor);
        byFoldedId.set(id.toLowerCase(), anchor);
      }
    }
  }
  return { anchors, misfits };
}

function attach(anchor: Anchor, evidence: Evidence): void {
  if (evidence.idle !== null) anchor.idle.push(evidence);
  else if (evidence.role === "site") anchor.sites.push(evidence);
  else anchor.tests.push(evidence);
}

/** With `only`, no other file is looked at for markers. */
export async function inventoryOf(
  { tree, cache, repository = null }: Side,
  view: View,
  only?: readonly string[],
): Promise<Inventory> {
  const { files, unreadable, documents } = await scan(tree, view, cache, only);
  const readings = await readingsOf(files, view);
  const { anchors, misfits } = anchorsOf(readings, view);
  const complete = !unreadable.some(({ path }) =>
    prefixOf(view, path) !== null || view.configured.includes(path) || view.formats.some(({ isSpec }) => isSpec(path))
  );
  const refused = new Set(misfits.filter((misfit) => !isIgnored(misfit)).map(({ id }) => id).filter((id) => id !== ""));
  const byPointer = new Map(
    [...anchors.values()].map((anchor) => [`${anchor.pointer?.notation} ${anchor.pointer?.id}`, anchor]),
  );
  const notations = new Set([...anchors.values()].map(({ pointer }) => pointer?.notation));

  function lookUp({ id, notation, version, isDoubtful, offset }: Mention, file: SourceFile): Anchor | undefined {
    const anchor = notation ? byPointer.get(`${notation} ${id}`) : anchors.get(id);
    // Whatever has a prefix that no specification uses is no pointer.
    const isMeant = !isDoubtful && (notation === undefined || notations.has(notation) || !notation.includes(" "));
    if (!anchor && complete && isMeant && !refused.has(id)) {
      misfits.push({ kind: "unknown", id, file, offset, isOurs: !notation });
    }
    if (anchor && version !== undefined && version !== anchor.pointer?.version) {
      misfits.push({ kind: "outdated", id: anchor.id, file, offset, version, anchor });
    }
    return anchor;
  }

  let marked = anchors.size > 0 || !misfits.every(isIgnored);
  // A stray `>>` or reference is no reason to parse the files of a project that has no anchors.
  const worthParsing = marked ||
    files.some(({ text }) => /\{(?:anchor|test)\}`/.test(text) || text.includes(SAGE_MARKER));
  for (const { file, chapter } of worthParsing ? readings : []) {
    for (const reference of chapter.references) lookUp(reference, file);
  }
  const marking = worthParsing ? files.filter(({ path }) => !isProse(path)) : [];
  await inBatches(marking, (file) => file.outline(), 16);
  for (const file of marking) {
    const { marks, mentions, flaws } = await file.outline();
    for (const mention of mentions) lookUp(mention, file);
    marked ||= marks.length > 0;
    for (const flaw of flaws) misfits.push(flawed(file, flaw));
    for (const mark of marks) {
      const anchor = lookUp(mark, file);
      if (anchor) attach(anchor, { ...mark, file });
    }
  }
  const sources = sourcesOf(tree, view, cache, new Map(files.map((file) => [file.path, file])));
  const code = memoized(async (compare: Comparison) =>
    codebaseIn(await tree.names(), sources, modulesOf(sources, compare))
  );
  return {
    anchors,
    misfits,
    unreadable,
    documents,
    tree,
    files,
    sources,
    view,
    cache,
    earlier: earlierSources(repository, view, cache),
    code,
    marked: marked || !complete,
    complete,
  };
}

/** The inventory under a tree's own settings, which are refused if they do not fit it. */
export async function takeInventory(side: Side): Promise<Inventory> {
  const view = await viewOf(side.tree, side.config.validations);
  requireFit(view);
  return inventoryOf(side, view);
}
