// The code of one tree, as reach sees it. Each file is opened, and each name resolved, at most once.

import { memoized } from "../../runtime/memoized.ts";
import type { FileNames } from "../../tree/file_names.ts";
import type { Files } from "../naming.ts";
import { isTestCode } from "../test_paths.ts";
import { type Link, linkerOf } from "./links.ts";
import { type Module, NOTHING, type Referent, resolverOf } from "./resolve.ts";

export interface Codebase {
  /** Null for a file that cannot be read. */
  open(path: string): Promise<Module | null>;
  linksOf(from: Referent): Promise<Link[]>;
  /** As records that are not narrow have them. */
  wideLinksOf(from: Referent): Promise<Link[]>;
  unitsNamed(module: Module, name: string): Referent[];
  /** What runs before a file's tests, and stands in other files. */
  setUpBeyond(module: Module): Promise<Referent[]>;
  /** What decides whether, and for what, a file is built. */
  builtAs(module: Module): Promise<string>;
}

const setUpOf = (module: Module | null): Referent[] =>
  module?.structure.setUps[0]?.map((piece) => ({ module, piece, name: `the set-up in ${module.path}` })) ?? [];

export function codebaseOf(names: FileNames, text: Files["text"], read: Codebase["open"]): Codebase {
  const files = { ...names, text: memoized(text) };
  const open = memoized(read);
  const resolver = resolverOf(open, files);
  const setUpFilesOf = memoized(async ({ path, language }: Module) => {
    const modules = await Promise.all(language?.naming?.setUpFiles?.(path, files).map((path) => open(path)) ?? []);
    return modules.filter((module) => module !== null);
  });

  async function importedSetUp(module: Module): Promise<Referent[]> {
    const { path, language, structure } = module;
    const found: Referent[] = [];
    for (const { kind, name, path: imported } of structure.imports) {
      if (kind === "named") {
        const { targets } = language?.naming?.injectsParameters ? await resolver.name(module, "", [name]) : NOTHING;
        found.push(...targets.filter((target) => target.unit?.isHook && target.module !== module));
        continue;
      }
      const paths = await language?.naming?.locate(imported, path, files) ?? [];
      for (const other of paths.filter((other) => other !== path && (kind === "bare" || isTestCode(other)))) {
        found.push(...setUpOf(await open(other)));
      }
    }
    return found;
  }

  const setUpBeyond = memoized(async (module: Module) => {
    const others = await setUpFilesOf(module);
    const found = others.flatMap(setUpOf);
    for (const importer of [module, ...others]) found.push(...await importedSetUp(importer));
    return found;
  });
  const builtAs = memoized(async ({ path, language }: Module) =>
    `${language?.naming?.builtFor?.(path) ?? ""}${await language?.naming?.builtIf?.(path, files) ?? ""}`
  );
  return {
    open,
    linksOf: linkerOf(resolver, setUpFilesOf, true),
    wideLinksOf: linkerOf(resolver, setUpFilesOf, false),
    unitsNamed: resolver.unitsNamed,
    setUpBeyond,
    builtAs,
  };
}
