// Every anchor with its claim, its sites and its tests, and the markers that fit none.

import { memoized } from "../../runtime/memoized.ts";
import { isAnchorId } from "../../source/anchor_id.ts";
import type { Flaw } from "../../source/outline.ts";
import type { Codebase } from "../../source/reach/codebase.ts";
import type { Comparison } from "../../source/structure.ts";
import { isProse } from "../../specs/formats.ts";
import type { Tree } from "../../tree/tree.ts";
import type { Side } from "../check.ts";
import type { Anchor, Evidence } from "./anchor.ts";
import { SAGE_MARKER } from "./records/sage.ts";
import { prefixOf, scan, type UnreadableFile, type UnreadDocument } from "./scan.ts";
import {
  codebaseIn,
  type EarlierSources,
  earlierSources,
  type SourceFile,
  type Sources,
  sourcesOf,
} from "./sources.ts";
import { requireFit, type View, viewOf } from "./view.ts";

/** A marker that cannot be taken as it is written. `id` is empty when it gives none. */
export type Misfit =
  & { readonly id: string; readonly file: SourceFile; readonly offset: number }
  & (
    | { readonly kind: "bad_name" | "bad_prefix" | "no_claim" | "unknown" }
    | { readonly kind: "flaw"; readonly flaw: Flaw }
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
  readonly earlier: EarlierSources;
  code(compare: Comparison): Promise<Codebase>;
  /** Whether any file defines or marks an anchor, or tries to. */
  readonly marked: boolean;
  /** False when part of the specification could not be read, so that an id without an anchor proves nothing. */
  readonly complete: boolean;
}

const flawed = (file: SourceFile, flaw: Flaw): Misfit => (
  { kind: "flaw", id: flaw.subject ?? "", file, offset: flaw.offset, flaw }
);

const isIgnored = (misfit: Misfit): boolean => misfit.kind === "flaw" && misfit.flaw.code === "marker_ignored";

async function anchorsOf(files: readonly SourceFile[], view: View) {
  const anchors = new Map<string, Anchor>();
  const misfits: Misfit[] = [];
  const byFoldedId = new Map<string, Anchor>();
  for (const file of files) {
    const prefix = prefixOf(view, file.path);
    if (prefix === null) continue;
    const chapter = await file.chapter();
    for (const flaw of chapter.flaws) misfits.push(flawed(file, flaw));
    for (const { name, claim, offset } of chapter.anchors) {
      const id = prefix + name;
      const earlier = byFoldedId.get(id.toLowerCase());
      if (!isAnchorId(id)) {
        misfits.push({ kind: isAnchorId(name) ? "bad_prefix" : "bad_name", id, file, offset });
      } else if (earlier) {
        misfits.push({ kind: "duplicate", id, file, offset, earlier });
      } else {
        if (claim === "") misfits.push({ kind: "no_claim", id, file, offset });
        const needsMarkers = view.markers !== "optional";
        const anchor = { id, claim, file, offset, needsMarkers, sites: [], tests: [], idle: [] };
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

export async function inventoryOf({ tree, cache, repository = null }: Side, view: View): Promise<Inventory> {
  const { files, unreadable, documents } = await scan(tree, view, cache);
  const { anchors, misfits } = await anchorsOf(files, view);
  const complete = !unreadable.some(({ path }) => prefixOf(view, path) !== null || view.configured.includes(path));
  const refused = new Set(misfits.filter((misfit) => !isIgnored(misfit)).map(({ id }) => id).filter((id) => id !== ""));
  const lookUp = (id: string, file: SourceFile, offset: number): Anchor | undefined => {
    if (complete && !anchors.has(id) && !refused.has(id)) misfits.push({ kind: "unknown", id, file, offset });
    return anchors.get(id);
  };

  let marked = anchors.size > 0 || !misfits.every(isIgnored);
  // A stray `>>` or reference is no reason to parse the files of a project that has no anchors.
  const worthParsing = marked ||
    files.some(({ text }) => /\{(?:anchor|test)\}`/.test(text) || text.includes(SAGE_MARKER));
  for (const file of worthParsing ? files : []) {
    if (isProse(file.path)) {
      for (const { id, offset } of (await file.chapter()).references) lookUp(id, file, offset);
      continue;
    }
    const { marks, flaws } = await file.outline();
    marked ||= marks.length > 0;
    for (const flaw of flaws) misfits.push(flawed(file, flaw));
    for (const mark of marks) {
      const anchor = lookUp(mark.id, file, mark.offset);
      if (anchor) attach(anchor, { ...mark, file });
    }
  }
  const sources = sourcesOf(tree, view, cache, new Map(files.map((file) => [file.path, file])));
  const code = memoized((compare: Comparison) => codebaseIn(tree, sources, compare));
  return {
    anchors,
    misfits,
    unreadable,
    documents,
    tree,
    files,
    sources,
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
