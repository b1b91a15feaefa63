// Which language a file is read in, where the config says so.

import { pathspecMatcher } from "../git/pathspec.ts";
import { gitPathOf } from "../text/git_path.ts";
import type { Language } from "./language.ts";
import { languageOf, LANGUAGES } from "./languages.ts";

export type LanguageChoice = (path: string) => Language | undefined;

const nameOfLanguage = ({ grammar }: Language): string => grammar.replace(/[-_]/g, "");

export const LANGUAGE_NAMES: readonly string[] = LANGUAGES.map(nameOfLanguage);

/** By its name, or by one of its extensions. */
export function languageCalled(written: string): Language | undefined {
  const name = written.toLowerCase().replace("++", "pp").replace("#", "sharp").replace("-", "");
  return LANGUAGES.find((language) => nameOfLanguage(language) === name) ?? languageOf(`.${name}`);
}

/** The first pattern that fits a path decides. */
export function languageChoice(byPattern: Readonly<Record<string, string>> = {}): LanguageChoice {
  const choices = Object.entries(byPattern)
    .map(([pattern, name]) => ({ fits: pathspecMatcher([pattern]), language: languageCalled(name) }));
  return (path) => choices.find(({ fits }) => fits(gitPathOf(path)))?.language ?? languageOf(path);
}
