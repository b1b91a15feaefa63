// How a language finds the definition of a name, as far as syntax can tell.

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
export interface Files {
  has(path: string): boolean;
  /** The files whose path is this, or ends in a slash and this. */
  endingIn(tail: string): readonly string[];
  /** The files directly in a directory; `""` is the root. */
  in(directory: string): readonly string[];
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
  /** Whether a type is looked for in any file that is named after it. */
  readonly typesNameFiles?: boolean;
  /** Whether a dotted name that nothing defines is tried as the path of a module. */
  readonly fullPaths?: boolean;
  /** Whether a method names the other members of its class only through `self` or `this`. */
  readonly explicitSelf?: boolean;
  /** Whether a file's top level runs as a script does, so that its variables are statements too. */
  readonly script?: boolean;
  /** The node types that declare a local name, each with the field that holds it. Lists of parameters need no entry. */
  readonly binders?: Readonly<Record<string, string>>;
  /** The files whose hooks run before the tests of this one. */
  setUpFiles?(test: string, files: Files): readonly string[];
  /** The part of a path that decides whether, or for what, the file is built. */
  builtFor?(path: string): string;
}
