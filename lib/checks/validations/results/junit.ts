// The test cases of a JUnit XML file.

import { parseXml, XmlElement } from "@rgrove/parse-xml";
import { Refusal } from "../../../runtime/refusal.ts";
import { decodeText } from "../../../text/encoding.ts";
import type { NamedFile } from "../../check.ts";

export interface TestCase {
  readonly name: string;
  readonly classname: string;
  readonly file: string;
  /** Outermost first. */
  readonly suites: readonly string[];
  readonly result: "passed" | "skipped" | "failed" | "unknown";
}

const elementsIn = ({ children }: XmlElement): XmlElement[] => children.filter((child) => child instanceof XmlElement);

function resultOf(element: XmlElement): TestCase["result"] {
  const marks = elementsIn(element).map(({ name }) => name);
  if (marks.includes("failure") || marks.includes("error")) return "failed";
  const isOff = /^(?:notrun|skipped|disabled)$/.test(element.attributes.status ?? "");
  return marks.includes("skipped") || isOff ? "skipped" : "passed";
}

function casesIn(element: XmlElement, suites: readonly string[], inherited: string): TestCase[] {
  const { name = "", classname = "", file = inherited } = element.attributes;
  if (element.name === "testcase") return [{ name, classname, file, suites, result: resultOf(element) }];
  const within = element.name === "testsuite" ? [...suites, name] : suites;
  return elementsIn(element).flatMap((child) => casesIn(child, within, file));
}

/** Node writes a test that has subtests as a suite, and shows its own failure only in a closing count. */
function withHiddenFailures(cases: TestCase[], text: string): TestCase[] {
  const counted = Number(/<!-- fail (\d+) -->/.exec(text)?.[1] ?? 0);
  const failed = cases.filter(({ result }) => result === "failed");
  const parents = new Set(failed.flatMap(({ suites }) => suites.map((_, depth) => String(suites.slice(0, depth + 1)))));
  if (counted <= failed.length + parents.size) return cases;
  return cases.map((one) => one.suites.length > 0 && one.result === "passed" ? { ...one, result: "unknown" } : one);
}

export function junitCases({ name, bytes }: NamedFile): TestCase[] {
  const text = decodeText(bytes);
  if (typeof text !== "string") throw new Refusal(`cannot read ${name}: ${text.fault}`);
  try {
    // Runners copy a test's output, colours and all, and XML allows no control characters.
    const { root } = parseXml(text.replace(/[^\P{Cc}\t\n]|&#(?:x1b|27);/giu, "").trimStart());
    if (root?.name !== "testsuites" && root?.name !== "testsuite") throw new Error(`it holds <${root?.name}>`);
    return withHiddenFailures(casesIn(root, [], ""), text);
  } catch (error) {
    const [cause] = (error instanceof Error ? error.message : String(error)).split("\n");
    throw new Refusal(`${name} is not JUnit XML: ${cause}`);
  }
}
