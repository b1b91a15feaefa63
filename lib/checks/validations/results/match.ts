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

/** A runner may have started above the root, or below it. */
const isSamePath = (a: string, b: string): boolean => `/${a}`.endsWith(`/${b}`) || `/${b}`.endsWith(`/${a}`);

/** Where a case names no file, its module or package must be the test's. */
function isInModule(path: string, groups: readonly string[], { name, classname }: TestCase): boolean {
  const module = path.replace(/\.\w+$/, "");
  switch (extensionOf(path)) {
    case "py":
      return isSamePath([module, ...groups].join("/"), classname.replaceAll(".", "/"));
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

export function casesOf({ file: { path }, titles = [] }: Evidence, cases: readonly TestCase[]): TestCase[] {
  const extension = extensionOf(path);
  const title = titles.at(-1);
  // A whole file stands for every case in it.
  if (title === undefined) return cases.filter((one) => filesOf(one, extension).some((file) => isSamePath(file, path)));

  const groups = titles.slice(0, -1);
  const leads = groups.map((group) => `(?:${patternOf(group)}${BETWEEN})?`).join("");
  const named = new RegExp(String.raw`^\s*(?:\w+::)*${leads}${patternOf(title)}${CASE}$`, "su");
  const inGroups = groups.map((group) => new RegExp(String.raw`(?<!\w)${patternOf(group)}(?!\w)`, "su"));
  return cases.filter((one) => {
    // Node nests a suite for each group or parent test, where others put them in the name.
    const inner = one.classname === "test" ? one.suites.slice(groups.length) : [];
    if (!named.test([...inner, one.name].join(" > "))) return false;
    if (!inGroups.every((group) => [one.name, one.classname, ...one.suites].some((name) => group.test(name)))) {
      return false;
    }
    const files = filesOf(one, extension);
    return files.length > 0 ? files.some((file) => isSamePath(file, path)) : isInModule(path, groups, one);
  });
}

/** Where a case says that it is. Cases that differ in this are not of one test. */
export function homeOf(one: TestCase): string {
  const isOwnName = one.classname.trim() === one.name.trim() || one.name.startsWith(`${one.classname} `);
  return [one.file, one.suites[0], isOwnName ? "" : one.classname].filter(Boolean).join(" ");
}
