// All that a review of a rule watches today, and the one digest that it comes to.

import type { Codebase } from "../../../source/reach/codebase.ts";
import { type Reach, reachOf } from "../../../source/reach/reach.ts";
import type { Module, Referent } from "../../../source/reach/resolve.ts";
import { type Comparison, digestOfParts, type Piece, type Spot } from "../../../source/structure.ts";
import { collectedAs, isTestCode } from "../../../source/test_paths.ts";
import type { Use } from "../../../source/use.ts";
import { nameOf } from "../../../text/paths.ts";
import { singleSpaced } from "../../../text/spacing.ts";
import type { Anchor, Evidence } from "../anchor.ts";
import type { Inventory } from "../inventory.ts";
import { claimDigest } from "./claim.ts";
import { markedSubject, ownDigest, type Subject, WHOLE_FILE } from "./subjects.ts";

/** How a record is compared. */
export interface Terms {
  readonly compare: Comparison;
  readonly reach: number;
  /** A marker on a row captures that row alone. Records that lack this are compared as they were made. */
  readonly narrow?: true;
}

/** Those of a record. */
export const termsOf = ({ compare, reach, narrow }: Terms): Terms => ({ compare, reach, narrow });

/** Those of the next review. */
export function termsUnder({ compare = "syntax", reach = 2 }: Partial<Terms>): Terms {
  return { compare, reach, narrow: true };
}

export interface Watched extends Subject {
  readonly own: string;
  /** The digest of what it stands among and under. */
  readonly around: string;
  /** The digest of what its path says about how it is built or collected. */
  readonly built: string;
  readonly reach: Reach;
}

export interface Watch {
  readonly anchor: Anchor;
  readonly terms: Terms;
  readonly claim: string;
  readonly watched: readonly Watched[];
  /** No path is part of it, so that a move keeps it. */
  readonly digest: string;
}

const NO_REACH: Reach = { reached: [], meanings: [], outside: new Map(), unresolved: new Set() };

/** Whatever else goes by its name, or its class's, and so may stand in for it. */
function namesakesOf({ name, from, to }: Spot, module: Module, code: Codebase): string[] {
  if (name === "") return [];
  const { imports, writes } = module.structure;
  const owner = name.slice(0, Math.max(0, name.lastIndexOf(".")));
  const classes = code.unitsNamed(module, owner).filter(({ unit }) => unit?.kind === "class");
  const units = code.unitsNamed(module, name).filter(({ unit }) => unit?.kind !== "module").map(({ piece, unit }) => {
    if (from <= piece.from && piece.from < to) return "itself";
    return unit?.kind === "function" ? "another" : piece.digest;
  });
  return [
    ...units,
    ...classes.slice(1).map(() => "another class"),
    ...imports.filter((one) => one.name === name).map(() => "an import"),
    ...writes.filter((write) => write.name === name && write.assigns).map(({ digest }) => digest),
  ];
}

function wideImports({ structure }: Module, { role }: Subject): string[] {
  const wide = structure.imports.filter(({ kind }) => kind !== "named" && (kind !== "open" || role === "test"));
  return [...new Set(wide.map(({ path }) => nameOf(path.at(-1) ?? "")))].sort();
}

/** Conditions are kept as text, so a formatter's part in them is left out here. */
const bareCondition = (condition: string): string => condition.replace(/[\s"'(){},;]/g, "");

const overlaps = (target: Referent, { file, parts }: Subject): boolean =>
  target.module.path === file.path &&
  parts.some(({ spot }) => spot.from < target.piece.to && target.piece.from < spot.to);

const A_SITE = "a site";

/** A test reaches what serves tests. Of the product, it matters only which names lead to the rule's sites. */
function standInForTest(target: Referent, test: Subject, sites: readonly Subject[]): string | null {
  if (target.name.endsWith("=") && !target.piece.owner) return "";
  if (sites.some((site) => site.name !== WHOLE_FILE && overlaps(target, site))) return A_SITE;
  if (isTestCode(target.module.path) || /(?:set_?up|tear_?down)[^.]*$/i.test(target.name)) return null;
  const groupOf = (owner = ""): string => owner.split(".")[0] ?? "";
  const isBeside = target.module.path === test.file.path &&
    groupOf(target.piece.owner) === groupOf(test.parts[0]?.spot.owner);
  if (isBeside) return null;
  return target.name.endsWith("=") || target.unit?.kind === undefined ? "" : target.name.split(".")[0] ?? "";
}

async function watchedOf(subject: Subject, sites: readonly Subject[], terms: Terms, code: Codebase): Promise<Watched> {
  const { role, file, parts } = subject;
  const module = await code.open(file.path);
  const own = ownDigest(subject);
  const states = parts.map(({ evidence: { status, explanation, idle, conditions } }) =>
    [status, singleSpaced(explanation ?? ""), idle ?? "", ...conditions.map(bareCondition)].join(" ")
  );
  if (!module || role === "read" || parts.some(({ evidence }) => evidence.status !== "ordinary")) {
    return { ...subject, own, around: digestOfParts(states), built: "", reach: NO_REACH };
  }

  const targetIn = (module: Module) => (piece: Piece): Referent => ({ module, piece, name: subject.name });
  const surroundings = [
    ...parts.flatMap(({ spot, setUp }) => [...spot.beside, ...setUp]).map(targetIn(module)),
    ...role === "test" ? await code.setUpBeyond(module) : [],
  ].filter(({ piece }) => !(terms.narrow && piece.isTest));
  const around = digestOfParts([
    ...states,
    ...surroundings.map(({ piece }) => piece.digest),
    ...parts.flatMap(({ spot }) => namesakesOf(spot, module, code)),
    ...wideImports(module, subject),
    ...module.structure.directives,
  ]);
  const built = digestOfParts([
    await code.builtAs(module),
    role === "test" ? collectedAs(file.path) : String(isTestCode(file.path)),
  ]);
  const starts = [...parts.map(({ spot }) => targetIn(module)(spot)), ...surroundings];
  function standIn(target: Referent, use: Use): string | null {
    const word = role === "test" ? standInForTest(target, subject, sites) : null;
    // Whose member a name is, is a guess. That it leads elsewhere in the product says nothing about the test.
    return word && terms.narrow && use.kind === "member" && word !== A_SITE ? "" : word;
  }
  const route = { depth: terms.reach, injects: role === "test", standIn };
  const reach = await reachOf(starts, route, terms.narrow ? code.linksOf : code.wideLinksOf);
  return { ...subject, own, around, built, reach };
}

export async function watchOf(
  anchor: Anchor,
  named: readonly Subject[],
  terms: Terms,
  inventory: Inventory,
): Promise<Watch> {
  const code = await inventory.code(terms.compare);
  const marked = await Promise.all(
    [...anchor.sites, ...anchor.tests].map((one) => markedSubject(one, terms.compare, terms.narrow)),
  );
  const subjects = [...marked, ...named];
  const sites = subjects.filter(({ role }) => role === "site");
  const watched = [];
  for (const subject of subjects) watched.push(await watchedOf(subject, sites, terms, code));
  const claim = claimDigest(anchor, terms.compare);
  const parts = watched.map(({ role, own, around, built, reach }) =>
    digestOfParts([role, own, around, built, ...reach.meanings])
  );
  return { anchor, terms, claim, watched, digest: digestOfParts([claim, ...parts.sort()]) };
}

export const namedEvidence = ({ watched }: Watch): Evidence[] =>
  watched.filter(({ named, role }) => named && role !== "read").flatMap(({ parts }) =>
    parts.map(({ evidence }) => evidence)
  );

/** The anchor with the sites and tests that its reviewer named. */
export function withNamed(anchor: Anchor, named: readonly Evidence[]): Anchor {
  const tests = named.filter(({ role }) => role === "test");
  return {
    ...anchor,
    sites: [...anchor.sites, ...named.filter(({ role }) => role === "site")],
    tests: [...anchor.tests, ...tests.filter(({ idle }) => idle === null)],
    idle: [...anchor.idle, ...tests.filter(({ idle }) => idle !== null)],
  };
}
