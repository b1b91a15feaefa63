// Which files hold markers, and which of them are the specification.

import type { Config } from "../../config/config.ts";
import { type Finding, findingOf } from "../../findings/finding.ts";
import { rulesOf } from "../../findings/rule.ts";
import { pathspecMatcher } from "../../git/pathspec.ts";
import { inBatches } from "../../runtime/batches.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { languageOf } from "../../source/languages.ts";
import { decodeText, type Fault, lossyText, toByteString, utf16Of } from "../../text/encoding.ts";
import { extensionOf, isUnder, parentOf } from "../../text/paths.ts";
import { byText } from "../../text/wording.ts";
import type { Cache } from "../../tree/cache.ts";
import type { Tree } from "../../tree/tree.ts";
import { isProse, type SourceFile, sourceFile } from "./sources.ts";

export const SCAN_RULES = rulesOf("validations", {
  source_unreadable: {
    level: "error",
    what: "A specification or source file cannot be read.",
    why: "It may hold anchors, sites or tests that would go unchecked.",
    mend: "make it a readable UTF-8 file, or list it under `validations.exclude`",
  },
});

const finding = findingOf(SCAN_RULES);

export const SAGE_SPECS = "md/design";

const MARKER =
  /\{(?:anchor|test|spec)\}`|sage::test|<!--\s*end anchor|(?:\/\/|[#*;%]|--)[ \t]?[ \t]?>>[ \t\r]*(?:\*\/|-->|$)/m;
/** Git searches bytes, so it also has to name the files in UTF-16. */
const MARKER_OR_WIDE = new RegExp(`${MARKER.source}|^\\xff\\xfe|^\\xfe\\xff`);

/** These quote code, comments included, and have none of their own. */
const QUOTING = new Set([
  "json",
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

export interface Scan {
  /** In order of path. */
  readonly files: readonly SourceFile[];
  readonly unreadable: readonly Finding[];
  /** What goes before the names of the anchors a file defines; null when it is not part of the specification. */
  prefixOf(path: string): string | null;
}

async function specRoots(tree: Tree, { specs }: Config["validations"]): Promise<readonly string[]> {
  if (specs.length === 0) {
    const entries = await tree.list(SAGE_SPECS);
    return "fault" in entries && entries.cause === "absent" ? [""] : [SAGE_SPECS];
  }
  const files = await tree.files();
  const missing = specs.find((root) => !files.some((path) => isUnder(path, root)));
  if (missing === undefined) return specs;
  throw new Refusal(`validations.specs names ${missing}, and the project has no file there; correct the path`);
}

export async function scan(tree: Tree, settings: Config["validations"], cache: Cache): Promise<Scan> {
  const [roots, candidates] = await Promise.all([
    specRoots(tree, settings),
    tree.search(MARKER_OR_WIDE, settings.dir),
  ]);
  const rootOf = (path: string): string | undefined => roots.find((root) => isUnder(path, root));
  const isSpec = (path: string): boolean => Boolean(rootOf(path)) && (isProse(path) || roots.includes(path));
  const isExcluded = settings.exclude.length === 0 ? () => false : pathspecMatcher(settings.exclude);
  // A symbolic link matches no search, and must not pass for a specification with no rules.
  const named = roots.includes("") ? [] : (await tree.files()).filter(isSpec);
  const paths = [...new Set([...candidates, ...named])]
    .filter((path) => !QUOTING.has(extensionOf(path)) && !isExcluded(toByteString(path))).sort(byText);

  async function open(path: string): Promise<SourceFile | Fault | null> {
    const bytes = await tree.read(path);
    const isCode = isProse(path) || languageOf(path) !== undefined;
    if ("fault" in bytes) {
      // A name that is not UTF-8 cannot be opened, though the file is there.
      if (bytes.cause === "absent" && path.includes("\ufffd")) return { fault: "its name is not UTF-8" };
      if (
        bytes.cause === "absent" || bytes.cause === "directory" ||
        (bytes.cause === "inner_link" && !roots.includes(path))
      ) return null;
      const unseen = ["link", "inner_link", "special"].includes(bytes.cause)
        ? isSpec(path)
        : isCode || bytes.cause !== "too_large";
      return unseen ? bytes : null;
    }
    if (!isCode && !utf16Of(bytes) && bytes.subarray(0, 8000).includes(0)) return null;
    const text = decodeText(bytes);
    if (typeof text === "string") return MARKER.test(text) ? sourceFile(path, text, cache) : null;
    return isSpec(path) || MARKER.test(lossyText(bytes).replaceAll("\0", "")) ? text : null;
  }

  const files: SourceFile[] = [];
  const unreadable: Finding[] = [];
  for (const [index, file] of (await inBatches(paths, open)).entries()) {
    const path = paths[index] ?? "";
    if (file && "fault" in file) {
      unreadable.push(finding("source_unreadable", path, `cannot read ${path}: ${file.fault}`, { file: path }));
    } else if (file) files.push(file);
  }
  return {
    files,
    unreadable,
    prefixOf(path) {
      const root = isProse(path) ? rootOf(path) : undefined;
      if (root === undefined) return null;
      if ((settings.names ?? (root !== "" && isUnder(root, SAGE_SPECS) ? "path" : "literal")) === "literal") return "";
      const base = root === path ? parentOf(root) : root;
      return `${
        path.slice(base && base.length + 1 || 0).replace(/\.\w+$/, "").replaceAll("-", "_").replaceAll("/", ".")
      }.`;
    },
  };
}
