// Where in the tree a reported case is from.

import { grouped } from "../../../runtime/grouped.ts";
import { memoized } from "../../../runtime/memoized.ts";
import { extensionOf, nameOf } from "../../../text/paths.ts";
import type { Tree } from "../../../tree/tree.ts";
import { goFolders } from "./go.ts";
import type { TestCase } from "./junit.ts";
import { ANYWHERE, tailsOf } from "./sought.ts";

export interface Places {
  /** The files whose path is this, or ends in a slash and this. */
  endingIn(tail: string): readonly string[];
  /** The file of the tree that a runner calls so. */
  fileOf(reported: string): string | undefined;
  goFolderOf(one: TestCase): string | undefined;
  /** All that it might be in. */
  of(one: TestCase): string[];
}

/** Each case may have a `classname` of its own, so only the recent answers are kept. */
function recent<T>(make: (key: string) => T): (key: string) => T {
  let [known, asked] = [memoized(make), 0];
  return (key) => {
    if (++asked % 20_000 === 0) known = memoized(make);
    return known(key);
  };
}

export async function placesIn(tree: Tree): Promise<Places> {
  const names = await tree.names();
  const byName = grouped(await tree.files(), (path) => [nameOf(path)]);
  // Thousands of files may be called `index.test.js`, and `names.endingIn` goes through them all each time.
  const byTail = memoized((name: string) => grouped(byName.get(name) ?? [], tailsOf));
  const endingIn = (tail: string): string[] => byName.has(nameOf(tail)) ? byTail(nameOf(tail)).get(tail) ?? [] : [];
  const goFolderOf = await goFolders(tree);

  // A runner may have started below the root, and then the name must fit one file only. Or it started above.
  const fileOf = recent((reported): string | undefined => {
    const path = reported.replaceAll("\\", "/").replace(/^(?:\.\.?\/)+/, "");
    if (names.has(path)) return path;
    const below = endingIn(path);
    if (below.length > 0) return below.length === 1 ? below[0] : undefined;
    return tailsOf(path).find(names.has);
  });

  const placesOfClass = recent((classname): string[] => {
    if (classname === "" || classname.includes(" ")) return [];
    const parts = classname.split(".", 64);
    const modules = parts.flatMap((_, last) => fileOf(`${parts.slice(0, last + 1).join("/")}.py`) ?? []);
    return [classname.replace(/\$.*/s, ""), ...modules];
  });

  function of(one: TestCase): string[] {
    const { file, classname, suites } = one;
    const files = [file, classname, ...suites].flatMap((name) => extensionOf(name) === "" ? [] : fileOf(name) ?? []);
    const folder = goFolderOf(one);
    return [
      ...files.length > 0 ? files : [ANYWHERE],
      ...placesOfClass(classname),
      ...suites.slice(-1).flatMap(placesOfClass),
      ...folder === undefined ? [] : [`${folder}/`],
    ];
  }

  return { endingIn, fileOf, goFolderOf, of };
}
