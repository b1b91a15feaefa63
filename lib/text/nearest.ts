// Which real name a mistyped one most likely meant.

// @ts-types="@types/damerau-levenshtein"
import editsBetween from "damerau-levenshtein";

/** A longer name gets no suggestion. */
const LONGEST = 200;

/** Edits between two names, a swap of neighbours counting as one. Anything past `most` is `most + 1`. */
export function distance(a: string, b: string, most: number): number {
  if (Math.abs(a.length - b.length) > most) return most + 1;
  return Math.min(editsBetween(a, b).steps, most + 1);
}

export const folded = (name: string): string => name.toLowerCase().replaceAll("-", "_").replaceAll(" ", "_");

/** The closest candidate within `most` edits; of equals, the first in order of text. */
export function nearest(name: string, candidates: Iterable<string>, most = Math.ceil(name.length / 3)): string | null {
  if (name === "" || name.length > LONGEST) return null;
  const wanted = folded(name);
  let best: string | null = null;
  for (const candidate of candidates) {
    const edits = distance(wanted, folded(candidate), most);
    const winsTie = edits === most && (best === null || candidate < best);
    if (edits < most || winsTie) {
      best = candidate;
      most = edits;
    }
  }
  return best;
}

/** The end of a message about an unknown name: a suggestion, or nothing. */
export function didYouMean(name: string, candidates: Iterable<string>): string {
  const best = nearest(name, candidates);
  return best === null ? "" : `; did you mean '${best}'?`;
}

export type Suggest = (name: string, candidates: { readonly size: number; keys(): Iterable<string> }) => string;

/** `didYouMean` for one run over many records: it stops suggesting before the comparisons outgrow the check. */
export function suggester(): Suggest {
  let budget = 20_000_000;
  return (name, candidates) => {
    if (budget <= 0) return "";
    // One comparison takes time by the square of the length.
    budget -= candidates.size * Math.max(200, Math.min(name.length, LONGEST) ** 2);
    return didYouMean(name, candidates.keys());
  };
}
