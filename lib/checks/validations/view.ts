// What the settings show of a tree: where the specification and the records are, and which files are left out.

import type { Config } from "../../config/config.ts";
import { pathspecMatcher } from "../../git/pathspec.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { LANGUAGE_NAMES, languageCalled, type LanguageChoice, languageChoice } from "../../source/language_choice.ts";
import type { RuleFormat, Whereabouts } from "../../specs/rule_format.ts";
import { gitPathOf } from "../../text/git_path.ts";
import { isUnder } from "../../text/paths.ts";
import type { Tree } from "../../tree/tree.ts";
import { holdsRecord } from "./records/directory.ts";
import { SAGE_SPECS } from "./records/sage.ts";
import { ruleFormats } from "./parsing.ts";

type Settings = Config["validations"];

export interface View {
  /** The first that holds a file names its anchors. `""` is the whole tree. */
  readonly roots: readonly string[];
  /** The roots that a config names, as against a default. */
  readonly configured: readonly string[];
  /** The configured roots that have no file. */
  readonly missing: readonly string[];
  readonly names: Settings["names"];
  readonly recordsDir: string;
  /** The directory that is not searched for markers. */
  readonly unsearched: string;
  isExcluded(path: string): boolean;
  readonly languageOf: LanguageChoice;
  /** The setting that it comes from, as JSON. */
  readonly languages: string;
  /** The configured languages that there is no grammar for. */
  readonly unknownLanguages: readonly string[];
  readonly markers: Settings["markers"];
  readonly readsAnchors: boolean;
  /** The other tools' formats that are on. */
  readonly formats: readonly (Whereabouts & { readonly format: RuleFormat })[];
}

async function defaultRoot(tree: Tree): Promise<string> {
  const entries = await tree.list(SAGE_SPECS);
  return "fault" in entries && entries.cause === "absent" ? "" : SAGE_SPECS;
}

function excluder(exclude: readonly string[]): View["isExcluded"] {
  if (exclude.length === 0) return () => false;
  const matches = pathspecMatcher(exclude);
  return (path) => matches(gitPathOf(path));
}

async function formatsNamed(names: readonly string[], tree: Tree, roots: readonly string[]): Promise<View["formats"]> {
  if (names.every((name) => name === "anchors")) return [];
  const chosen = (await ruleFormats()).RULE_FORMATS.filter(({ name }) => names.includes(name));
  return Promise.all(chosen.map(async (format) => ({ format, ...await format.layout(tree, roots) })));
}

export async function viewOf(tree: Tree, settings: Settings): Promise<View> {
  const { specs, names, dir, exclude, languages = {}, markers, formats = ["anchors"] } = settings;
  const files = specs.length > 0 ? await tree.files() : [];
  return {
    roots: specs.length > 0 ? specs : [await defaultRoot(tree)],
    configured: specs,
    missing: specs.filter((root) => !files.some((path) => isUnder(path, root))),
    names,
    recordsDir: dir,
    unsearched: dir,
    isExcluded: excluder(exclude),
    languageOf: languageChoice(languages),
    languages: JSON.stringify(languages),
    unknownLanguages: Object.values(languages).filter((name) => !languageCalled(name)),
    markers,
    readsAnchors: formats.includes("anchors"),
    formats: await formatsNamed(formats, tree, specs),
  };
}

export function requireFit({ missing: [root], unknownLanguages: [language] }: View): void {
  if (language !== undefined) {
    throw new Refusal(`validations.languages names '${language}'; the languages are ${LANGUAGE_NAMES.join(", ")}`);
  }
  if (root === undefined) return;
  throw new Refusal(`validations.specs names ${root}, and the project has no file there; correct the path`);
}

/** The tree's own view, widened by what the base's settings would show of it. Null when that adds nothing. */
export async function unhiddenView(tree: Tree, settings: Settings, baseSettings: Settings): Promise<View | null> {
  if (JSON.stringify(settings) === JSON.stringify(baseSettings)) return null;
  const own = await viewOf(tree, settings);
  const base = await viewOf(tree, baseSettings);
  const dropped = base.roots.filter((root) => !base.missing.includes(root) && !own.roots.includes(root));
  const recordsDir = await holdsRecord(tree, base.recordsDir) ? base.recordsDir : own.recordsDir;
  // Calling a folder of specifications the records' folder must not take it out of the search.
  const unsearched = await holdsRecord(tree, recordsDir) ? recordsDir : base.unsearched;
  const excludesMore = (await tree.files()).some((path) => own.isExcluded(path) && !base.isExcluded(path));
  const isOn = ({ format }: View["formats"][number]): boolean => own.formats.some((other) => other.format === format);
  const switchedOff = base.formats.filter((one) => !isOn(one));
  const readsAnchors = own.readsAnchors || base.readsAnchors;
  const readsLess = switchedOff.length > 0 || readsAnchors !== own.readsAnchors;
  if (dropped.length === 0 && unsearched === own.unsearched && !excludesMore && !readsLess) return null;
  return {
    ...own,
    roots: [...own.roots, ...dropped],
    configured: [...own.configured, ...dropped.filter((root) => base.configured.includes(root))],
    recordsDir,
    readsAnchors,
    formats: [...own.formats, ...switchedOff],
    unsearched,
    isExcluded: (path) => own.isExcluded(path) && base.isExcluded(path),
  };
}
