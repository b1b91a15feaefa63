// Whether the tests that are marked for a rule really ran, and passed.

import { type Finding, findingOf } from "../../../findings/finding.ts";
import { rulesOf } from "../../../findings/rule.ts";
import { clipped, listed } from "../../../text/wording.ts";
import { type Anchor, anchorTarget, type Evidence, placeOf } from "../anchor.ts";
import type { TestCase } from "../results/junit.ts";
import { casesOf, homeOf } from "../results/match.ts";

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

/** Null when these cases show that the test passed. */
function doubtIn(cases: readonly TestCase[], members: readonly string[]): string | null {
  const homes = [...new Set(cases.map(homeOf))];
  if (homes.length > 1) {
    return `could be any of the tests of that name in ${listed(homes.map((home) => clipped(home, 100)))}`;
  }
  if (cases.some(({ result }) => result === "unknown")) {
    return "may have failed: the results count a failure that they do not show";
  }
  const absent = members.find((member) => !cases.some(({ name }) => name.replace(/[[(].*/s, "") === member));
  if (absent !== undefined) return `ran without ${absent}`;
  const skipped = cases.find(({ result }) => result === "skipped");
  return skipped ? `was skipped (${clipped(skipped.name, 100)})` : null;
}

/** Each run is one file of results. A failure in any counts; a skip does not if another run passed the test. */
async function judged(
  id: string,
  test: Evidence,
  runs: readonly (readonly TestCase[])[],
  files: readonly string[],
): Promise<Finding[]> {
  const report = (code: keyof typeof RESULT_RULES, what: string): Finding[] => [
    finding(code, id, `the test of ${id} (${test.name}) ${what}`, placeOf(test), { target: anchorTarget(id) }),
  ];
  // pytest leaves no trace of a test that was deselected, or replaced by a later one of its name.
  const definitions = test.file.path.endsWith(".py") ? (await test.file.outline()).definitions : [];
  if (definitions.filter(({ name }) => name === test.name).length > 1) {
    return report("test_not_run", "is defined twice");
  }
  const members = definitions.filter(({ name }) => name.startsWith(`${test.name}.test`))
    .map(({ name }) => name.slice(test.name.length + 1));
  const found = runs.map((cases) => casesOf(test, cases, files)).filter((cases) => cases.length > 0);
  const isClear = (cases: readonly TestCase[]): boolean => new Set(cases.map(homeOf)).size === 1;
  const failed = found.filter(isClear).flat().find(({ result }) => result === "failed");
  if (failed) return report("test_failed", `failed (${clipped(failed.name, 100)})`);
  const doubts = found.map((cases) => doubtIn(cases, members));
  return doubts.includes(null) ? [] : report("test_not_run", doubts[0] ?? "is not among the results");
}

/** `files` are all the tree's. */
export async function resultFindings(
  anchors: Iterable<Anchor>,
  runs: readonly (readonly TestCase[])[],
  files: readonly string[],
): Promise<Finding[]> {
  const findings = [];
  for (const { id, tests } of anchors) {
    for (const test of tests.filter(({ status }) => status === "ordinary")) {
      findings.push(...await judged(id, test, runs, files));
    }
  }
  return findings;
}
