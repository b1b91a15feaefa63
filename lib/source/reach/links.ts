// What one piece of code leads to, name by name.

import { memoized } from "../../runtime/memoized.ts";
import { SELF } from "../naming.ts";
import type { Unit, Write } from "../structure.ts";
import { holds } from "../structure/plain_tree.ts";
import { dottedName, type Use } from "../use.ts";
import { type Meaning, type Module, NOTHING, type Referent, type Resolver } from "./resolve.ts";

export interface Link {
  readonly use: Use;
  readonly targets: readonly Referent[];
  readonly outside: readonly string[];
}

/** Members that run when a type is merely made or used. */
const IMPLICIT = /\.(?:__(?!repr__)\w+__|constructor|initialize|__construct|__invoke|drop|deref|deinit)$/;
const PARENT = new Set(["super", "base", "parent"]);

const lastPart = (name: string): string => name.slice(name.lastIndexOf(".") + 1);
const isWithin = (name: string, outer: string): boolean => name === outer || name.startsWith(`${outer}.`);
const asTarget = (module: Module) => (piece: Write): Referent => ({ module, piece, name: `${piece.name}=` });

/** `fixturesFor` gives the files where a test's parameters are looked for, beyond its own. */
export function linkerOf(resolver: Resolver, fixturesFor: (module: Module) => Promise<Module[]>, isNarrow: boolean) {
  /** With what it inherits, which the names in its head lead to in turn. */
  function implicitMembers({ module, unit }: Referent): Referent[] {
    if (!unit || unit.kind === "function") return [];
    return module.structure.units.filter(({ owner, name, kind, isHook }) =>
      owner === unit.name &&
      ((kind === "value" && unit.kind === "class") || IMPLICIT.test(name) || isHook ||
        lastPart(name) === lastPart(owner))
    ).map((member) => ({ module, piece: member, name: member.name, unit: member }));
  }

  async function membersOf(types: readonly Referent[], names: readonly string[]): Promise<Referent[]> {
    const found = [];
    const searched = new Set<Unit>();
    for (const { module, unit } of types) {
      if (!unit || unit.kind === "function" || searched.has(unit)) continue;
      searched.add(unit);
      for (const name of names) found.push(...await resolver.member(module, unit.name, name));
    }
    return found;
  }

  /** A variable's type is taken to be any that its declaration names. */
  const typesNamedIn = memoized(async ({ module, piece }: Referent): Promise<Referent[]> => {
    const types = [];
    for (const { parts } of piece.uses.filter(({ kind }) => kind === "name")) {
      if (SELF.has(parts[0] ?? "")) continue;
      const { targets } = await resolver.name(module, piece.owner, parts);
      // `Queue::new()` names its type too.
      const owners = targets.flatMap(({ module, piece }) => resolver.unitsNamed(module, piece.owner));
      types.push(...targets, ...parts.length > 1 ? owners : []);
    }
    return [...new Map(types.map((type) => [type.piece, type])).values()];
  }, ({ piece }) => piece);

  /** Where the last name is no member of these types, it is tried on those of their fields, and of what they embed. */
  async function membersAlong(types: readonly Referent[], names: readonly string[]): Promise<Referent[]> {
    const found = await membersOf(types, names);
    if (found.some(({ name }) => lastPart(name) === names.at(-1))) return found;
    const holders = [
      ...types,
      ...types.flatMap(implicitMembers).filter(({ name }) => /constructor$|__construct$/.test(name)),
      ...found,
    ]
      .filter(({ unit, name }) => unit?.kind !== "function" || IMPLICIT.test(name));
    const inner = (await Promise.all(holders.map((one) => typesNamedIn(one)))).flat();
    return [...found, ...await membersOf(inner, names.slice(-1))];
  }

  async function ofSelf(
    { module, piece, name }: Referent,
    parts: readonly string[],
    isParent: boolean,
  ): Promise<Meaning> {
    const [member = isParent ? lastPart(name) : undefined, ...rest] = parts;
    const type = resolver.unitsNamed(module, piece.owner).filter(({ unit }) => unit?.kind === "value");
    if (member === undefined) return { ...NOTHING, targets: type };
    const members = await resolver.member(module, piece.owner, member, isParent);
    const fields = module.structure.writes.filter((write) => {
      const [head = "", ...field] = write.name.split(".");
      return write.assigns && write.owner === piece.owner && SELF.has(head) && field.join(".") === member;
    });
    const targets = [...members, ...fields.map(asTarget(module)), ...members.length > 0 ? [] : type];
    return { targets, rest, outside: [] };
  }

  async function ofName(from: Referent, parts: readonly string[]): Promise<Meaning> {
    const { module, piece } = from;
    const meaning = await resolver.name(module, piece.owner, parts);
    const isBareMember = meaning.targets.length === 0 && piece.owner !== "" && !module.language?.naming?.explicitSelf;
    const inherited = isBareMember ? await resolver.member(module, piece.owner, parts[0] ?? "") : [];
    const written = parts.slice(0, parts.length - meaning.rest.length).join(".");
    // A variable of the file may have no definition but its assignments.
    const isUnknown = meaning.targets.length + meaning.outside.length === 0;
    const isWrite = ({ name, assigns }: Write): boolean =>
      isUnknown
        ? assigns && /^[@$]/.test(name) && name === parts[0]
        : isWithin(name, written) || (assigns && name === parts[0]);
    const writes = [
      ...module.structure.writes.filter(isWrite).map(asTarget(module)),
      ...meaning.targets.flatMap((target) =>
        target.module.structure.writes.filter(({ name }) => isWithin(name, target.name)).map(asTarget(target.module))
      ),
    ];
    return { ...meaning, targets: [...meaning.targets, ...inherited, ...writes] };
  }

  async function ofFixture({ module, piece }: Referent, name: string): Promise<Referent[]> {
    const own = [...resolver.unitsNamed(module, name), ...await resolver.member(module, piece.owner, name)];
    return [...own, ...(await fixturesFor(module)).flatMap((file) => resolver.unitsNamed(file, name))];
  }

  /** `self.limit` leads to that field of a struct, and to the members of the field's type. */
  async function throughField({ module, piece }: Referent, [head = "", name, ...rest]: readonly string[]) {
    const fields = (SELF.has(head) ? resolver.unitsNamed(module, piece.owner) : []).flatMap(({ unit }) =>
      unit?.fields ?? []
    )
      .filter((field) => lastPart(field.name) === name)
      .map((unit): Referent => ({ module, piece: unit, name: unit.name, unit }));
    const types = (await Promise.all(fields.map((field) => typesNamedIn(field)))).flat();
    return [...fields, ...rest.length > 0 ? await membersAlong(types, rest) : []];
  }

  async function linkOf(from: Referent, use: Use): Promise<Link> {
    if (use.kind === "parameter") return { use, targets: await ofFixture(from, dottedName(use)), outside: [] };
    if (use.kind === "member") {
      return { use, targets: await membersAlong(await typesNamedIn(from), use.parts), outside: [] };
    }
    if (isNarrow && use.isReceiver) return { use, targets: [], outside: [] };
    const isMethod = use.parts.length === 2 && use.as === "call";
    const ofField = isNarrow && !isMethod ? await throughField(from, use.parts) : [];
    if (ofField.length > 0) return { use, targets: ofField, outside: [] };
    const [head = "", ...parts] = use.parts;
    const isOwn = from.piece.owner !== "" && (SELF.has(head) || PARENT.has(head));
    const own = isOwn ? await ofSelf(from, parts, PARENT.has(head)) : NOTHING;
    const { targets, rest, outside } = own.targets.length > 0 ? own : await ofName(from, [head, ...parts]);
    const variables = targets.filter(({ unit }) => rest.length > 0 && (unit?.kind ?? "value") === "value");
    const held = (await Promise.all(variables.map((one) => typesNamedIn(one)))).flat();
    const isUnfound = isOwn && (rest.length > 0 || own.targets.length === 0);
    const mine = isUnfound ? resolver.unitsNamed(from.module, from.piece.owner) : [];
    const direct = await membersOf([...targets, ...held], rest);
    const members = direct.length > 0 ? direct : await membersAlong(mine, parts);
    const isMade = rest.length === 0 && use.as !== "type";
    const all = [...targets, ...isMade ? targets.flatMap(implicitMembers) : [], ...members];
    return { use, targets: all.filter(({ unit }) => unit?.kind !== "module"), outside };
  }

  return memoized(async (from: Referent): Promise<Link[]> => {
    const links = [];
    for (const use of from.piece.uses) {
      const link = await linkOf(from, use);
      const isElsewhere = ({ module, piece }: Referent): boolean => module !== from.module || !holds(from.piece, piece);
      const targets = from.unit?.whole ? link.targets : link.targets.filter(isElsewhere);
      const isOwn = targets.length === 0 && link.targets.length > 0;
      if (!isOwn) links.push({ ...link, targets: [...new Map(targets.map((one) => [one.piece, one])).values()] });
    }
    return links;
  }, ({ piece }) => piece);
}
