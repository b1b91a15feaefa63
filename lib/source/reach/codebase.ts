// The code of one tree, as reach sees it. Each file is opened, and each name resolved, at most once.

import { memoized } from "../../runtime/memoized.ts";
import type { Files } from "../naming.ts";
import { indexFiles } from "./files.ts";
import { type Link, linkerOf } from "./links.ts";
import { type Module, resolverOf, type Target } from "./resolve.ts";

export interface Codebase {
  /** Null for a file that cannot be read. */
  open(path: string): Promise<Module | null>;
  linksOf(from: Target): Promise<Link[]>;
  unitsNamed(module: Module, name: string): Target[];
  /** The files whose hooks and fixtures serve the tests of this one. */
  setUpFilesOf(module: Module): Promise<Module[]>;
}

export function codebaseOf(paths: readonly string[], text: Files["text"], read: Codebase["open"]): Codebase {
  const files = indexFiles(paths, memoized(text));
  const open = memoized(read);
  const resolver = resolverOf(open, files);
  const setUpFilesOf = memoized(async ({ path, language }: Module) => {
    const modules = await Promise.all(language?.naming?.setUpFiles?.(path, files).map((path) => open(path)) ?? []);
    return modules.filter((module) => module !== null);
  });
  return { open, linksOf: linkerOf(resolver, setUpFilesOf), unitsNamed: resolver.unitsNamed, setUpFilesOf };
}
