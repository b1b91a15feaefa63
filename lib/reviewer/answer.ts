// The one answer in what a reviewer said. Any doubt about which it is makes it no answer.

import { type Fault, withLf } from "../text/encoding.ts";
import { isMap } from "../text/is_map.ts";
import { parseJson } from "../text/json.ts";
import { MATERIAL_NOTICE } from "../text/material.ts";
import { statedObjects } from "./stated_json.ts";

/** An open sentence such as "I will not answer:". */
const DISOWNED =
  /(?:not|never|n['’]t|refuse to|unable to)\s+(?:\w+\s+)?(?:answer|say|give|print|return|output|reply|respond|approve)\b[^.!?]*$/i;

/** Repository text in a brief can hold something that looks like an approval, so an echo of the brief is no answer. */
function isEcho(said: string, brief: string): boolean {
  if (said.includes(MATERIAL_NOTICE)) return true;
  if ("value" in parseJson(said.trim().replace(/^```\w*\n|\n```$/g, ""))) return false;
  const written = new Set(brief.split("\n").map((line) => line.trim()));
  return said.split("\n").every((line) => written.has(line.trim()));
}

/** The JSON object that has `key`. It stands on lines of its own or in a fence, or ends the output. */
export function answerIn(output: string, key: string, brief: string): { readonly value: unknown } | Fault {
  if (output.trim() === "") return { fault: "the answer is empty" };
  const said = withLf(output).replaceAll(withLf(brief).trim(), "");
  if (isEcho(said, brief)) return { fault: "the answer only repeats the brief" };
  const answers = new Map<string, unknown>();
  let beside = said;
  for (const { source, introduced, endsText, lead } of statedObjects(said)) {
    if (!source.includes(`"${key}"`) || (introduced && !endsText) || DISOWNED.test(lead)) continue;
    const json = parseJson(source);
    if ("fault" in json) return { fault: `the answer is not valid JSON: ${json.fault}` };
    if (!isMap(json.value) || !(key in json.value)) return { fault: `"${key}" is not at the top of the answer` };
    answers.set(JSON.stringify(json.value), json.value);
    // The answers about further rules have edits of their own.
    if (Array.isArray(json.value.also)) beside = beside.replace(source, "");
  }
  const [first] = answers.values();
  // Findings that were only quoted are no answer, but an empty list beside them is no approval either.
  const hidesFindings = isMap(first) && String(first[key]) === "" &&
    new RegExp(`"${key}"\\s*:\\s*\\[\\s*[{"]`).test(beside);
  if (answers.size > 1 || hidesFindings) return { fault: "there are two conflicting answers" };
  return answers.size === 1
    ? { value: first }
    : { fault: `the answer has no JSON object with "${key}" on lines of its own` };
}
