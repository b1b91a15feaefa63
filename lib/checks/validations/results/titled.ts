// Most runners name a test by its title and those of its groups. They share little of where they put them.

import { memoized, once } from "../../../runtime/memoized.ts";
import { languageOf } from "../../../source/languages.ts";
import { extensionOf, nameOf, parentOf } from "../../../text/paths.ts";
import { clipped, listed } from "../../../text/wording.ts";
import type { Evidence } from "../anchor.ts";
import type { SourceFile } from "../sources.ts";
import type { TestCase } from "./junit.ts";
import type { Places } from "./places.ts";
import { ANYWHERE, patternOf, type Sought, wholeWordsIn } from "./sought.ts";

const PLACEHOLDER = /\$\{[^}]*\}|\$\w[\w.]*|%[sdifjoOp#]/;
const MODULES = String.raw`(?:\w+::)*`;
/** RSpec puts nothing between a class and `#method`. */
const BETWEEN = String.raw`(?: > | › | |::|\.|/|(?=[#.]|::))`;
/** A case of a parametrised test, or a step or subtest of it. */
const CASE = String.raw`(?:\[.*\]|\(.*|/.+| > .+|::case_.+| with data set .+|#\d\d+(?:/.+)?)?`;
const SPELLED =
  /\b[xf]?(?:it|test|specify|example|scenario|describe|context|suite|step|Run)(?:\.\w+)*[( ]\s*(?:(["'`])(.*?)\1|([A-Z][\w:]*))/g;

const literalsOf = (title: string): string[] => title.split(PLACEHOLDER);
const isUnknown = (title: string): boolean => title !== "" && literalsOf(title).join("") === "";
const repeatsName = ({ classname, name }: TestCase): boolean => classname.trim() === name.trim();

/** Where a case says that it is. Cases that differ in this are not of one test. */
function homeOf(one: TestCase): string {
  const isOwnName = repeatsName(one) || one.name.startsWith(`${one.classname} `);
  return [one.file, one.suites[0], isOwnName ? "" : one.classname].filter(Boolean).join(" ");
}

function homesDoubt(cases: readonly TestCase[]): string | null {
  const homes = new Set<string>();
  for (const one of cases) homes.add(homeOf(one));
  if (homes.size <= 1) return null;
  return `could be any of the tests of that name in ${listed([...homes].map((home) => clipped(home, 100)))}`;
}

/** For each test of a file. */
export function titledTests({ path, text }: SourceFile, places: Places): (test: Evidence) => Sought {
  const extension = extensionOf(path);
  const stem = nameOf(path).replace(/\.\w+$/, "");
  const rustModule = stem === "mod" ? nameOf(parentOf(path)) : stem;
  const spelled = once(() => new Set([...text.matchAll(SPELLED)].map((match) => match[2] ?? match[3])));
  const packages = once(() => {
    const declared = [...text.matchAll(/^[ \t]*(?:package|namespace)\s+([\w.\\]+)/gm)]
      .map((match) => `${match[1]?.replaceAll("\\", ".")}.`);
    return [declared.join(""), ...declared];
  });

  const isFile = (name: string): boolean =>
    extension !== "go" && !name.includes(" ") &&
    (extensionOf(name) === extension || (/[/\\]/.test(name) && languageOf(name) !== undefined));
  const filesOf = ({ file, classname, suites }: TestCase): string[] =>
    file === "" ? [classname, ...suites].filter(isFile) : [file];
  const namesThisFile = (one: TestCase): boolean => filesOf(one).some((file) => places.fileOf(file) === path);

  /** Where a case names no file, its module or package must be the test's. */
  function isInModule(one: TestCase, groups: readonly string[]): boolean {
    const { name, classname } = one;
    switch (extension) {
      case "py": {
        const parts = classname.split(".");
        return places.fileOf(`${parts.slice(0, parts.length - groups.length).join("/")}.py`) === path;
      }
      case "go":
        return places.goFolderOf(one) === parentOf(path);
      case "rs": {
        const modules = name.replace(/::case_[^:]*$/, "").split("::").slice(0, -1 - groups.length);
        // The first file of a crate is no module. A test crate is named for it.
        if (modules.length > 0) return modules.at(-1) === rustModule;
        return rustModule === "lib" || rustModule === "main" || classname.endsWith(`::${rustModule}`);
      }
      case "cs":
      case "kt":
      case "php":
      case "scala":
        return groups.length === 0 || !classname.includes(".") ||
          packages().some((prefix) =>
            classname.startsWith(prefix) && groups.includes(classname.slice(prefix.length).replace(/[.$+].*/s, ""))
          );
      default:
        return true;
    }
  }

  /** A placeholder also fits what another test or group of the file has spelled out. */
  function isSiblings(title: string, filled: string): boolean {
    if (filled.replaceAll("_", " ") === title.replaceAll("_", " ")) return false;
    const ends = isUnknown(title) ? [...filled.matchAll(/[ /#]/g)].map(({ index }) => index) : [];
    return [...ends, filled.length].map((end) => filled.slice(0, end))
      .some((start) => spelled().has(start) || (extension === "go" && spelled().has(start.replaceAll("_", " "))));
  }

  function namedBy(groups: readonly string[], title: string | null): (one: TestCase) => boolean {
    const patterns = groups.map((group) => patternOf(literalsOf(group)));
    const inGroups = once(() => patterns.map((group) => new RegExp(String.raw`(?<!\w)${group}(?!\w)`, "su")));
    const own = title === null ? ".*" : `(${patternOf(literalsOf(title))})${CASE}`;
    const namedFrom = memoized((first: number) => {
      const leads = patterns.slice(first).map((group) => `(${MODULES}${group})${BETWEEN}`).join("");
      return new RegExp(String.raw`^\s*${leads || MODULES}(${own})$`, "su");
    });

    return (one) => {
      // Node nests a suite for each group or parent test, where others put them in the name.
      const name = [...one.classname === "test" ? one.suites.slice(groups.length) : [], one.name].join(" > ");
      // Jest names the suite after the first group of the file, whichever group the case is in.
      const around = repeatsName(one) ? [] : [one.classname, ...one.suites].filter((outer) => !isFile(outer));
      for (let first = 0; first <= groups.length; first++) {
        const filled = namedFrom(first).exec(name)?.slice(1);
        // The title is captured twice: with what a case adds to it, and without.
        const written = [...groups.slice(first), ...title === null ? [] : [title, title]];
        if (filled && !written.some((part, index) => isSiblings(part, filled[index] ?? part))) return true;
        const isHidden = isUnknown(groups[first] ?? "") && one.classname !== "test";
        if (isHidden || !around.some((outer) => inGroups()[first]?.test(outer))) break;
      }
      return false;
    };
  }

  const ownPlaces = extension === "go" ? [`${parentOf(path)}/`] : extension === "py" ? [path] : [path, ANYWHERE];
  return ({ runnerName }) => {
    // A whole file stands for every case in it.
    if (!runnerName) return { places: [path], spellings: [[]], fits: namesThisFile, doubtIn: homesDoubt };
    const { titles, isGroup } = runnerName;
    const groups = isGroup ? titles : titles.slice(0, -1);
    const isNamed = namedBy(groups, isGroup ? null : titles.at(-1) ?? "");
    // Such a test could be any other file's.
    const needsFile = extension !== "go" && isUnknown(titles[0] ?? "");
    const modules = extension === "rs" && rustModule !== "lib" && rustModule !== "main" ? [rustModule] : [];
    return {
      places: needsFile ? [path] : ownPlaces,
      spellings: [[...titles, ...modules].flatMap((title) => wholeWordsIn(literalsOf(title)))],
      fits: (one) =>
        (filesOf(one).length > 0 ? namesThisFile(one) : !needsFile && isInModule(one, groups)) && isNamed(one),
      doubtIn: homesDoubt,
      homeOf: (one) => filesOf(one).length === 0 && ownPlaces.includes(ANYWHERE) ? homeOf(one) : "",
    };
  };
}
