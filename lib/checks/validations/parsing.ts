// Parsing a source file, as work that either core can do. The parsers load only when the cache cannot answer.

import { onEitherCore } from "../../runtime/second_core.ts";
import type { Language } from "../../source/language.ts";
import { languageWithGrammar } from "../../source/languages.ts";
import type { MarkedCode, Outline } from "../../source/outline.ts";
import type { Comparison, Structure, Tests } from "../../source/structure.ts";

interface Parsed {
  readonly text: string;
  readonly grammar: string;
}

export const ruleFormats = () => import("../../specs/rule_formats.ts");
const structureReader = () => import("../../source/structure/read.ts");

/** Of source, in a millisecond. */
const CHARACTERS = 800;

export async function outlineTask(
  { text, grammar, notations }: Parsed & { notations: readonly string[] },
): Promise<Outline> {
  const formats = notations.length > 0 ? (await ruleFormats()).RULE_FORMATS : [];
  const named = notations.flatMap((name) => formats.find(({ notation }) => notation?.name === name)?.notation ?? []);
  return (await import("../../source/syntax/outline.ts")).syntaxOutline(text, languageWithGrammar(grammar), named);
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
