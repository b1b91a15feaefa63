// JUnit XML: a suite for each check that ran, and a case for each finding.

import { CHECKS } from "../findings/codes.ts";
import type { Finding } from "../findings/finding.ts";
import type { CheckResult } from "../project/run_checks.ts";
import { shortId } from "../text/wording.ts";
import { inert } from "./inert.ts";
import { fullText, summaryOf, whereOf } from "./summary.ts";

const xml = (text: string): string =>
  inert(text.toWellFormed()).replace(/[\ufffe\uffff]/g, "\ufffd").replace(
    /[<>&"'\n\t]/g,
    (char) => `&#${char.charCodeAt(0)};`,
  );

/** Each finding with a name of its own, as XML. GitLab keeps only the first of the cases that share one. */
function named(findings: readonly Finding[]): [Finding, string][] {
  const seen = new Map<string, number>();
  return findings.map((found) => {
    const about = xml(found.commit ? `${found.subject} ${shortId(found.commit)}` : found.subject);
    const key = `${found.code} ${about}`;
    const occurrence = (seen.get(key) ?? 0) + 1;
    seen.set(key, occurrence);
    // The number stands by the code, where no subject can imitate it.
    return [found, occurrence === 1 ? key : `${found.code}#${occurrence} ${about}`];
  });
}

function testCase(found: Finding, name: string, fails: boolean): string {
  const file = found.file === null ? "" : ` file="${xml(found.file)}"`;
  const body = xml(`${whereOf(found)}: ${fullText(found)}`);
  const outcome = fails
    ? `<failure type="${found.code}" message="${xml(found.sentence)}">${body}</failure>`
    : `<system-out>warning: ${body}</system-out>`;
  return `<testcase classname="countersign.${found.check}" name="${name}"${file}>${outcome}</testcase>`;
}

export function renderJUnit(result: CheckResult): string {
  const fails = ({ level }: Finding): boolean => result.strict || level === "error";
  const suites = CHECKS.flatMap((check) => {
    const findings = result.findings.filter((found) => found.check === check);
    if (findings.length === 0 && !result.ran.includes(check)) return [];
    const cases = named(findings).map(([found, name]) => testCase(found, name, fails(found)));
    if (cases.length === 0) cases.push(`<testcase classname="countersign.${check}" name="no findings"/>`);
    return [{ check, cases, failures: findings.filter(fails).length }];
  });
  const tests = suites.reduce((total, { cases }) => total + cases.length, 0);
  return [
    `<?xml version="1.0" encoding="UTF-8"?>`,
    `<testsuites name="countersign" tests="${tests}" failures="${result.findings.filter(fails).length}" errors="0">`,
    ...suites.flatMap(({ check, cases, failures }) => [
      `  <testsuite name="${check}" tests="${cases.length}" failures="${failures}" errors="0">`,
      ...cases.map((line) => `    ${line}`),
      `    <system-out>${xml(summaryOf(result))}</system-out>`,
      "  </testsuite>",
    ]),
    "</testsuites>\n",
  ].join("\n");
}
