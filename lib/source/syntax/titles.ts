// What a test runner calls a test, and the groups around it.

import type { Definition, RunnerName } from "../outline.ts";
import { bodiesOf, type Item, type Source } from "./items.ts";

/** Stands for the part of a title that is only known when it runs. */
export const ANY_TITLE = "${}";

const STRING = String.raw`(["'\`])((?:(?!\1)[^\\\n]|\\.){1,300})\1`;
/** After `name:`, or else the last string that opens the arguments of a call. */
const NAMED = new RegExp(String.raw`\bname:\s*${STRING}`);
const FIRST_ARGUMENT = new RegExp(String.raw`(?:\(\s*|^[\w.]+ )${STRING}`, "g");
const GROUP = /^(?:(?:[\w$]+\.)?(?:describe|suite|context)\b|(?:\w+\s+){0,3}(?:class|mod)\s)/;

function titleOf(item: Item, source: Source, definitions: ReadonlyMap<number, Definition>): string[] {
  const defined = definitions.get(item.from)?.name.split(".").at(-1);
  if (defined !== undefined) return [defined];
  const end = bodiesOf(item.node, source).at(-1)?.startIndex ?? item.to;
  const head = source.code.slice(item.node.startIndex, Math.min(end, item.node.startIndex + 5000));
  if (/^(?:if|for|while|try|with)\b/.test(head)) return [];
  const title = ([...head.matchAll(FIRST_ARGUMENT)].at(-1) ?? NAMED.exec(head))?.[2];
  return title === undefined ? [] : [title.replace(/\\(.)/g, "$1")];
}

/** `nested` is a test and the items around it, innermost first. The titles are outermost first. */
export function titlesOf(
  [test, ...around]: readonly Item[],
  source: Source,
  definitions: ReadonlyMap<number, Definition>,
): string[] {
  const own = test ? titleOf(test, source, definitions) : [];
  if (!test || own.length === 0) return [];
  const isGroup = GROUP.test(source.code.slice(test.node.startIndex, test.node.startIndex + 80));
  const groups = around.toReversed().flatMap((item) => titleOf(item, source, definitions));
  return [...groups, ...own, ...isGroup ? [ANY_TITLE] : []];
}

const RSPEC_GROUP = /^(?:RSpec\.)?[xf]?(?:describe|context|feature)\b[( ]\s*/;
const RSPEC_SUBJECT = new RegExp(
  String.raw`^(?:(?:::)?([A-Z][\w:]*)(?![\w:.])|:(\w+[?!]?)|${
    STRING.replaceAll("\\1", "\\3")
  })(?:\s*,\s*(["'])(.*?)\5)?`,
);
/** Without a block, a string in the body would be taken for the title. */
const TITLED = new RegExp(String.raw`^(?:it|test|specify)[( ]\s*${STRING}`);
/** A test or group whose first argument is neither a string, nor options, nor its body. */
const COMPUTED =
  /^(?:(?:[\w$]+\.)?(?:describe|suite|context|it|test|step|Run)(?:\.(?:only|concurrent|sequential|serial))?)\(\s*(?!async\b|function\b|[\w$]+\s*=>)([\w$][^,]{0,200}),/;

function rspecTitles(head: string): string[] {
  const [, constant, symbol, , string, , more] = RSPEC_SUBJECT.exec(head.replace(RSPEC_GROUP, "")) ?? [];
  return [constant ?? symbol ?? string?.replace(/\\(.)/g, "$1") ?? ANY_TITLE, ...more ? [more] : []];
}

/** A class or function gives its name. `row.name` in a loop over rows is only known when it runs. */
function computedTitle(argument: string, around: readonly Item[], { code }: Source): string {
  const path = /^([\w$.]+)\.name$/.exec(argument)?.[1] ?? /^(?:[\w$]+\.)*[A-Z]+[a-z][\w$]*$/.exec(argument)?.[0];
  const names = path?.split(".") ?? [];
  const isBound = around.some(({ from, node }) => {
    const start = code.slice(from, Math.min(node.endIndex, from + 5000));
    const bound = /^for\b.*?\s(?:of|in|range)\s|\([^()]*\)\s*=>|[\w$]+\s*=>|\bfunction\s*[\w$]*\([^()]*\)/.exec(start);
    return bound?.[0].split(/[^\w$]+/).includes(names[0] ?? "");
  });
  return isBound ? ANY_TITLE : names.at(-1) ?? ANY_TITLE;
}

/** As `titlesOf`, whose answers stored records hold and which therefore cannot learn more. */
export function runnerNameOf(
  nested: readonly Item[],
  source: Source,
  definitions: ReadonlyMap<number, Definition>,
): RunnerName | undefined {
  const isRuby = source.language.grammar === "ruby";
  const heads = nested.map(({ node, to }) => source.code.slice(node.startIndex, Math.min(to, node.startIndex + 400)));
  const isRspec = isRuby && heads.some((head) => RSPEC_GROUP.test(head));
  const [own = [], ...around] = nested.map((item, depth): string[] => {
    const head = heads[depth] ?? "";
    if (isRspec && RSPEC_GROUP.test(head)) return rspecTitles(head);
    if (isRspec && definitions.has(item.from)) return [];
    // RSpec words an example that has no title after its matcher.
    if (isRspec && /^(?:it|specify|example)\s*(?:\{|do\b)/.test(head)) return [ANY_TITLE];
    const title = TITLED.exec(head)?.[2];
    if (title !== undefined) return [title.replace(/\\(.)/g, "$1")];
    const argument = COMPUTED.exec(head)?.[1]?.trim();
    if (argument !== undefined) return [computedTitle(argument, nested.slice(depth + 1), source)];
    return titleOf(item, source, definitions);
  });
  if (own.length === 0) return undefined;
  const titles = [...around.toReversed().flat(), ...own];
  return {
    titles: isRuby ? titles.map((title) => title.replace(/#\{[^}]*\}/g, () => ANY_TITLE)) : titles,
    isGroup: GROUP.test(heads[0] ?? "") || (isRspec && RSPEC_GROUP.test(heads[0] ?? "")),
  };
}
