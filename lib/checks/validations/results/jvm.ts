// Gradle and Maven name a test by its package, its classes and its method, or by their display names.

import { grouped } from "../../../runtime/grouped.ts";
import { memoized } from "../../../runtime/memoized.ts";
import { nameOf } from "../../../text/paths.ts";
import { clipped, listed } from "../../../text/wording.ts";
import type { Evidence } from "../anchor.ts";
import type { SourceFile } from "../sources.ts";
import type { TestCase } from "./junit.ts";
import { firstCaseOf, literalsOf, type Member, memberOf, ownersAmong } from "./jvm_names.ts";
import type { Places } from "./places.ts";
import { type Sought, wholeWordsIn, wordsIn } from "./sought.ts";

const moduleOf = (path: string): string => `/${path}`.replace(/(?<=\/)src\/.*/, "");
const classOf = ({ definition, name }: Member): string => definition.name.slice(0, -name.length - 1);

/** Where modules share a class's full name, only the folder of the results tells whose they are. */
function isOfModule(report: string, path: string, twins: readonly string[]): boolean {
  const holds = (file: string): boolean => `/${report.replaceAll("\\", "/")}`.includes(moduleOf(file));
  return twins.length === 0 ||
    (holds(path) && !twins.some((twin) => holds(twin) && moduleOf(twin).length >= moduleOf(path).length));
}

/** Gradle leaves the method out of `[1] a`. All that share such names ran if each has its first case. */
function sharedDoubt(own: Member, cases: readonly TestCase[], sharing: ReadonlySet<Member>): string | null {
  const others = [...sharing].filter((other) => other !== own);
  if (others.length === 0) return null;
  const first = others.every(({ template }) => template === own.template) ? firstCaseOf(own.template ?? "") : null;
  const allRan = first && cases.filter(({ name }) => first.test(name)).length === sharing.size;
  if (allRan && cases.every(({ result }) => result === "passed")) return null;
  return `cannot be told from ${listed(others.map(({ name }) => clipped(name, 100)))}, whose cases are named alike`;
}

/** For a method, or for a class and then each of its tests. Null for what is neither, such as a test of Kotest. */
export async function jvmTests(file: SourceFile, places: Places): Promise<(test: Evidence) => Sought[] | null> {
  const { path, text } = file;
  const prefix = /^[ \t]*package\s+([\p{L}\p{N}_.`]+)/mu.exec(text)?.[1]?.replaceAll("`", "").concat(".") ?? "";
  const twins = places.endingIn(prefix.replaceAll(".", "/") + nameOf(path))
    .filter((other) => other !== path && (prefix !== "" || /\/(?:java|kotlin)\/[^/]+$/.test(other)));
  const members = (await file.outline()).definitions.map((definition) => memberOf(definition, text));
  const byName = grouped(members, ({ definition }) => [definition.name]);
  const byClass = grouped(members, (member) => [classOf(member)]);
  const ownersIn = memoized((type: string) => ownersAmong(byClass.get(type) ?? []));

  const classNamed = memoized((type: string) => {
    const parts = type.split(".");
    const [outer, full] = [prefix + parts[0], prefix + parts.join("$")];
    const shown = parts.map((part, last) => byName.get(parts.slice(0, last + 1).join("."))?.[0]?.shown ?? part);
    // Surefire 3 may write display names for the class, and its real name only for the suite.
    const holds = ({ classname, suites }: TestCase): boolean =>
      classname === full ||
      ([outer, full].includes(suites.at(-1) ?? "") && [shown.at(-1), shown.join(" ")].includes(classname));
    return { places: [outer], full, holds };
  });

  function ofMethod(own: Member): Sought {
    const { places, holds } = classNamed(classOf(own));
    const ownersOf = ownersIn(classOf(own));
    const { name, shown = name, template = name } = own;
    return {
      places,
      spellings: [wordsIn(name), wordsIn(shown), wholeWordsIn(literalsOf(template))],
      fits: (one, report) => holds(one) && ownersOf(one.name).includes(own) && isOfModule(report, path, twins),
      doubtIn: (cases) => sharedDoubt(own, cases, new Set(cases.flatMap(({ name }) => ownersOf(name)))),
    };
  }

  function ofClass(type: string): Sought {
    const { places, full, holds } = classNamed(type);
    return {
      places,
      spellings: [[]],
      fits: (one, report) => (holds(one) || one.classname.startsWith(`${full}$`)) && isOfModule(report, path, twins),
      doubtIn: () => null,
    };
  }

  const testsIn = (type: string): Member[] =>
    (byClass.get(type) ?? []).flatMap((member) =>
      byClass.has(member.definition.name) ? testsIn(member.definition.name) : member.isTest ? [member] : []
    );

  return ({ name, from, to, runnerName }) => {
    const own = byName.get(name)?.find(({ definition }) => definition.to > from && definition.from < to);
    if (!own || !runnerName) return null;
    const isClass = runnerName.isGroup || byClass.has(name) || classOf(own) === "";
    return isClass ? [ofClass(name), ...testsIn(name).map(ofMethod)] : [ofMethod(own)];
  };
}
