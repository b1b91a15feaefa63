// What a review rests on: the marked sites and tests, and whatever its reviewer named or read.

import { wholeLines } from "../../../source/markers.ts";
import type { Extent, MarkedCode } from "../../../source/outline.ts";
import { type Comparison, digestOfParts, type Piece, type Spot, type Spots } from "../../../source/structure.ts";
import { ANY_TITLE } from "../../../source/syntax/titles.ts";
import type { Fault } from "../../../text/encoding.ts";
import { didYouMean } from "../../../text/nearest.ts";
import { counted, listed } from "../../../text/wording.ts";
import { type Evidence, widened } from "../anchor.ts";
import type { SourceFile } from "../sources.ts";

export type Role = "site" | "test" | "read";

/** Something that a reviewer named. With neither a symbol nor lines, it is the whole file. */
export interface Named {
  readonly role: Role;
  readonly file: string;
  readonly symbol?: string;
  readonly lines?: readonly [number, number];
}

export interface Part {
  readonly evidence: Evidence;
  readonly spot: Spot;
  readonly setUp: readonly Piece[];
}

export interface Subject {
  readonly role: Role;
  readonly file: SourceFile;
  readonly name: string;
  /** Null for what is marked. Its symbol is written in full. */
  readonly named: Named | null;
  /** Several, for a name that is defined several times. */
  readonly parts: readonly Part[];
}

export const WHOLE_FILE = "the whole file";

function partAt(index: number, evidence: Evidence, { spots, setUps }: Spots): Part {
  const spot = spots[index];
  if (!spot) throw new Error(`no spot for the mark at ${evidence.file.path}:${evidence.offset}`);
  return { evidence, spot, setUp: spot.setUps.flatMap((level) => setUps[level] ?? []) };
}

export async function markedSubject(evidence: Evidence, compare: Comparison, isNarrow = false): Promise<Subject> {
  const { file, role, offset } = evidence;
  const index = (await file.outline()).marks.findIndex((mark) => mark.offset === offset);
  const narrow = partAt(index, evidence, await file.structure(compare));
  const part = isNarrow ? narrow : { ...narrow, evidence: widened(evidence), spot: narrow.spot.wide ?? narrow.spot };
  return { role, file, name: part.evidence.name, named: null, parts: [part] };
}

function plainPart({ role }: Named, file: SourceFile, name: string, piece: Piece, defines = ""): Part {
  const extent: Extent = name === WHOLE_FILE ? piece : wholeLines(file.text, piece);
  const mark: MarkedCode = {
    id: "",
    role: role === "test" ? "test" : "site",
    offset: piece.from,
    from: extent.from,
    to: extent.to,
    name,
    region: false,
    status: "ordinary",
    explanation: null,
    conditions: [],
    idle: null,
  };
  return { evidence: { ...mark, file }, spot: { ...piece, name: defines, beside: [], setUps: [] }, setUp: [] };
}

async function wholeFile({ role }: Named, file: SourceFile, compare: Comparison): Promise<Subject> {
  const named = { role, file: file.path };
  const { whole } = await file.structure(compare);
  return { role, file, name: WHOLE_FILE, named, parts: [plainPart(named, file, WHOLE_FILE, whole)] };
}

export const lineCount = ({ text, lines }: SourceFile): number => text === "" ? 0 : lines.lineAt(text.length - 1);

/** Lines are always compared as text. */
export function linesPiece({ text, lines }: SourceFile, [start, end]: readonly [number, number]): Piece {
  const [from, to] = [lines.startOf(start), lines.startOf(end + 1)];
  return { from, to, digest: digestOfParts([text.slice(from, to).replace(/\n$/, "")]), uses: [], owner: "" };
}

function someLines(named: Named, range: readonly [number, number], file: SourceFile): Subject | Fault {
  const [start, end] = range;
  if (end > lineCount(file)) {
    return { fault: `the range is out of bounds: the file has ${counted(lineCount(file), "line")}` };
  }
  const name = start === end ? `line ${end}` : `lines ${start}-${end}`;
  return { role: named.role, file, name, named, parts: [plainPart(named, file, name, linesPiece(file, range))] };
}

function theOne(written: string, exact: boolean, matching: readonly string[], all: Iterable<string>, kind: string) {
  if (exact) return written;
  if (matching.length > 1) return { fault: `'${written}' could be ${listed(matching)}; give the full name` };
  return matching[0] ?? { fault: `it ${kind} called '${written}'${didYouMean(written, all)}` };
}

async function definition(
  named: Named,
  written: string,
  file: SourceFile,
  compare: Comparison,
): Promise<Subject | Fault> {
  const { units } = await file.structure(compare);
  const wanted = written.replace(/::|(?<=\w)#/g, ".").replace(/\(\)$/, "");
  const names = new Set(units.map(({ name }) => name));
  const matching = [...names].filter((full) => full.endsWith(`.${wanted}`));
  const name = theOne(wanted, names.has(wanted), matching, names, "defines nothing");
  if (typeof name !== "string") return name;
  const parts = units.filter((unit) => unit.name === name)
    .map((unit) => plainPart(named, file, name, unit.whole ?? unit, name));
  return { role: named.role, file, name, named: { ...named, symbol: name }, parts };
}

/** Runners join a test's title to those of its groups in many ways. */
const asWords = (title: string): string => ` ${title.replace(/::|[.>/›\s]+/g, " ").replace(/ +/g, " ").trim()}`;

async function test(named: Named, written: string, file: SourceFile, compare: Comparison): Promise<Subject | Fault> {
  const tests = await file.tests(compare);
  const titles = tests.marks.map(({ titles = [] }) => titles.filter((title) => title !== ANY_TITLE));
  const names = titles.map((parts) => parts.join(" > "));
  const fits = (parts: readonly string[]): boolean =>
    parts.some((_, first) => asWords(parts.slice(first).join(" ")) === asWords(written));
  const matching = [...new Set(names.filter((_, index) => fits(titles[index] ?? [])))];
  const own = titles.map((parts) => parts.at(-1) ?? "");
  const symbol = theOne(written, names.includes(written), matching, own, "has no test");
  if (typeof symbol !== "string") return symbol;
  const parts = tests.marks.flatMap((mark, index) =>
    names[index] === symbol ? partAt(index, { ...mark, file }, tests) : []
  );
  return { role: "test", file, name: parts[0]?.evidence.name ?? symbol, named: { ...named, symbol }, parts };
}

export async function namedSubject(named: Named, file: SourceFile, compare: Comparison): Promise<Subject | Fault> {
  const { role, symbol, lines } = named;
  if (lines) return someLines(named, lines, file);
  if (symbol === undefined) return wholeFile(named, file, compare);
  if ((await file.structure(compare)).parsed) {
    return (role === "test" ? test : definition)(named, symbol, file, compare);
  }
  if (role === "read") return { fault: "there is no grammar for this kind of file; use --lines, or read all of it" };
  const isWord = file.text.split(symbol).some((before, index, all) =>
    index < all.length - 1 && !/\w$/.test(before) && !/^\w/.test(all[index + 1] ?? "")
  );
  return isWord ? wholeFile(named, file, compare) : { fault: `'${symbol}' is nowhere in it` };
}

export const ownDigest = ({ parts }: Subject): string => digestOfParts(parts.map(({ spot }) => spot.digest).sort());

/** Enough of a digest to say which part of a review has changed. Whether any has is decided by a whole one. */
export const shortened = (digest: string): string => digest.slice(0, 6);
