// What a dotted name means: definitions of this repository, or something outside it.

import { grouped } from "../../runtime/grouped.ts";
import { memoized } from "../../runtime/memoized.ts";
import { extensionOf } from "../../text/paths.ts";
import type { Language } from "../language.ts";
import { type Files, type Import, nearestTo } from "../naming.ts";
import type { Piece, Structure, Unit } from "../structure.ts";
import { dottedName } from "../use.ts";

export interface Module {
  readonly path: string;
  readonly language: Language | undefined;
  readonly structure: Structure;
}

/** A piece of a file, under the name that people know it by. */
export interface Referent {
  readonly module: Module;
  readonly piece: Piece;
  readonly name: string;
  readonly unit?: Unit;
}

export interface Meaning {
  readonly targets: readonly Referent[];
  /** The parts of the name that are left: members of what was found. */
  readonly rest: readonly string[];
  /** Where it is imported from, if that is no file here. */
  readonly outside: readonly string[];
}

export interface Resolver {
  /** A name as it is meant inside `owner`. */
  name(module: Module, owner: string, parts: readonly string[]): Promise<Meaning>;
  /** A member of a type, or else of what it inherits from; with `inherited`, only the latter. */
  member(module: Module, type: string, name: string, inherited?: boolean): Promise<Referent[]>;
  unitsNamed(module: Module, name: string): Referent[];
}

export const NOTHING: Meaning = { targets: [], rest: [], outside: [] };

const DEEPEST_BASE = 8;

const isSomething = ({ targets, outside }: Meaning): boolean => targets.length + outside.length > 0;

function together(meanings: readonly Meaning[]): Meaning {
  const found = meanings.filter(isSomething);
  const rest = found.find(({ targets }) => targets.length > 0)?.rest ?? [];
  return { targets: found.flatMap(({ targets }) => targets), outside: found.flatMap(({ outside }) => outside), rest };
}

/** With the namespaces left off that, in some languages, another file need not write. */
function namesOf({ name }: Unit, modules: ReadonlySet<string>): string[] {
  const parts = name.split(".");
  return parts.flatMap((_, index) => {
    const prefix = parts.slice(0, index).join(".");
    return index === 0 || modules.has(prefix) ? [parts.slice(index).join(".")] : [];
  });
}

const TABLES = new WeakMap<Structure, ReadonlyMap<string, Unit[]>>();

function tableOf({ structure, language }: Module): ReadonlyMap<string, Unit[]> {
  const known = TABLES.get(structure);
  if (known) return known;
  const modules = structure.units.filter(({ kind }) => kind === "module" && !language?.naming?.explicitSelf);
  const prefixes = new Set(modules.map(({ name }) => name));
  const table = grouped(structure.units, (unit) => namesOf(unit, prefixes));
  TABLES.set(structure, table);
  return table;
}

/** `open` gives null for a file that cannot be read. */
export function resolverOf(open: (path: string) => Promise<Module | null>, files: Files): Resolver {
  const unitsNamed = (module: Module, name: string): Referent[] =>
    (tableOf(module).get(name) ?? []).map((unit) => ({ module, piece: unit, name: unit.name, unit }));
  const neighboursOf = memoized((module: Module) => module.language?.naming?.neighbours?.(module.path, files) ?? []);

  /** Reading is cheaper than parsing. */
  async function opened(paths: readonly string[], word: string): Promise<Module[]> {
    const modules = [];
    for (const path of paths) if ((await files.text(path)).includes(word)) modules.push(await open(path));
    return modules.filter((module) => module !== null);
  }

  /** The longest start of the name that any of these files defines. */
  function definedIn(modules: readonly Module[], parts: readonly string[], least = 1): Meaning {
    for (let length = parts.length; length >= least; length--) {
      const name = parts.slice(0, length).join(".");
      const targets = modules.flatMap((module) => unitsNamed(module, name));
      if (targets.length > 0) return { targets, rest: parts.slice(length), outside: [] };
    }
    return NOTHING;
  }

  /** CommonJS exports by assigning. */
  function assignedExports(module: Module, [name = "default", ...rest]: readonly string[]): Meaning {
    const wanted = name === "default" ? ["module.exports"] : [`exports.${name}`, `module.exports.${name}`];
    const writes = module.structure.writes.filter((write) => wanted.includes(write.name));
    return { targets: writes.map((piece) => ({ module, piece, name: piece.name })), rest, outside: [] };
  }

  async function inFiles(paths: readonly string[], parts: readonly string[], seen: Set<string>): Promise<Meaning> {
    const modules = (await Promise.all(paths.map(open))).filter((module) => module !== null);
    const data = modules.filter(({ structure }) => !structure.parsed);
    const key = definedIn(data, parts[0] === "default" ? parts.slice(1) : parts);
    if (isSomething(key)) return key;
    const meanings = [
      { ...NOTHING, targets: data.map((module) => ({ module, piece: module.structure.whole, name: module.path })) },
      definedIn(modules, parts),
      ...modules.map((module) => assignedExports(module, parts)),
    ];
    for (const module of modules) {
      const variable = module.language?.naming?.exported?.(await files.text(module.path));
      if (variable !== undefined) meanings.push(definedIn([module], [variable, ...parts]));
    }
    const isDefined = meanings.some(isSomething);
    // Imports of several files that make one package are each file's own.
    for (const module of modules.length > 2 ? [] : modules) {
      meanings.push(await imported(module, parts, isDefined, seen));
    }
    return together(meanings);
  }

  const locate = memoized(
    ([from, path]: readonly [Module, readonly string[]]) => from.language?.naming?.locate(path, from.path, files),
    ([from, path]) => [from.path, ...path].join("\0"),
  );

  async function inModule(from: Module, path: readonly string[], seen: Set<string>): Promise<Meaning> {
    const key = `${from.path} ${path.join(" ")}`;
    if (seen.has(key) || seen.size > 2000) return NOTHING;
    seen.add(key);
    let isHere = false;
    for (let length = path.length; length > 0; length--) {
      const paths = await locate([from, path.slice(0, length)]) ?? [];
      // Where a file is named after its type, the type's name is both.
      const starts = from.language?.naming?.typesNameFiles ? [length - 1, length] : [length];
      for (const start of from.language?.naming?.definesFullNames ? [0] : starts) {
        const meaning = await inFiles(paths, path.slice(start), seen);
        if (isSomething(meaning)) return meaning;
      }
      isHere ||= paths.length > 0;
    }
    return { ...NOTHING, outside: [isHere ? `${path.at(-1)} (not found)` : path.join(".")] };
  }

  async function imported(module: Module, parts: readonly string[], isDefined: boolean, seen: Set<string>) {
    const through = async (imports: readonly Import[], rest: readonly string[]): Promise<Meaning> => {
      const meanings = [];
      for (const { path } of imports) meanings.push(await inModule(module, [...path, ...rest], seen));
      // A type whose members are all imported is not itself what the name means.
      const isMeant = (meaning: Meaning, index: number): boolean =>
        imports[index]?.kind === "named" || meaning.rest.length < rest.length;
      return together(meanings.filter(isMeant));
    };
    const { imports } = module.structure;
    const byName = imports.filter(({ kind, name }) => kind === "named" && name === parts[0]);
    if (byName.length > 0 || isDefined || parts.length === 0) return through(byName, parts.slice(1));
    const wide = await through(imports.filter(({ kind }) => kind === "wildcard" || kind === "open"), parts);
    return { ...wide, outside: [] };
  }

  function inScopes(module: Module, owner: string, parts: readonly string[]): Meaning[] {
    const scopes = owner === "" ? [] : owner.split(".");
    const meanings = [definedIn([module], parts)];
    for (let depth = scopes.length; depth > 0; depth--) {
      const scope = scopes.slice(0, depth);
      const kinds = unitsNamed(module, scope.join(".")).map(({ unit }) => unit?.kind);
      const isHidden = module.language?.naming?.explicitSelf && (kinds.length !== 1 || kinds[0] !== "module");
      if (!isHidden) meanings.unshift(definedIn([module], [...scope, ...parts], depth + 1));
    }
    return meanings;
  }

  /** The type that starts a name, from a file that is named after it. `packages` count where files declare one. */
  async function inFileOfType(module: Module, parts: readonly string[], packages: readonly string[]): Promise<Meaning> {
    const [type = ""] = parts;
    const packageOf = module.language?.naming?.packageOf;
    const candidates = [];
    for (const path of /^[A-Z]/.test(type) ? files.namedAfter(type) : []) {
      if (!module.language?.extensions.includes(extensionOf(path))) continue;
      if (!packageOf || packages.includes(packageOf(await files.text(path)))) candidates.push(path);
    }
    const meaning = definedIn(await opened(nearestTo(module.path, candidates), type), parts);
    return meaning.targets.some(({ unit }) => unit?.kind !== "module") ? meaning : NOTHING;
  }

  /** A type of the file's own package hides one that a wildcard imports. */
  async function inOwnPackage(module: Module, parts: readonly string[]): Promise<Meaning> {
    const packageOf = module.language?.naming?.packageOf;
    const isImported = module.structure.imports.some(({ name }) => name === parts[0]);
    if (!packageOf || isImported) return NOTHING;
    return inFileOfType(module, parts, [packageOf(await files.text(module.path))]);
  }

  async function elsewhere(module: Module, parts: readonly string[]): Promise<Meaning> {
    const naming = module.language?.naming;
    const [first = ""] = parts;
    const nearby = definedIn(await opened(neighboursOf(module), first), parts);
    if (isSomething(nearby)) return nearby;
    const wildcards = module.structure.imports.filter(({ kind }) => kind === "wildcard");
    for (const index of naming?.typesNameFiles ? parts.keys() : []) {
      const packages = index === 0 ? wildcards.map(({ path }) => path.join(".")) : [parts.slice(0, index).join(".")];
      const meaning = await inFileOfType(module, parts.slice(index), packages);
      if (isSomething(meaning)) return meaning;
    }
    if (!naming?.fullPaths || parts.length < 2) return NOTHING;
    return { ...await inModule(module, parts, new Set()), outside: [] };
  }

  const meaningOf = memoized(async ([module, owner, parts]: [Module, string, readonly string[]]): Promise<Meaning> => {
    const here = together(inScopes(module, owner, parts));
    // `mod x;` only says that there is such a file.
    const isDefined = here.targets.some(({ unit }) => unit?.kind !== "module");
    const sibling = isDefined ? NOTHING : await inOwnPackage(module, parts);
    if (isSomething(sibling)) return sibling;
    const meaning = together([isDefined ? here : NOTHING, await imported(module, parts, isDefined, new Set())]);
    return isSomething(meaning) ? meaning : elsewhere(module, parts);
  }, ([module, owner, parts]) => [module.path, owner, ...parts].join("\0"));
  const name: Resolver["name"] = (...asked) => meaningOf(asked);

  const partsOf = ({ path, language }: Module, type: string): readonly string[] =>
    language?.naming?.otherFilesOf?.(type, path, files) ?? [];

  /** The other types that the heads of a type name. In Rust each `impl` block is such a head. */
  const basesOf = memoized(async ([module, type]: readonly [Module, string]): Promise<Referent[]> => {
    const bases = new Map<string, Referent>();
    for (const { unit } of unitsNamed(module, type)) {
      for (const base of unit?.bases ?? []) {
        const { targets } = await name(module, unit?.owner ?? "", dottedName(base).split("."));
        for (const target of targets.filter((target) => target.unit?.whole && target.unit !== unit)) {
          if (target.name !== type || target.module !== module) {
            bases.set(`${target.module.path} ${target.name}`, target);
          }
        }
      }
    }
    return [...bases.values()];
  }, ([module, type]) => `${module.path} ${type}`);

  type Member = readonly [module: Module, type: string, wanted: string];
  const keyOfMember = ([module, ...rest]: readonly [Module, ...unknown[]]): string => [module.path, ...rest].join(" ");

  const ownMember = memoized(async ([module, type, wanted]: Member) => {
    const others = await opened([...neighboursOf(module), ...partsOf(module, type)], wanted);
    return definedIn([module, ...others], [`${type}.${wanted}`]).targets;
  }, keyOfMember);

  const inheritedMember = memoized(async ([module, type, wanted, depth]: [...Member, number]): Promise<Referent[]> => {
    const found = new Map<Piece, Referent>();
    for (const base of depth > DEEPEST_BASE ? [] : await basesOf([module, type])) {
      for (const one of await member(base.module, base.name, wanted, false, depth + 1)) found.set(one.piece, one);
    }
    return [...found.values()];
  }, keyOfMember);

  async function member(module: Module, type: string, wanted: string, inherited = false, depth = 0) {
    const own = inherited ? [] : await ownMember([module, type, wanted]);
    return own.length > 0 ? [...own] : inheritedMember([module, type, wanted, depth]);
  }

  return { name, member, unitsNamed };
}
