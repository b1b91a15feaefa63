// Says what has changed since a review whose digest no longer fits.

import type { Extent } from "../../../source/outline.ts";
import type { Reached } from "../../../source/reach/reach.ts";
import { wholeLines } from "../../../source/markers.ts";
import { placeOf, textOf } from "../anchor.ts";
import type { Inventory } from "../inventory.ts";
import { claimExtent, digestsOf, reachedIn, type ReachedName, reachedNames, savedIn } from "../records/capture.ts";
import type { Input, Saved } from "../records/formats.ts";
import type { SourceFile } from "../sources.ts";
import { callerOf, functionOf } from "../watch/callers.ts";
import { type Role, shortened, WHOLE_FILE } from "../watch/subjects.ts";
import type { Watch, Watched } from "../watch/watch.ts";
import { type EarlierText, earlierText, textOfName } from "./earlier_text.ts";
import type { Drift } from "./evidence_drift.ts";

type Old = Saved & { readonly role: Role };

export function labelOf(role: Role, path: string, name: string): string {
  if (role !== "read") return `the ${role} in ${path} (${name})`;
  if (name === WHOLE_FILE) return path;
  return /^lines? \d/.test(name) ? `${path}, ${name}` : `${name} in ${path}`;
}

const labelNow = ({ role, file, name }: Watched): string => labelOf(role, file.path, name);
const textNow = ({ parts }: Watched): string => parts.slice(0, 1).map(({ evidence }) => textOf(evidence)).join("");
const placeNow = ({ file, parts }: Watched) => file.placeAt(parts[0]?.evidence.from ?? 0);
const ownOf = ({ digests }: Saved): string => digests.split(" ")[0] ?? "";

/** With no earlier text there is nothing to diff. */
const diffed = (before: string | null, after: string) => ({ before, after: before === null ? null : after });
const NO_DIFF = { before: null, after: null };

const linesOfPieces = ({ lines }: SourceFile, pieces: readonly Extent[]): Drift["within"] =>
  pieces.map(({ from, to }) => [lines.lineAt(from), lines.lineAt(Math.max(from, to - 1))]);

/** Each old one with the one that it has become, surest first. */
function paired(before: readonly Old[], now: readonly Watched[]): Map<Old, Watched> {
  const pairs = new Map<Old, Watched>();
  const free = new Set(now);
  const likenesses: ((old: Old, one: Watched) => boolean)[] = [
    (old, one) => old.file === one.file.path && old.digests === digestsOf(one).join(" ").trim(),
    (old, one) => ownOf(old) === shortened(one.own),
    (old, one) => old.file === one.file.path && old.name === one.name,
    (old, one) => old.name === one.name && old.name !== WHOLE_FILE,
    (old, one) => old.file === one.file.path && old.by === undefined && one.named === null,
  ];
  for (const isLike of likenesses) {
    for (const old of before.filter((old) => !pairs.has(old))) {
      const one = [...free].find((one) => one.role === old.role && isLike(old, one));
      if (one && free.delete(one)) pairs.set(old, one);
    }
  }
  return pairs;
}

async function goneDrift(old: Old, { anchor }: Watch, earlier: EarlierText): Promise<Drift> {
  const label = labelOf(old.role, old.file, old.name);
  const before = await earlier.ofLines(old);
  const idle = anchor.idle.filter(({ file }) => old.role === "test" && file.path === old.file);
  const off = idle.find(({ name }) => name === old.name) ?? idle[0];
  if (!off) return { what: `${label} is gone`, path: old.file, before, after: null, place: { file: old.file } };
  return {
    what: `${label} no longer counts: ${off.idle}`,
    path: old.file,
    ...diffed(before, textOf(off)),
    place: placeOf(off),
  };
}

async function pairDrift(old: Old, now: Watched, earlier: EarlierText): Promise<Drift[]> {
  const [own, around, built = ""] = old.digests.split(" ");
  const evidence = now.parts[0]?.evidence;
  const label = labelOf(old.role, old.file, old.name);
  const at = { path: now.file.path, place: placeNow(now) };
  const status = old.status ?? "ordinary";
  if (own !== shortened(now.own) || status !== evidence?.status) {
    const how = status === evidence?.status ? "changed" : `went from ${status} to ${evidence?.status}`;
    return [{ what: `${label} ${how}`, ...at, ...diffed(await earlier.ofLines(old), textNow(now)) }];
  }
  if (built !== shortened(now.built)) {
    const moved = old.file === now.file.path ? "" : ` in ${now.file.path}`;
    return [{ what: `${label} is now built or collected otherwise${moved}`, ...at, ...NO_DIFF }];
  }
  if (around === shortened(now.around)) return [];
  if (evidence.idle !== null) return [{ what: `${label} no longer counts: ${evidence.idle}`, ...at, ...NO_DIFF }];
  if (status !== "ordinary") return [{ what: `the reason given for ${label} changed`, ...at, ...NO_DIFF }];
  const among = now.role === "test"
    ? "a hook, its class or group, a statement or import of its file, or another item of the same name"
    : "a block or condition around it, a wide import of its file, or another item of the same name";
  const under = evidence.conditions.length > 0 ? ` (it now stands under ${evidence.conditions.join(" ")})` : "";
  const before = await earlier.ofLines({ file: old.file, lines: "1-999999999" });
  const texts = diffed(before, now.file.text.replace(/\n$/, ""));
  const within = linesOfPieces(now.file, now.parts.flatMap(({ spot, setUp }) => [...spot.beside, ...setUp]));
  const what = `what surrounds ${label} changed: ${among}${under}`;
  return [{ what, ...at, ...texts, whole: true, within }];
}

function stepsTo(reached: Reached, from: string): string[] {
  const { name, module, called } = reached;
  const previous = reached.from?.module.path ?? from;
  const where = module.path === previous || module.path === name ? "" : ` in ${module.path}`;
  const step = name.endsWith("=")
    ? `depends on a write to \`${name.slice(0, -1)}\`${where}`
    : `${called ? "calls" : "uses"} \`${name}\`${where}`;
  return [...reached.from ? stepsTo(reached.from, from) : [], step];
}

async function reachDrifts(input: Input, watch: Watch, inventory: Inventory, changed: ReadonlySet<Watched>) {
  const earlier = earlierText(input, inventory);
  const before = reachedIn(input);
  const known = new Set(before.map(({ name, digest }) => `${name} ${digest}`));
  const differing = reachedNames(watch).filter(({ name, digest }) => !known.has(`${name} ${digest}`));
  const pieces = new Set(differing.flatMap(({ pieces }) => pieces.map(({ piece }) => piece)));
  /** What changed code newly leads to is no news. */
  const followsFromAnother = ({ pieces: [first], by }: ReachedName): boolean =>
    first?.from ? pieces.has(first.from.piece) : changed.has(by);
  const drifts: Drift[] = [];
  for (const one of differing) {
    const { name, by, pieces: [first] } = one;
    const file = await inventory.sources(one.file);
    const namesakes = before.filter((old) => old.name === name);
    const old = namesakes.find(({ file }) => file === one.file) ?? namesakes[0];
    if (!first || "fault" in file || (!old && followsFromAnother(one))) continue;
    const path = `${labelNow(by)} ${stepsTo(first, by.file.path).join(", which ")}`;
    const how = old
      ? old.file === one.file ? "changed" : `is not the one of ${old.file} that was reviewed`
      : "is new to it";
    const place = file.placeAt(wholeLines(file.text, first.piece).from);
    const drift = { what: `${path}, which ${how}`, path: one.file, place };
    // A name can lead to pieces that lie far apart, and to a class without its methods.
    const isScattered = one.pieces.length > 1 || first.unit?.whole !== undefined;
    if (old?.file === one.file && isScattered) {
      const texts = diffed(
        await earlier.ofLines({ file: old.file, lines: "1-999999999" }),
        file.text.replace(/\n$/, ""),
      );
      drifts.push({
        ...drift,
        ...texts,
        whole: true,
        within: linesOfPieces(file, one.pieces.map(({ piece }) => piece)),
      });
      continue;
    }
    const after = await textOfName(file, name, input.compare);
    drifts.push({ ...drift, ...old ? diffed(await earlier.ofName(old.file, name), after) : { before: null, after } });
  }
  return drifts;
}

/** A site that is marked elsewhere now, while its old file still defines it, may be a copy that nothing runs. */
async function copyDrifts(input: Input, { watched }: Watch, inventory: Inventory): Promise<Drift[]> {
  const drifts: Drift[] = [];
  const sites = watched.filter(({ role }) => role === "site");
  for (const old of input.sites) {
    if (sites.some(({ file, own }) => file.path === old.file && shortened(own) === ownOf(old))) continue;
    const now = sites.find(({ own }) => shortened(own) === ownOf(old));
    const file = now && await inventory.sources(old.file);
    if (!now || !file || "fault" in file) continue;
    const { units, parsed } = await file.structure(input.compare);
    const isLeft = units.some(({ name }) => name === old.name) || (old.name === WHOLE_FILE && !parsed);
    const what =
      `the site in ${old.file} (${old.name}) is now marked in ${now.file.path}, and is still in ${old.file} too`;
    if (isLeft) drifts.push({ what, path: now.file.path, ...NO_DIFF, place: placeNow(now) });
  }
  return drifts;
}

async function callerDrifts(input: Input, { watched }: Watch, inventory: Inventory): Promise<Drift[]> {
  const drifts: Drift[] = [];
  for (const [old, now] of paired(savedIn(input), watched)) {
    if (old.called_in === undefined || await callerOf(now, input.compare, inventory, old.called_in)) continue;
    const name = await functionOf(now, input.compare);
    const what = `nothing but tests calls \`${name}\` any more, which is ${labelNow(now)}; ${old.called_in} did`;
    if (name !== null) drifts.push({ what, path: old.called_in, ...NO_DIFF, place: placeNow(now) });
  }
  return drifts;
}

/** Of a review whose digest still fits: the signs that its sites no longer run. */
export async function disuseDrifts(input: Input, watch: Watch, inventory: Inventory): Promise<Drift[]> {
  return [...await copyDrifts(input, watch, inventory), ...await callerDrifts(input, watch, inventory)];
}

export async function watchDrifts(input: Input, watch: Watch, inventory: Inventory): Promise<Drift[]> {
  const { anchor, watched } = watch;
  const earlier = earlierText(input, inventory);
  const drifts: Drift[] = [];
  if (shortened(watch.claim) !== input.claim.digest) {
    const { from, to } = wholeLines(anchor.file.text, claimExtent(anchor));
    const texts = diffed(await earlier.ofLines(input.claim), anchor.file.text.slice(from, to));
    drifts.push({
      what: `the claim in ${anchor.file.path} changed`,
      path: anchor.file.path,
      ...texts,
      place: anchor.file.placeAt(from),
    });
  }
  const before = savedIn(input);
  const pairs = paired(before, watched);
  const changed = new Set(watched);
  for (const old of before) {
    const now = pairs.get(old);
    const found = now ? await pairDrift(old, now, earlier) : [await goneDrift(old, watch, earlier)];
    if (now && found.length === 0) changed.delete(now);
    drifts.push(...found);
  }
  const kept = new Set(pairs.values());
  for (const one of watched.filter((one) => !kept.has(one))) {
    const what = `there is a new ${labelNow(one).replace(/^the /, "")}`;
    drifts.push({ what, path: one.file.path, before: null, after: textNow(one), place: placeNow(one) });
  }
  drifts.push(...await reachDrifts(input, watch, inventory, changed));
  if (drifts.length > 0) return drifts;

  const names = new Set(reachedNames(watch).map(({ name }) => name));
  const lost = reachedIn(input).find(({ name }) => !names.has(name));
  const what = lost
    ? `its code no longer reaches \`${lost.name.replace(/=$/, "")}\` in ${lost.file}`
    : "a name that its code or a test uses now means something else; see their imports";
  const [first] = watched;
  return [{ what, path: (first ?? anchor).file.path, ...NO_DIFF, place: first ? placeNow(first) : placeOf(anchor) }];
}
