// Whether anything still calls a site. A record names one file that did, and only when that no longer does are the
// others searched. Calls are known by name alone, so a call to a namesake counts too.

import { holds } from "../../../source/structure/plain_tree.ts";
import type { Comparison } from "../../../source/structure.ts";
import { isTestCode } from "../../../source/test_paths.ts";
import { parentOf } from "../../../text/paths.ts";
import { byText } from "../../../text/wording.ts";
import type { Inventory } from "../inventory.ts";
import type { Subject } from "./subjects.ts";

/** The function or class that a site is, or the function that it stands in. */
export async function functionOf({ file, parts: [first] }: Subject, compare: Comparison): Promise<string | null> {
  const { units } = await file.structure(compare);
  const unit = first?.evidence.status === "ordinary" &&
    units.find((unit) =>
      unit.kind === "function"
        ? unit.name === first.spot.name || holds(unit, first.spot)
        : unit.kind === "class" && unit.name === first.spot.name
    );
  return unit ? unit.name.split(".").at(-1) ?? null : null;
}

async function calls(path: string, name: string, compare: Comparison, inventory: Inventory): Promise<boolean> {
  const file = await inventory.sources(path);
  if ("fault" in file || !file.text.includes(name)) return false;
  return (await file.called(compare)).includes(name);
}

/** At least the files that hold a name, by git's search. A file in UTF-16 has NULs, and might. */
async function filesNaming(name: string, { tree, view }: Inventory): Promise<readonly string[]> {
  const [word = ""] = /\w+/.exec(name) ?? [];
  return (await tree.search(new RegExp(`${word}|\\x00`), view.unsearched)).toSorted(byText);
}

async function callerAmong(
  site: Subject,
  compare: Comparison,
  inventory: Inventory,
  likely: string,
  candidates: (name: string) => Promise<readonly string[]>,
): Promise<string | null> {
  const name = await functionOf(site, compare);
  if (name === null) return null;
  if (await calls(likely, name, compare, inventory)) return likely;
  const { path: own, language } = site.file;
  if (!language?.naming) return null;
  const others = (await candidates(name)).filter((path) =>
    !isTestCode(path) && inventory.view.languageOf(path)?.naming === language.naming
  );
  const isNear = (path: string): boolean => parentOf(path) === parentOf(own);
  for (const path of [...others.filter(isNear), ...others.filter((path) => !isNear(path))]) {
    if (await calls(path, name, compare, inventory)) return path;
  }
  return null;
}

/** For a new record: a file of the product that calls the site, or null. */
export const firstCallerOf = (site: Subject, compare: Comparison, inventory: Inventory): Promise<string | null> =>
  callerAmong(site, compare, inventory, site.file.path, (name) => filesNaming(name, inventory));

/** For a check: `recorded`, or else any other caller. It reads the files itself, so that the answer can be remembered. */
export const callerOf = (
  site: Subject,
  compare: Comparison,
  inventory: Inventory,
  recorded: string,
): Promise<string | null> => callerAmong(site, compare, inventory, recorded, () => inventory.tree.files());
