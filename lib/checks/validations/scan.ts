// Which files hold markers, and which of them are the specification.

import { inBatches } from "../../runtime/batches.ts";
import { isProse } from "../../specs/prose.ts";
import { firstAnchorOffset, isUnreadDocument } from "../../specs/unread_formats.ts";
import { decodeText, type Fault, lossyText, utf16Of } from "../../text/encoding.ts";
import { extensionOf, isUnder, parentOf } from "../../text/paths.ts";
import type { Place } from "../../text/place.ts";
import { byText } from "../../text/wording.ts";
import type { Cache } from "../../tree/cache.ts";
import type { Tree, Unreadable } from "../../tree/tree.ts";
import { MARKER, MARKER_OR_WIDE } from "./marker_pattern.ts";
import { SAGE_SPECS } from "./records/sage.ts";
import { fileInView, type SourceFile } from "./sources.ts";
import type { View } from "./view.ts";

/** These quote code, comments included, and have none of their own. */
const QUOTING = new Set([
  "jsonl",
  "sarif",
  "ipynb",
  "patch",
  "diff",
  "log",
  "orig",
  "rej",
  "snap",
  "map",
  "csv",
]);

/** A check's findings in any format, a brief, or the report: they quote markers. */
const OUR_OUTPUT = new RegExp(
  [
    /^(?:ok|failed): checked \d/,
    /^ {2}help: .*`countersign /,
    /^::(?:error|warning) .{0,500}title=/,
    /^# Review of \S+\n\nYou are reviewing one rule/,
    /^<testsuites name="countersign"/,
    /"(?:check_name|ruleId|code)": ?"(?:anchor|validation|marker|region)_/,
    /<meta name="generator" content="countersign/,
  ].map(({ source }) => source).join("|"),
  "m",
);

/** In JSON, only what is plainly a comment. Its strings may quote anything. */
const COMMENT_IN_JSON = /(?:^[ \t]*(?:\/\/|\/?\*)[^"\n]{0,200}|[\w"\]}{[,] +\/[/*] ?)\{(?:anchor|test)\}`[^"\n]*$/m;
const PLAIN_MARKER = /\{(?:anchor|test)\}`/;

const BACKUP = /(?:~|\.(?:bak|old|sw[op])|(?:^|\/)#[^/]*#)$/;

export interface UnreadableFile extends Fault {
  readonly path: string;
}

/** A document in a format that is not read. */
export interface UnreadDocument {
  readonly path: string;
  /** Its first anchor; null when it only lies where the specification is. */
  readonly anchor: Place | null;
}

export interface Scan {
  /** In order of path. */
  readonly files: readonly SourceFile[];
  readonly unreadable: readonly UnreadableFile[];
  readonly documents: readonly UnreadDocument[];
}

/** What goes before the names of the anchors a file defines; null when it is not part of the specification. */
export function prefixOf({ roots, names, readsAnchors }: View, path: string): string | null {
  const root = roots.find((root) => isUnder(path, root));
  if (root === undefined || !isProse(path) || !readsAnchors) return null;
  const naming = names ?? (isUnder(root, SAGE_SPECS) ? "path" : "literal");
  if (naming === "literal") return "";
  const directory = root === path ? parentOf(root) : root;
  const relative = directory === "" ? path : path.slice(directory.length + 1);
  // As in SAGE, a folder's README takes the folder's name.
  const stem = relative.replace(/\.\w+$/, "");
  const named = isUnder(root, SAGE_SPECS) ? stem.replace(/\/README$/, "") : stem;
  const dotted = named.replaceAll("-", "_").replaceAll("/", ".");
  return `${dotted}.`;
}

const liesIn = (roots: readonly string[], path: string): boolean =>
  roots.some((root) => root !== "" && isUnder(path, root));

/** Whether a file is part of the specification by where it lies, whatever it holds. */
const isSpec = ({ roots, formats }: View, path: string): boolean =>
  roots.includes(path) || (isProse(path) && liesIn(roots, path)) || formats.some((format) => format.isSpec(path));

function isMarked({ formats }: View, path: string, text: string): boolean {
  return MARKER.test(text) || formats.some(({ format, isSpec, isCode }) => {
    return isProse(path) ? isSpec(path) && format.hint.test(text) : isCode(path) && format.notation?.hint.test(text);
  });
}

const hasReader = (view: View, path: string): boolean => isProse(path) || view.languageOf(path) !== undefined;

/** Whether a file that gave no bytes could hold markers that now go unseen. */
function couldHideMarkers(view: View, path: string, { cause }: Unreadable): boolean {
  switch (cause) {
    case "absent":
    case "directory":
      return false;
    case "inner_link":
      return view.roots.includes(path);
    case "link":
    case "special":
      return isSpec(view, path);
    case "too_large":
      return hasReader(view, path);
    default:
      return true;
  }
}

/** Null for a file that is of no concern. */
async function open(tree: Tree, view: View, cache: Cache, path: string): Promise<SourceFile | Fault | null> {
  const bytes = await tree.read(path);
  const isJson = extensionOf(path) === "json";
  if ("fault" in bytes) {
    // A name that is not UTF-8 cannot be opened, though the file is there.
    if (bytes.cause === "absent" && path.includes("\ufffd")) return { fault: "its name is not UTF-8" };
    if (couldHideMarkers(view, path, bytes)) return bytes;
    return bytes.cause === "too_large" && !isJson && await tree.matches?.(path, PLAIN_MARKER) ? bytes : null;
  }
  if (isJson && !COMMENT_IN_JSON.test(lossyText(bytes))) return null;
  const isBinary = !hasReader(view, path) && !utf16Of(bytes) && bytes.subarray(0, 8000).includes(0);
  if (isBinary) return null;
  const text = decodeText(bytes);
  if (typeof text === "string" && !hasReader(view, path) && OUR_OUTPUT.test(text)) return null;
  if (typeof text === "string") return isMarked(view, path, text) ? fileInView(view, path, text, cache) : null;
  return isSpec(view, path) || isMarked(view, path, lossyText(bytes).replaceAll("\0", "")) ? text : null;
}

function unreadDocuments(view: View, underRoots: readonly string[], files: readonly SourceFile[]): UnreadDocument[] {
  const documents = new Map<string, UnreadDocument>();
  for (const path of underRoots) {
    const isConfigured = liesIn(view.configured, path) && !view.isExcluded(path);
    if (isConfigured && isUnreadDocument(path)) documents.set(path, { path, anchor: null });
  }
  for (const { path, text, placeAt } of files) {
    const offset = isUnreadDocument(path) ? firstAnchorOffset(text) : null;
    if (offset !== null) documents.set(path, { path, anchor: placeAt(offset) });
  }
  return [...documents.values()];
}

export async function scan(tree: Tree, view: View, cache: Cache, only?: readonly string[]): Promise<Scan> {
  const hints = [MARKER_OR_WIDE, ...view.formats.flatMap(({ format }) => format.notation?.hint ?? [])];
  const candidates = only ??
    await tree.search(new RegExp(hints.map(({ source }) => source).join("|")), view.unsearched);
  const hasRoots = view.formats.length > 0 || view.roots.some((root) => root !== "");
  const listed = hasRoots && !only ? await tree.files() : [];
  const underRoots = listed.filter((path) => liesIn(view.roots, path));
  // A symbolic link matches no search, and must not pass for a specification with no rules.
  const specs = listed.filter((path) => isSpec(view, path));
  const paths = [...new Set([...candidates, ...specs])]
    .filter((path) => !QUOTING.has(extensionOf(path)) && !BACKUP.test(path) && !view.isExcluded(path)).sort(byText);

  const files: SourceFile[] = [];
  const unreadable: UnreadableFile[] = [];
  // Few at a time, since any of them may be a video that git has not been told of.
  const opened = await inBatches(paths, async (path) => ({ path, file: await open(tree, view, cache, path) }), 3);
  for (const { path, file } of opened) {
    if (file === null) continue;
    if ("fault" in file) unreadable.push({ path, fault: file.fault });
    else files.push(file);
  }
  return { files, unreadable, documents: unreadDocuments(view, underRoots, files) };
}
