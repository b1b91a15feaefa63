// Everything that some code reaches, by following its names so many times.

import { dottedName, keyOfUse, type Use } from "../use.ts";
import type { Link } from "./links.ts";
import type { Referent } from "./resolve.ts";

export interface Reached extends Referent {
  /** What leads to it; null for the site or test itself. */
  readonly from: Reached | null;
  readonly called: boolean;
}

export interface Reach {
  /** Nearest first. */
  readonly reached: readonly Reached[];
  /** What each name means, with no word of where that lies, so that a move changes none of them. */
  readonly meanings: readonly string[];
  /** The names that are imported from outside the repository, each with where from. */
  readonly outside: ReadonlyMap<string, string>;
  /** The calls that lead nowhere. */
  readonly unresolved: ReadonlySet<string>;
}

export interface Route {
  readonly depth: number;
  /** Whether parameters name fixtures, as a test's do. */
  readonly injects: boolean;
  /** Null for a target to be followed. For any other, what stands for it; empty for nothing. */
  standIn(target: Referent, use: Use): string | null;
}

const valueOf = ({ piece, module: { path, language } }: Referent): string =>
  piece.digest + (language?.naming?.builtFor?.(path) ?? "");

export async function reachOf(
  starts: readonly Referent[],
  { depth, injects, standIn }: Route,
  linksOf: (from: Referent) => Promise<Link[]>,
): Promise<Reach> {
  const reached: Reached[] = [];
  const meanings = new Set<string>();
  const outside = new Map<string, string>();
  const unresolved = new Set<string>();
  const seen = new Set(starts.map(({ piece }) => piece));
  let frontier: { target: Referent; via: Reached | null }[] = starts.map((target) => ({ target, via: null }));
  for (let step = 0; step < depth; step++) {
    const next: Reached[] = [];
    for (const { target: user, via } of frontier) {
      for (const { use, targets, outside: origins } of await linksOf(user)) {
        if (use.kind === "parameter" && !injects) continue;
        const called = use.as === "call";
        const name = dottedName(use);
        const values = [...targets.map((target) => standIn(target, use) ?? valueOf(target)), ...origins];
        const meaning = [...new Set(values)].filter((value) => value !== "").join(" ");
        if (meaning !== "") meanings.add(`${user.piece.digest} ${keyOfUse(use)} ${meaning}`);
        if (origins.length > 0) outside.set(name, origins.join(" "));
        else if (called && targets.length === 0) unresolved.add(name);
        for (const target of targets.filter((target) => !seen.has(target.piece) && standIn(target, use) === null)) {
          seen.add(target.piece);
          next.push({ ...target, from: via, called: called && (target.unit?.kind ?? "value") !== "value" });
        }
      }
    }
    for (const one of next) reached.push(one);
    frontier = next.map((target) => ({ target, via: target }));
  }
  return { reached, meanings: [...meanings].sort(), outside, unresolved };
}
