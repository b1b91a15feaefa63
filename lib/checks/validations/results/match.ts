// Which reported cases are a marked test's. Runners share JUnit's elements, and little of what they put in them.

import { languageOf } from "../../../source/languages.ts";
import { extensionOf, nameOf, parentOf } from "../../../text/paths.ts";
import type { Evidence } from "../anchor.ts";
import type { TestCase } from "./junit.ts";

const PLACEHOLDER = /\$\{[^}]*\}|\$\w[\w.]*|%[sdifjoOp#]/;
const BETWEEN = String.raw`(?: > | › | |::|\.|/)`;
/** A case of a parametrised test, or a step or subtest of it. */
const CASE = String.raw`(?:\[.*\]|\(.*|/.+| > .+|::case_.+)?`;

/** Go writes a subtest's spaces as underscores. */
function patternOf(title: string): string {
  const literals = title.split(PLACEHOLDER).slice(0, 6).map((text) =>
    text.replace(/[^\w ]/gu, (char) => `\\u{${char.codePointAt(0)?.toString(16)}}`)
  );
  return literals.join(".*").replaceAll(" ", "[ _]");
}

function filesOf({ file, classname, suites }: TestCase, extension: string): string[] {
  const named = [file, classname, ...suites].map((name) => name.replaceAll("\\", "/").replace(/^(?:\.\.?\/)+/, ""));
  const isFile = (name: string): boolean =>
    !name.includes(" ") && (extensionOf(name) === extension || (name.includes("/") && languageOf(name) !== undefined));
  return file === "" ? named.filter(isFile) : named.slice(0, 1);
}

/** A runner may have started above the root, or below it. Then the name must not fit another of the files as well. */
function isSamePath(reported: string, path: string, files: readonly string[]): boolean {
  if (`/${reported}`.endsWith(`/${path}`)) return true;
  const fits = (file: string): boolean => `/${file}`.endsWith(`/${reported}`);
  return fits(path) && files.filter(fits).length <= 1;
}

/** Where a case names no file, its module or package must be the test's. */
function isInModule(
  path: string,
  groups: readonly string[],
  { name, classname }: TestCase,
  files: readonly string[],
): boolean {
  const module = path.replace(/\.\w+$/, "");
  switch (extensionOf(path)) {
    case "py": {
      const parts = classname.split(".");
      return isSamePath(`${parts.slice(0, parts.length - groups.length).join("/")}.py`, path, files);
    }
    case "go":
      return parentOf(path) === "" || nameOf(classname) === nameOf(parentOf(path));
    case "rs": {
      const own = nameOf(module) === "mod" ? nameOf(parentOf(path)) : nameOf(module);
      const modules = name.replace(/::case_[^:]*$/, "").split("::").slice(0, -1 - groups.length);
      // The first file of a crate is no module. A test crate is named for it.
      if (modules.length === 0) return own === "lib" || own === "main" || classname.endsWith(`::${own}`);
      return modules.at(-1) === own;
    }
    default:
      return true;
  }
}

export function casesOf(
  { file: { path, text }, titles = [] }: Evidence,
  cases: readonly TestCase[],
  files: readonly string[],
): TestCase[] {
  const extension = extensionOf(path);
  const namesItsFile = (one: TestCase): boolean =>
    filesOf(one, extension).some((file) => isSamePath(file, path, files));
  const title = titles.at(-1);
  // A whole file stands for every case in it.
  if (title === undefined) return cases.filter(namesItsFile);

  const isTemplate = PLACEHOLDER.test(title) && title.replace(PLACEHOLDER, "") !== "";
  const groups = titles.slice(0, -1);
  const leads = groups.map((group) => `(?:${patternOf(group)}${BETWEEN})?`).join("");
  const named = new RegExp(String.raw`^\s*(?:\w+::)*${leads}(${patternOf(title)})${CASE}$`, "su");
  const inGroups = groups.map((group) => new RegExp(String.raw`(?<!\w)${patternOf(group)}(?!\w)`, "su"));
  return cases.filter((one) => {
    // Node nests a suite for each group or parent test, where others put them in the name.
    const inner = one.classname === "test" ? one.suites.slice(groups.length) : [];
    const filled = named.exec([...inner, one.name].join(" > "))?.[1];
    if (filled === undefined) return false;
    // A title with a placeholder may also fit one that a sibling has spelled out.
    if (isTemplate && [...`"'\``].some((quote) => text.includes(`(${quote}${filled}${quote}`))) return false;
    if (!inGroups.every((group) => [one.name, one.classname, ...one.suites].some((name) => group.test(name)))) {
      return false;
    }
    return filesOf(one, extension).length > 0 ? namesItsFile(one) : isInModule(path, groups, one, files);
  });
}

/** Where a case says that it is. Cases that differ in this are not of one test. */
export function homeOf(one: TestCase): string {
  const isOwnName = one.classname.trim() === one.name.trim() || one.name.startsWith(`${one.classname} `);
  return [one.file, one.suites[0], isOwnName ? "" : one.classname].filter(Boolean).join(" ");
}
