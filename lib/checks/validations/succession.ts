// Which sites or tests of one tree live on in another, though moved, renamed or edited.

import { grouped } from "../../runtime/grouped.ts";
import { memoized } from "../../runtime/memoized.ts";
import { type Evidence, textOf } from "./anchor.ts";

/** Words that unrelated code shares, so that they say nothing of kinship. */
const COMMON = new Set(
  `anchor assert assert_eq assertEqual assertEquals async await class const def else end equal expect export fn for func
  function if int it let new pub public return sage self static t test testing this toBe var void`.split(/\s+/),
);

/** The share of words that two texts need in common to pass for one. */
const LIKENESS = 0.5;

/** Without its anchor's id and its own name, which a renaming changes. */
function wordsIn(evidence: Evidence): Set<string> {
  const unmarked = textOf(evidence).replace(evidence.id, "");
  const ownName = unmarked.includes(evidence.name) ? evidence.name : evidence.name.split(".").at(-1) ?? "";
  const words = unmarked.replace(ownName, "").match(/[\p{L}\p{N}_]+/gu) ?? [];
  return new Set(words.filter((word) => !COMMON.has(word)));
}

function areAlike(a: ReadonlySet<string>, b: ReadonlySet<string>): boolean {
  const shared = [...a].filter((word) => b.has(word)).length;
  return 2 * shared >= LIKENESS * (a.size + b.size);
}

const isWholeFile = ({ from, to, file }: Evidence): boolean => from === 0 && to === file.text.length;

/** What makes two pieces of evidence the same, surest first. A region or a whole file has no name of its own. */
const IDENTITIES: readonly ((evidence: Evidence) => string[])[] = [
  (evidence) => [`${evidence.file.path}\n${textOf(evidence)}`],
  (evidence) => [textOf(evidence)],
  (evidence) => evidence.region ? [] : [`${evidence.file.path}\n${evidence.name}`],
  (evidence) => evidence.region || isWholeFile(evidence) ? [] : [evidence.name],
];

/** Pairs each piece of `before` with at most one of `after`. */
export function successorsOf(before: readonly Evidence[], after: readonly Evidence[]): Map<Evidence, Evidence> {
  const successors = new Map<Evidence, Evidence>();
  const free = new Set(after);
  const pairBy = (find: (old: Evidence) => Evidence | undefined): void => {
    for (const old of before) {
      const successor = successors.has(old) ? undefined : find(old);
      if (!successor) continue;
      successors.set(old, successor);
      free.delete(successor);
    }
  };
  for (const keysOf of IDENTITIES) {
    const candidates = grouped(free, keysOf);
    pairBy((old) => keysOf(old).map((key) => candidates.get(key)?.shift())[0]);
  }
  const words = memoized(wordsIn);
  pairBy((old) => [...free].find((candidate) => areAlike(words(old), words(candidate))));
  return successors;
}
