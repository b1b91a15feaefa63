// The one answer in what a reviewer said. Any doubt about which it is makes it no answer.

import type { Fault } from "../text/encoding.ts";
import { parseJson } from "../text/json.ts";
import { MATERIAL_NOTICE } from "../text/material.ts";
import { isMap } from "../text/yaml.ts";

/** Where the object that opens at `start` closes; the text's end if it never does. */
function endOfObject(text: string, start: number): number {
  for (let [at, depth, quoted] = [start, 0, false]; at < text.length; at++) {
    const char = text[at];
    if (quoted && char === "\\") at++;
    else if (char === '"') quoted = !quoted;
    else if (!quoted && char === "{") depth++;
    else if (!quoted && char === "}" && --depth === 0) return at + 1;
  }
  return text.length;
}

/** Repository text in a brief can hold something that looks like an approval, so an echo of the brief is no answer. */
function isEcho(said: string, brief: string): boolean {
  if (said.includes(MATERIAL_NOTICE)) return true;
  if ("value" in parseJson(said.trim().replace(/^```\w*\n|\n```$/g, ""))) return false;
  const written = new Set(brief.split("\n").map((line) => line.trim()));
  return said.split("\n").every((line) => written.has(line.trim()));
}

/** The JSON object that has `key`, with any prose or code fence around it. */
export function answerIn(output: string, key: string, brief: string): { readonly value: unknown } | Fault {
  if (output.trim() === "") return { fault: "the answer is empty" };
  const said = output.replaceAll(brief.trim(), "");
  if (isEcho(said, brief)) return { fault: "the answer only repeats the brief" };
  const answers = new Map<string, unknown>();
  const opening = /\{\s{0,200}"/g;
  for (let match; (match = opening.exec(said));) {
    opening.lastIndex = endOfObject(said, match.index);
    const source = said.slice(match.index, opening.lastIndex);
    if (!source.includes(`"${key}"`)) continue;
    const json = parseJson(source);
    if ("fault" in json) return { fault: `the answer is not valid JSON: ${json.fault}` };
    if (!isMap(json.value) || !(key in json.value)) return { fault: `"${key}" is not at the top of the answer` };
    answers.set(JSON.stringify(json.value), json.value);
  }
  if (answers.size > 1) return { fault: "there are two conflicting answers" };
  return answers.size === 1
    ? { value: [...answers.values()][0] }
    : { fault: `the answer has no JSON object with "${key}"` };
}
