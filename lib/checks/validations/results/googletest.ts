// GoogleTest names a test by the arguments of its macro, and adds the instance, the type or the parameter.

import { type Evidence, textOf } from "../anchor.ts";
import type { Places } from "./places.ts";
import { ANYWHERE, type Sought, wordsIn } from "./sought.ts";

const MACRO = /^[ \t]*(?:GTEST_)?(TYPED_)?TEST(_F|_P)?\s*\(\s*(\w+)\s*,\s*(\w+)\s*\)/m;

export function googleTest(test: Evidence, places: Places): Sought | null {
  const [, typed, kind, suite, name] = MACRO.exec(textOf(test)) ?? [];
  const isMacro = /TEST(?:_F|_P)?$/.test(test.runnerName?.titles.at(-1) ?? "");
  if (!isMacro || suite === undefined || name === undefined) return null;
  const instance = kind === "_P" ? String.raw`(?:\w+/)?` : "";
  // CTest puts the type last.
  const rest = typed ? String.raw`(?:/\w+\.${name}|\.${name}<.*)` : String.raw`\.${name}${kind === "_P" ? "/.+" : ""}`;
  const whole = new RegExp(`^${instance}${suite}${rest}$`, "s");
  return {
    places: [test.file.path, ANYWHERE],
    spellings: [wordsIn(`${suite} ${name}`)],
    fits: ({ name, classname, file }) =>
      whole.test(name === classname && name.includes(".") ? name : `${classname}.${name}`) &&
      (file === "" || places.fileOf(file) === test.file.path),
    doubtIn: () => null,
  };
}
