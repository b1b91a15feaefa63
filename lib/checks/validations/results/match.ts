// Which reported cases are a marked test's. A case is held only against the tests that share a place and a rare word.

import { grouped } from "../../../runtime/grouped.ts";
import type { NamedFile } from "../../check.ts";
import { readCases, type TestCase } from "./junit.ts";
import type { Places } from "./places.ts";
import { type Sought, wordsIn } from "./sought.ts";

/** A test's cases in one file of results. */
export interface TestRun {
  readonly cases: readonly TestCase[];
  readonly hidesFailure: boolean;
}

/** For a spelling that has no word. */
const ANY_WORD = "";

function byRarestWord(tests: readonly Sought[]): Map<string, Sought[]> {
  const users = grouped(tests, ({ spellings }) => spellings.flat());
  const uses = (word: string): number => users.get(word)?.length ?? Infinity;
  const rarest = (words: readonly string[]): string =>
    words.reduce((best, word) => uses(word) < uses(best) ? word : best, ANY_WORD);
  return grouped(tests, ({ spellings }) => spellings.map(rarest));
}

function append<K, T>(lists: Map<K, T[]>, key: K, item: T): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}

/** Cases of no marked test are not kept. */
export function runsOf(
  tests: readonly Sought[],
  results: readonly NamedFile[],
  places: Places,
): Map<Sought, TestRun[]> {
  const index = new Map([...grouped(tests, (test) => test.places)].map(([place, all]) => [place, byRarestWord(all)]));

  function candidatesFor(one: TestCase): Set<Sought> {
    const candidates = new Set<Sought>();
    let words: string[] | undefined;
    for (const place of new Set(places.of(one))) {
      const byWord = index.get(place);
      if (!byWord) continue;
      words ??= [ANY_WORD, ...wordsIn([one.name, one.classname, ...one.suites].join(" "))];
      for (const word of words) byWord.get(word)?.forEach((test) => candidates.add(test));
    }
    return candidates;
  }

  const runs = new Map<Sought, TestRun[]>();
  for (const report of results) {
    const found = new Map<Sought, TestCase[]>();
    const { hidesFailure } = readCases(report, (one) => {
      for (const test of candidatesFor(one)) if (test.fits(one, report.name)) append(found, test, one);
    });
    for (const [test, cases] of found) append(runs, test, { cases, hidesFailure });
  }
  return runs;
}
