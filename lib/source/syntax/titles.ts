// What a test runner calls a test, and the groups around it.

import type { Definition } from "../outline.ts";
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
