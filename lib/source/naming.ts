// How a language finds the definition of a name, as far as syntax can tell.

import { posix } from "node:path";
import { parentOf } from "../text/paths.ts";
import type { FileNames } from "../tree/file_names.ts";

export interface Import {
  /**
   * `named` binds one name. `wildcard` binds all of a module's, and `bare` none: either may change any code in its
   * file. `open` binds all too, in a language that has no narrower way, as with `#include`.
   */
  readonly kind: "named" | "wildcard" | "bare" | "open";
  /** The name it binds; empty for the other kinds. */
  readonly name: string;
  /** The module, and then the names inside it. A module that is written as a string is one part. */
  readonly path: readonly string[];
}

/** The files of the tree, to look for a module among. */
export interface Files extends FileNames {
  /** Empty for a file that cannot be read. */
  text(path: string): Promise<string>;
}

export interface Naming {
  /** The types of the nodes that may be imports. */
  readonly statements: readonly string[];
  /** What such a node imports, from its code without comments. Nothing, if it is no import after all. */
  imports(code: string): Import[];
  /** The files that hold a module. It is asked for each start of an import's path, longest first. */
  locate(module: readonly string[], from: string, files: Files): readonly string[] | Promise<readonly string[]>;
  /** The files whose definitions are in sight with no import. */
  neighbours?(from: string, files: Files): readonly string[];
  /** The other files that may define members of a type. */
  otherFilesOf?(type: string, from: string, files: Files): readonly string[];
  /** Whether a type is looked for in any file that is named after it. */
  readonly typesNameFiles?: boolean;
  /** The package that a file's text declares, where a type is seen only from its own package or by an import. */
  packageOf?(text: string): string;
  /** Whether a dotted name that nothing defines is tried as the path of a module. */
  readonly fullPaths?: boolean;
  /** Whether a file defines its module under the module's full name. */
  readonly definesFullNames?: boolean;
  /** The variable that a file's text hands to its importers. */
  exported?(text: string): string | undefined;
  /** Whether a method names the other members of its class only through `self` or `this`. */
  readonly explicitSelf?: boolean;
  /** Names of the language itself, which no reviewer needs to be told are not followed. */
  readonly builtIn?: RegExp;
  /** Whether a file's top level runs as a script does, so that its variables are statements too. */
  readonly script?: boolean;
  /** The node types that declare a local name, each with the field that holds it. Lists of parameters need no entry. */
  readonly binders?: Readonly<Record<string, string>>;
  /** Whether a test's parameters name the functions that make their values. */
  readonly injectsParameters?: boolean;
  /** The files whose hooks run before the tests of this one. */
  setUpFiles?(test: string, files: Files): readonly string[];
  /** The conditions that other files put on this one being built. */
  builtIf?(path: string, files: Files): Promise<string>;
  /** A global pattern whose first group is a name that a string's text refers to. */
  readonly inStrings?: RegExp;
  /** The part of a path that decides whether, or for what, the file is built. */
  builtFor?(path: string): string;
}

/** The words for the object or type that a method belongs to. */
export const SELF: ReadonlySet<string> = new Set(["self", "this", "Self", "cls", "static", "$this"]);

/** The end of the name of a function that a test runner, or the language, calls without being asked. */
export const HOOK_NAME =
  /(?:^|\.)_*(?:(?:async|oneTime)?(?:set_?up|tear_?down)|(?:before|after)_?(?:each|all|$)|pytest_|load_tests$|TestMain$|init$)[^.]*$/i;

export const named = (name: string, path: readonly string[]): Import => ({ kind: "named", name, path });

export const unnamed = (kind: Import["kind"], path: readonly string[]): Import => ({ kind, name: "", path });

/** A path relative to a file's directory, as one from the root. */
export const besideFile = (from: string, relative: string): string => posix.join(parentOf(from), relative);

/** Of files that could each be a module, those whose paths share most with the one that imports it. */
export function nearestTo(from: string, candidates: readonly string[]): string[] {
  const folders = from.split("/");
  const shared = (path: string): number => path.split("/").findIndex((part, index) => part !== folders[index]);
  const others = candidates.filter((path) => path !== from);
  const most = others.reduce((best, path) => Math.max(best, shared(path)), 0);
  return others.filter((path) => shared(path) === most).slice(0, 8);
}

/** For a language that imports by a file's path: beside the importer, or else anywhere. */
export function locateFile([file = "", member]: readonly string[], from: string, files: Files): string[] {
  if (member !== undefined) return [];
  const beside = besideFile(from, file);
  return files.has(beside) ? [beside] : nearestTo(from, files.endingIn(file));
}
