// Which real name a mistyped one most likely meant.

/** Edits between two names, a swap of neighbours counting as one. Anything past `most` is `most + 1`. */
export function distance(a: string, b: string, most: number): number {
  if (Math.abs(a.length - b.length) > most) return most + 1;
  let older: number[] = [];
  let above = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    let least = i;
    for (let j = 1; j <= b.length; j++) {
      const swapped = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? older[j - 2] ?? most : most;
      const kept = (above[j - 1] ?? 0) - (a[i - 1] === b[j - 1] ? 1 : 0);
      const cost = Math.min(above[j] ?? 0, row[j - 1] ?? 0, kept, swapped) + 1;
      least = Math.min(least, cost);
      row.push(cost);
    }
    if (least > most) return most + 1;
    [older, above] = [above, row];
  }
  return above[b.length] ?? 0;
}

export const folded = (name: string): string => name.toLowerCase().replaceAll("-", "_").replaceAll(" ", "_");

/** The closest candidate within `most` edits; of equals, the first in order of text. */
export function nearest(name: string, candidates: Iterable<string>, most = Math.ceil(name.length / 3)): string | null {
  if (name === "" || name.length > 200) return null;
  const wanted = folded(name);
  let best: string | null = null;
  for (const candidate of candidates) {
    const edits = distance(wanted, folded(candidate), most);
    if (edits < most || (edits === most && (best === null || candidate < best))) [best, most] = [candidate, edits];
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
  let budget = 100_000;
  return (name, candidates) => {
    if (budget <= 0) return "";
    budget -= candidates.size;
    return didYouMean(name, candidates.keys());
  };
}
