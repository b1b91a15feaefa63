// Which way of naming holds for a marked test.

import { grouped } from "../../../runtime/grouped.ts";
import { memoized } from "../../../runtime/memoized.ts";
import { extensionOf } from "../../../text/paths.ts";
import type { Evidence } from "../anchor.ts";
import type { SourceFile } from "../sources.ts";
import { googleTest } from "./googletest.ts";
import { jvmTests } from "./jvm.ts";
import type { Places } from "./places.ts";
import type { Sought } from "./sought.ts";
import { titledTests } from "./titled.ts";

async function soughtInFile(file: SourceFile, places: Places): Promise<(test: Evidence) => Sought[]> {
  const titled = titledTests(file, places);
  const grammar = file.language?.grammar;
  if (grammar === "cpp") return (test) => [googleTest(test, places) ?? titled(test)];
  if (grammar === "java" || grammar === "kotlin") {
    const jvm = await jvmTests(file, places);
    return (test) => jvm(test) ?? [titled(test)];
  }
  if (!["py", "php"].includes(extensionOf(file.path))) return (test) => [titled(test)];

  // These runners leave no trace of a test that was deselected, or replaced by a later one of its name.
  const { definitions } = await file.outline();
  const byName = grouped(definitions, ({ name }) => [name]);
  const byClass = grouped(definitions, ({ name }) => /^(.*)\.test[^.]*$/.exec(name)?.slice(1) ?? []);
  return (test) => {
    const members = byClass.get(test.name)?.map(({ name }) => name.slice(test.name.length + 1));
    const isReplaced = (byName.get(test.name)?.length ?? 0) > 1;
    return [{ ...titled(test), members, ...isReplaced && { doubtIn: () => "is defined twice" } }];
  };
}

/** Gives what must have passed for a marked test to have. */
export function soughtIn(places: Places): (test: Evidence) => Promise<Sought[]> {
  const inFile = memoized((file: SourceFile) => soughtInFile(file, places), ({ path }) => path);
  return async (test) => (await inFile(test.file))(test);
}
