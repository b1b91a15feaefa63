// Whether the tests that are marked for a rule really ran, and passed.

import { type Finding, findingOf } from "../../../findings/finding.ts";
import { rulesOf } from "../../../findings/rule.ts";
import { clipped } from "../../../text/wording.ts";
import type { Tree } from "../../../tree/tree.ts";
import type { NamedFile } from "../../check.ts";
import { type Anchor, anchorTarget, placeOf } from "../anchor.ts";
import type { TestCase } from "../results/junit.ts";
import { runsOf, type TestRun } from "../results/match.ts";
import { soughtIn } from "../results/runners.ts";
import { placesIn } from "../results/places.ts";
import type { Sought } from "../results/sought.ts";

export const RESULT_RULES = rulesOf("validations", {
  test_not_run: {
    level: "error",
    what: "With `--test-results`: a rule's test is absent there, was skipped, or cannot be told from another.",
    why: "A test that does not run would not notice the rule being broken.",
    mend: "have the runner run it, and give it a name that no other test has",
  },
  test_failed: {
    level: "error",
    what: "With `--test-results`: a rule's test failed.",
    why: "The rule was reviewed on the strength of this test.",
    mend: "mend the code or the test",
  },
});

const finding = findingOf(RESULT_RULES);

type Fault = readonly [code: keyof typeof RESULT_RULES, what: string];

const isFailed = ({ result }: TestCase): boolean => result === "failed";
const isSkipped = ({ result }: TestCase): boolean => result === "skipped";

/** A case that no other run passed. A test that is skipped as a whole may be one case there, and many where it ran. */
function skippedIn(runs: readonly TestRun[], { homeOf = () => "" }: Sought): TestCase | undefined {
  if (!runs.some(({ cases }) => cases.some(isSkipped))) return undefined;
  const keyOf = (one: TestCase): string => `${homeOf(one)}\n${one.name}`;
  const passed = new Set<string>();
  for (const { cases } of runs) {
    const skipped = new Set(cases.filter(isSkipped).map(keyOf));
    for (const one of cases) if (!skipped.has(keyOf(one))) passed.add(keyOf(one));
    if (skipped.size === 0 && cases[0]) passed.add(homeOf(cases[0]));
  }
  return runs.flatMap(({ cases }) =>
    cases.filter((one) => isSkipped(one) && !passed.has(keyOf(one)) && !(cases.length === 1 && passed.has(homeOf(one))))
  )[0];
}

/** Null when the runs show that the test passed. A failure in any counts, even one that may be another test's. */
function faultIn(runs: readonly TestRun[], sought: Sought): Fault | null {
  const judged = runs.map((run) => ({ ...run, doubt: sought.doubtIn(run.cases) }));
  const clear = judged.filter(({ doubt }) => doubt === null);
  const failed = clear.map(({ cases }) => cases.find(isFailed)).find(Boolean);
  if (failed) return ["test_failed", `failed (${clipped(failed.name, 100)})`];
  const doubt = judged.find(({ doubt, cases }) => doubt && (clear.length === 0 || cases.some(isFailed)))?.doubt;
  if (doubt) return ["test_not_run", doubt];
  if (clear.length === 0) return ["test_not_run", "is not among the results"];
  if (clear.some(({ hidesFailure, cases }) => hidesFailure && cases.some(({ suites }) => suites.length > 0))) {
    return ["test_not_run", "may have failed: the results count a failure that they do not show"];
  }
  const { members = [] } = sought;
  const absent = new Set(members);
  for (const { cases } of absent.size > 0 ? clear : []) {
    for (const { name } of cases) absent.delete(name.replace(/[[( ].*/s, ""));
  }
  if (absent.size > 0) return ["test_not_run", `ran without ${[...absent][0]}`];
  const skipped = skippedIn(clear, sought);
  return skipped ? ["test_not_run", `was skipped (${clipped(skipped.name, 100)})`] : null;
}

/** Each file of results is one run. */
export async function resultFindings(
  anchors: readonly Anchor[],
  results: readonly NamedFile[],
  tree: Tree,
): Promise<Finding[]> {
  const places = await placesIn(tree);
  const soughtFor = soughtIn(places);
  const marked = [];
  for (const { id, tests } of anchors) {
    for (const test of tests.filter(({ status }) => status === "ordinary")) {
      marked.push({ id, test, parts: await soughtFor(test) });
    }
  }
  const runs = runsOf(marked.flatMap(({ parts }) => parts), results, places);
  return marked.flatMap(({ id, test, parts }) => {
    const faults = parts.flatMap((part) => {
      const fault = faultIn(runs.get(part) ?? [], part);
      return fault ? [fault] : [];
    });
    const fault = faults.find(([code]) => code === "test_failed") ?? faults[0];
    if (!fault) return [];
    const message = `the test of ${id} (${test.name}) ${fault[1]}`;
    return [finding(fault[0], id, message, placeOf(test), { target: anchorTarget(id) })];
  });
}
