// Every anchor with its claim, its sites and its tests, and the markers that fit none.

import type { Config } from "../../config/config.ts";
import { isAnchorId } from "../../source/anchor_id.ts";
import type { Flaw } from "../../source/outline.ts";
import { isProse } from "../../specs/formats.ts";
import type { Cache } from "../../tree/cache.ts";
import type { Tree } from "../../tree/tree.ts";
import type { Anchor, Evidence } from "./anchor.ts";
import { SAGE_MARKER } from "./records/sage.ts";
import { prefixOf, scan, type UnreadableFile, type UnreadDocument } from "./scan.ts";
import { type SourceFile, type Sources, sourcesOf } from "./sources.ts";
import { requireRoots, type View, viewOf } from "./view.ts";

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
  readonly sources: Sources;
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
        const anchor = { id, claim, file, offset, sites: [], tests: [], idle: [] };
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

export async function inventoryOf(tree: Tree, view: View, cache: Cache): Promise<Inventory> {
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
  const sources = sourcesOf(tree, cache, new Map(files.map((file) => [file.path, file])));
  return { anchors, misfits, unreadable, documents, sources, marked: marked || !complete, complete };
}

/** The inventory under a tree's own settings, which are refused if they do not fit it. */
export async function takeInventory(tree: Tree, settings: Config["validations"], cache: Cache): Promise<Inventory> {
  const view = await viewOf(tree, settings);
  requireRoots(view);
  return inventoryOf(tree, view, cache);
}
