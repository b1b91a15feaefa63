// Parsing a file. Either core can parse source. The parsers load only when the cache cannot answer.

import { once } from "../../runtime/memoized.ts";
import { onEitherCore } from "../../runtime/second_core.ts";
import type { Language } from "../../source/language.ts";
import { languageWithGrammar } from "../../source/languages.ts";
import type { MarkedCode, Outline } from "../../source/outline.ts";
import type { Comparison, Structure, Tests } from "../../source/structure.ts";
import type { Chapter } from "../../specs/chapter.ts";
import type { SpecFormat } from "../../specs/prose.ts";
import type { RuleFormat } from "../../specs/rule_format.ts";

interface Parsed {
  readonly text: string;
  readonly grammar: string;
}

export const ruleFormats = once(() => import("../../specs/rule_formats.ts"));
const outlineReader = once(() => import("../../source/syntax/outline.ts"));
const structureReader = once(() => import("../../source/structure/read.ts"));

/** Of source, in a millisecond. */
const CHARACTERS = 800;

export async function outlineTask(
  { text, grammar, notations }: Parsed & { notations: readonly string[] },
): Promise<Outline> {
  const formats = notations.length > 0 ? (await ruleFormats()).RULE_FORMATS : [];
  const named = notations.flatMap((name) => formats.find(({ notation }) => notation?.name === name)?.notation ?? []);
  return (await outlineReader()).syntaxOutline(text, languageWithGrammar(grammar), named);
}

export async function structureTask(
  { text, grammar, compare, marks }: Parsed & { compare: Comparison; marks: readonly MarkedCode[] },
): Promise<Structure> {
  return (await structureReader()).syntaxStructure(text, languageWithGrammar(grammar), compare, marks);
}

export function parsedOutline(text: string, { grammar }: Language, notations: readonly string[]): Promise<Outline> {
  return onEitherCore("outline", outlineTask, { text, grammar, notations }, text.length / CHARACTERS);
}

export function parsedStructure(
  text: string,
  { grammar }: Language,
  compare: Comparison,
  marks: readonly MarkedCode[],
): Promise<Structure> {
  return onEitherCore("structure", structureTask, { text, grammar, compare, marks }, 2 * text.length / CHARACTERS);
}

export async function parsedTests(text: string, language: Language, compare: Comparison): Promise<Tests> {
  return (await structureReader()).syntaxTests(text, language, compare);
}

const sageReader = once(() => import("../../specs/sage_prose.ts"));
const markdownReaders = once(() =>
  Promise.all([import("../../specs/open_fence.ts"), import("../../specs/markdown.ts")])
);

export async function parsedChapter(
  text: string,
  path: string,
  format: SpecFormat,
  other?: RuleFormat,
): Promise<Chapter> {
  if (!other && format === "sage_prose") return (await sageReader()).sageChapter(text);
  const [{ withOpenFence }, { markdownChapter }] = await markdownReaders();
  return withOpenFence(text, other ? (text) => other.read(text, path) : markdownChapter);
}
