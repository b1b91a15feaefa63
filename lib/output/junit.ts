// JUnit XML: a suite for each check that ran, and a case for each finding.

import { CHECKS } from "../findings/codes.ts";
import type { Finding } from "../findings/finding.ts";
import type { CheckResult } from "../project/audit.ts";
import { shortId } from "../text/wording.ts";
import { inert } from "./inert.ts";
import { fullText, summaryOf, whereOf } from "./summary.ts";

const xml = (text: string): string =>
  inert(text.toWellFormed()).replace(/[\ufffe\uffff]/g, "\ufffd").replace(
    /[<>&"'\n\t]/g,
    (char) => `&#${char.charCodeAt(0)};`,
  );

function testCase(found: Finding, fails: boolean): string {
  const name = `${found.code} ${found.subject}${found.commit ? ` ${shortId(found.commit)}` : ""}`;
  const body = xml(`${whereOf(found)}: ${fullText(found)}`);
  const outcome = fails
    ? `<failure type="${found.code}" message="${xml(found.sentence)}">${body}</failure>`
    : `<system-out>warning: ${body}</system-out>`;
  return `<testcase classname="countersign.${found.check}" name="${xml(name)}">${outcome}</testcase>`;
}

export function renderJUnit(result: CheckResult): string {
  const fails = ({ level }: Finding): boolean => result.strict || level === "error";
  const suites = CHECKS.flatMap((check) => {
    const findings = result.findings.filter((found) => found.check === check);
    if (findings.length === 0 && !result.ran.includes(check)) return [];
    const cases = findings.map((found) => testCase(found, fails(found)));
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
