// tracey: `r[a.b-c]` opening a paragraph or a block quote, and `r[impl a.b-c]` in a comment.

import { pathspecFault, pathspecMatcher } from "../../git/pathspec.ts";
import type { CommentLine } from "../../source/markers.ts";
import type { MarkedCode } from "../../source/outline.ts";
import { gitPathOf } from "../../text/git_path.ts";
import { readText, type Tree } from "../../tree/tree.ts";
import type { Chapter } from "../chapter.ts";
import { isProse } from "../prose.ts";
import { endOfRule, isHeading, type ProseLine, proseLines } from "../prose_lines.ts";
import { anyMarkdown, isLiveCode, type RuleFormat, unparsed, type Whereabouts } from "../rule_format.ts";

const CONFIGS = ["styx", "yaml", "kdl"].map((ending) => `.config/tracey/config.${ending}`);
const ID = /^([\w-]+(?:\.[\w-]+)*)(?:\+([1-9]\d{0,8}))?$/;
/** Attributes such as `status=draft` may follow the id. */
const DEFINITION = /^((?:> ?)?)([a-z][a-z0-9]{0,15})\[([^\]]{1,300}?)(?: +\w+=[^\]]*)?\](?![([:])/;
const REFERENCE = /(?<![\w.\]])([a-z][a-z0-9]{0,15})\[(?:([a-z]+) +)?([^\]\s]{1,250})\]/g;

function read(text: string): Chapter {
  const chapter: Chapter = { anchors: [], references: [], flaws: [] };
  const lines = proseLines(text);
  for (const [index, line] of lines.entries()) {
    const [lead, quote, prefix, written = ""] = DEFINITION.exec(line.text) ?? [];
    const above = lines[index - 1];
    // Text such as `a[i] is…` may open a paragraph too.
    if (
      lead === undefined ||
      (prefix !== "r" && !(written.includes(".") || lead === line.text))
    ) continue;
    const opensBlock = !above || above.text.replace(">", "").trim() === "" || isHeading(above) ||
      (quote !== "" && !above.text.startsWith(">"));
    const [, name, version = "1"] = ID.exec(written) ?? [];
    const offset = line.from + (quote?.length ?? 0);
    if (!opensBlock || name === undefined) {
      const why = opensBlock
        ? `'${written}' is no id to tracey`
        : "a rule must open its paragraph; put a blank line above it";
      if (lead === line.text) chapter.flaws.push(unparsed(name ?? null, why, offset));
      continue;
    }
    const isOutside = (next: ProseLine): boolean =>
      next.isBlank || isHeading(next) || DEFINITION.test(next.text) && (quote !== "" || next.text.startsWith(">"));
    const claim = text.slice(line.from + lead.length, endOfRule(lines, index, isOutside));
    const bare = quote ? claim.replace(/^> ?/gm, "") : claim;
    chapter.anchors.push({ name, notation: `tracey ${prefix}`, version: Number(version), claim: bare.trim(), offset });
  }
  return chapter;
}

function roleOf(verb: string): MarkedCode["role"] | null {
  if (verb === "verify") return "test";
  return verb === "impl" ? "site" : null;
}

function* pointersIn(lines: readonly CommentLine[]) {
  let isIgnoring = false;
  let inFence = false;
  for (const [position, line] of lines.entries()) {
    const { body, adjoins, offset } = line;
    if (/@tracey:ignore-(?:start|end)/.test(body)) isIgnoring = body.includes("ignore-start");
    inFence = (adjoins && inFence) !== body.startsWith("```");
    if (isIgnoring || inFence || (adjoins && lines[position - 1]?.body.includes("@tracey:ignore-next-line"))) continue;
    const unquoted = body.replace(/(`+)[^`].*?\1/g, (code) => " ".repeat(code.length));
    for (const { 1: prefix, 2: verb, 3: written = "", index } of unquoted.matchAll(REFERENCE)) {
      const [, id = written, version = "1"] = ID.exec(written) ?? [];
      // Without a verb or a dot it may be an index, as in `r[i]`.
      const isDoubtful = verb === undefined && !/\w[.-]\w/.test(written);
      yield {
        id,
        notation: `tracey ${prefix}`,
        version: Number(version),
        role: roleOf(verb ?? "impl"),
        line,
        offset: offset + index,
        ...isDoubtful && { isDoubtful },
      };
    }
  }
}

interface Globs {
  readonly specs: string[];
  /** For each implementation. */
  readonly code: { include: string[]; exclude: string[] }[];
}

/** Its config has had three syntaxes. In each, a key comes before its patterns, and an implementation has a name. */
function globsIn(config: string): Globs {
  const globs: Globs = { specs: [], code: [] };
  let list: string[] | null = null;
  let implementation: Globs["code"][number] | null = null;
  let depth = 0;
  let implsAt = Infinity;
  for (const line of config.replace(/(?:^|\s)(?:\/\/|#).*/gm, "").split("\n")) {
    depth = line.trim() === "" ? depth : line.search(/\S/);
    if (depth <= implsAt) [implsAt, implementation] = [Infinity, null];
    for (const word of line.match(/(?:[^\s(){},:"'[\]]|\{[^\s{}]+\})+/g) ?? []) {
      if (word === "impls" || word === "impl") implsAt = depth;
      if (word === "name" && implsAt <= depth) globs.code.push(implementation = { include: [], exclude: [] });
      if (word === "include" || word === "test_include") list = implementation?.include ?? globs.specs;
      else if (word === "exclude") list = implementation?.exclude ?? null;
      else if (/^(?:name|source_url|prefix|impls?|specs?)$/.test(word)) list = null;
      else if (/[*./]/.test(word) && !word.startsWith("..")) list?.push(word.replace(/^\.\//, ""));
    }
  }
  return globs;
}

function matcher(globs: readonly string[]): (path: string) => boolean {
  const expanded = globs.flatMap((glob) => {
    const [, before = glob, choices = "", after = ""] = /^(.*?)\{(.*?)\}(.*)$/.exec(glob) ?? [];
    return choices.split(",").map((choice) => `:(glob)${before}${choice}${after}`);
  }).filter((pathspec) => !pathspecFault(pathspec));
  const matches = pathspecMatcher(expanded);
  return (path) => expanded.length > 0 && matches(gitPathOf(path));
}

async function layout(tree: Tree, roots: readonly string[]): Promise<Whereabouts> {
  const texts = await Promise.all(CONFIGS.map((path) => readText(tree, path)));
  const { specs, code } = globsIn(texts.find((text) => typeof text === "string") ?? "");
  const isListed = matcher(specs);
  const implementations = code.map(({ include, exclude }) =>
    [matcher(include.length > 0 ? include : ["**"]), matcher(exclude)] as const
  );
  return {
    isSpec: specs.length > 0 ? (path) => isProse(path) && isListed(path) : anyMarkdown(roots),
    isCode: (path) =>
      code.length === 0
        ? isLiveCode(roots, path)
        : implementations.some(([includes, excludes]) => includes(path) && !excludes(path)),
  };
}

export const tracey: RuleFormat = {
  name: "tracey",
  title: "tracey",
  home: "the files that its config includes, or else Markdown files outside folders of tests and examples",
  hint: /^(?:> ?)?[a-z][a-z0-9]*\[/m,
  notation: {
    name: "tracey",
    hint: /\br\[|\b[a-z][a-z0-9]*\[(?:impl |verify |depends |related |[\w-]+\.[\w.+-]+\])/,
    pointersIn,
  },
  layout,
  read,
};
