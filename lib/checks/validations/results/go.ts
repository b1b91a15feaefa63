// Go's runners name a test's package by its import path.

import { posix } from "node:path";
import { grouped } from "../../../runtime/grouped.ts";
import { memoized } from "../../../runtime/memoized.ts";
import { nameOf, parentOf } from "../../../text/paths.ts";
import { readText, type Tree } from "../../../tree/tree.ts";
import type { TestCase } from "./junit.ts";
import { tailsOf } from "./sought.ts";

async function modulesIn(tree: Tree): Promise<Map<string, string>> {
  const modules = new Map<string, string>();
  for (const path of (await tree.files()).filter((path) => nameOf(path) === "go.mod")) {
    const text = await readText(tree, path);
    const name = typeof text === "string" ? /^[ \t]*module[\s("`]+([^\s"`)]+)/m.exec(text)?.[1] : undefined;
    if (name !== undefined) modules.set(parentOf(path), name.replace(/\/\/.*/, ""));
  }
  return modules;
}

/** Tells the folder of a case's package, unless its name fits none or several. */
export async function goFolders(tree: Tree): Promise<(one: TestCase) => string | undefined> {
  const folders = new Set((await tree.files()).filter((path) => path.endsWith("_test.go")).map(parentOf));
  if (folders.size === 0) return () => undefined;
  const modules = await modulesIn(tree);

  function importPathOf(folder: string): string[] {
    let root = folder;
    while (root !== "" && !modules.has(root)) root = parentOf(root);
    const module = modules.get(root);
    return module === undefined ? [] : [posix.join(module, folder.slice(root.length))];
  }

  const byPath = grouped(folders, importPathOf);
  // gotestsum can be told to shorten the path.
  const byTail = grouped(
    folders,
    (folder) => [...tailsOf(importPathOf(folder)[0] ?? folder), ...modules.has(folder) ? ["."] : []],
  );
  // The module may start above the root.
  const isLoose = (folder: string): boolean => folders.has(folder) && importPathOf(folder).length === 0;

  const folderOf = memoized((name: string): string | undefined => {
    const found = byPath.get(name) ?? byTail.get(name);
    if (found) return found.length === 1 ? found[0] : undefined;
    return [...tailsOf(name), ""].find(isLoose);
  });
  // go-junit-report 1 has the whole path only in the suite's name.
  return ({ classname, suites: [suite = ""] }) => {
    const name = suite.endsWith(`/${classname}`) || classname === "." ? suite : classname;
    return name === "" || name.includes(" ") ? undefined : folderOf(name);
  };
}
