// The test cases of a JUnit XML file. It is read in pieces, since its tree would take ten times its size.

import { SaxesParser } from "saxes";
import { LIMITS } from "../../../runtime/limits.ts";
import { Refusal } from "../../../runtime/refusal.ts";
import { utf16Of } from "../../../text/encoding.ts";
import type { NamedFile } from "../../check.ts";

export interface TestCase {
  readonly name: string;
  readonly classname: string;
  readonly file: string;
  /** Outermost first. */
  readonly suites: readonly string[];
  readonly result: "passed" | "skipped" | "failed";
}

const PIECE_BYTES = 64 * 1024;
const CDATA = "<![CDATA[";
/** Runners copy a test's output, colours and all, and XML allows no control characters. */
const CONTROL = /[^\P{Cc}\t\n\r]|&#(?:x1b|27);/giu;

function* piecesOf({ name, bytes }: NamedFile): Generator<string> {
  const wide = utf16Of(bytes);
  const decoder = new TextDecoder(wide ?? "utf-8", { fatal: true });
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
    let text: string;
    try {
      text = decoder.decode(bytes.subarray(at, at + PIECE_BYTES), { stream: at + PIECE_BYTES < bytes.length });
    } catch {
      throw new Refusal(`cannot read ${name}: not valid ${wide ? "UTF-16" : "UTF-8"}; save it as UTF-8`);
    }
    yield (at === 0 ? text.trimStart() : text).replace(CONTROL, "");
  }
}

/** A section holds a test's output, which the parser would gather at many times its size. */
function* withoutCdata(pieces: Iterable<string>): Generator<string> {
  let [rest, isInside] = ["", false];
  for (const piece of pieces) {
    rest += piece;
    while (true) {
      const edge = isInside ? "]]>" : CDATA;
      const at = rest.indexOf(edge);
      if (!isInside) yield rest.slice(0, at < 0 ? -CDATA.length : at);
      rest = rest.slice(at < 0 ? -CDATA.length : at + edge.length);
      if (at < 0) break;
      isInside = !isInside;
    }
  }
  if (!isInside) yield rest;
}

/**
 * Hands over each case, and says whether the file counts a failure that no case shows. Node writes a test that has
 * subtests as a suite, and shows its own failure only in a closing count.
 */
export function readCases(results: NamedFile, take: (one: TestCase) => void): { hidesFailure: boolean } {
  const refusal = (cause: string): Refusal => new Refusal(`${results.name} is not JUnit XML: ${cause}`);
  const parser = new SaxesParser();
  const open: TestCase[] = [];
  const failedSuites = new Set<readonly string[]>();
  let unshown = 0;

  parser.on("error", ({ message }) => {
    if (!message.includes("malformed character entity")) throw refusal(message);
  });
  parser.on("comment", (text) => unshown += Number(/^ fail (\d+) $/.exec(text)?.[1] ?? 0));
  parser.on("opentag", ({ name: tag, attributes }) => {
    const parent = open.at(-1);
    if (!parent && tag !== "testsuites" && tag !== "testsuite") throw refusal(`it holds <${tag}>`);
    if (open.length > LIMITS.nesting) throw refusal(`it is nested more than ${LIMITS.nesting} deep`);
    const { name = "", classname = "", file = parent?.file ?? "", status = "" } = attributes;
    const suites = parent?.suites ?? [];
    const result = /^(?:notrun|skipped|disabled)$/.test(status) ? "skipped" : "passed";
    if (parent && parent.result !== "failed" && /^(?:failure|error|skipped)$/.test(tag)) {
      open[open.length - 1] = { ...parent, result: tag === "skipped" ? "skipped" : "failed" };
    }
    open.push({ name, classname, file, suites: tag === "testsuite" ? [...suites, name] : suites, result });
  });
  parser.on("closetag", ({ name: tag }) => {
    const one = open.pop();
    if (!one || tag !== "testcase") return;
    take(one);
    if (one.result !== "failed") return;
    unshown--;
    for (const { suites } of open) if (suites.length > 0) failedSuites.add(suites);
  });

  for (const piece of withoutCdata(piecesOf(results))) parser.write(piece);
  parser.close();
  return { hidesFailure: unshown > failedSuites.size };
}
