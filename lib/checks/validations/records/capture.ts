// What is watched, as a record's input, and back.

import { grouped } from "../../../runtime/grouped.ts";
import type { Extent } from "../../../source/outline.ts";
import type { Reached } from "../../../source/reach/reach.ts";
import { digestOfParts } from "../../../source/structure.ts";
import { byText } from "../../../text/wording.ts";
import type { Anchor } from "../anchor.ts";
import type { Inventory } from "../inventory.ts";
import type { SourceFile } from "../sources.ts";
import { firstCallerOf } from "../watch/callers.ts";
import { type Named, type Role, shortened } from "../watch/subjects.ts";
import type { Watch, Watched } from "../watch/watch.ts";
import { type Input, inputSchema, type Saved } from "./formats.ts";

/** In the place of a blob's id, where there is no repository. */
const NO_BLOB = "-";

/** All the pieces of one file that go by one name. */
export interface ReachedName {
  readonly file: string;
  readonly name: string;
  readonly digest: string;
  readonly pieces: readonly Reached[];
  /** The first site or test that reaches it. */
  readonly by: Watched;
}

const linesIn = ({ lines }: SourceFile, { from, to }: Extent): string =>
  `${lines.lineAt(from)}-${lines.lineAt(Math.max(from, to - 1))}`;

export function rangeOf({ lines }: { readonly lines: string }): [number, number] {
  const [first = 1, last = first] = lines.split("-").map(Number);
  return [first, last];
}

export const claimExtent = ({ file, claim, offset }: Anchor): Extent => {
  const from = Math.min(offset, Math.max(0, file.text.lastIndexOf("\n", offset) + 1));
  const start = file.text.indexOf(claim, from);
  return { from, to: (start < 0 ? offset : start) + claim.length };
};

export function reachedNames({ watched }: Watch): ReachedName[] {
  const all = watched.flatMap((by) => by.reach.reached.map((piece) => ({ piece, by })));
  const groups = grouped(all, ({ piece }) => [`${piece.module.path}\n${piece.name}`]);
  return [...groups.values()].flatMap((group) => {
    const pieces = [...new Map(group.map(({ piece }) => [piece.piece, piece] as const).reverse()).values()]
      .sort((a, b) => a.piece.from - b.piece.from);
    const digest = shortened(digestOfParts(pieces.map(({ piece }) => piece.digest)));
    return group.slice(0, 1).map(({ piece, by }) => ({
      file: piece.module.path,
      name: piece.name.replace(/\s+/g, "_"),
      digest,
      pieces,
      by,
    }));
  });
}

export const digestsOf = ({ own, around, built }: Watched): string[] => [own, around, built].map(shortened);

function savedOf(watched: Watched, caller: string | null | undefined): Saved {
  const { file, name, named, parts: [first] } = watched;
  const by = named?.lines ? "lines" : named?.symbol === undefined ? "file" : "symbol";
  return {
    file: file.path,
    name,
    lines: named?.lines?.join("-") ?? linesIn(file, first?.evidence ?? { from: 0, to: 0 }),
    by: named ? by : undefined,
    symbol: named?.symbol === name ? undefined : named?.symbol,
    status: first?.evidence.status === "ordinary" ? undefined : first?.evidence.status,
    called_in: caller ?? undefined,
    digests: digestsOf(watched).join(" ").trim(),
  };
}

/** Every file that a watch rests on. */
export function filesOf(watch: Watch): string[] {
  const paths = [watch.anchor, ...watch.watched].map(({ file }) => file.path);
  return [...new Set([...paths, ...reachedNames(watch).map(({ file }) => file)])].sort(byText);
}

export async function inputOf(
  watch: Watch,
  inventory: Inventory,
  blobs: ReadonlyMap<string, string>,
  instructions: readonly string[] = [],
): Promise<Input> {
  const { anchor, terms, digest, claim, watched } = watch;
  const callers = new Map<Watched, string | null>();
  for (const site of watched.filter(({ role }) => role === "site" && terms.narrow)) {
    callers.set(site, await firstCallerOf(site, terms.compare, inventory));
  }
  const inRole = (role: Role): Saved[] =>
    watched.filter((one) => one.role === role).map((one) => savedOf(one, callers.get(one)));
  const reached = grouped(reachedNames(watch), ({ file }) => [file]);
  const files = filesOf(watch).map((path) => {
    const names = reached.get(path)?.map(({ name, digest }) => `${name}:${digest}`).sort(byText) ?? [];
    return [path, [blobs.get(path)?.slice(0, 12) ?? NO_BLOB, ...names].join(" ")];
  });
  return inputSchema.parse({
    ...terms,
    digest,
    instructions: instructions.length > 0 ? instructions : undefined,
    claim: { file: anchor.file.path, lines: linesIn(anchor.file, claimExtent(anchor)), digest: shortened(claim) },
    sites: inRole("site"),
    tests: inRole("test"),
    reads: inRole("read").length > 0 ? inRole("read") : undefined,
    files: Object.fromEntries(files),
  });
}

export const savedIn = ({ sites, tests, reads = [] }: Input): (Saved & { readonly role: Role })[] => [
  ...sites.map((saved) => ({ ...saved, role: "site" as const })),
  ...tests.map((saved) => ({ ...saved, role: "test" as const })),
  ...reads.map((saved) => ({ ...saved, role: "read" as const })),
];

/** Null for what was marked. */
export function namedAs(saved: Saved & { readonly role: Role }): Named | null {
  const { role, file, by, name, symbol = name } = saved;
  if (by === "symbol") return { role, file, symbol };
  if (by === "lines") return { role, file, lines: rangeOf(saved) };
  return by === "file" ? { role, file } : null;
}

export function blobOf({ files }: Input, path: string): string | null {
  return Object.hasOwn(files, path) && /^[0-9a-f]{12}/.exec(files[path] ?? "")?.[0] || null;
}

export function reachedIn({ files }: Input): { file: string; name: string; digest: string }[] {
  return Object.entries(files).flatMap(([file, text]) =>
    text.split(" ").slice(1).map((word) => {
      const colon = word.lastIndexOf(":");
      return { file, name: word.slice(0, colon), digest: word.slice(colon + 1) };
    })
  );
}
