// Which rules go to the reviewer together: those that it would read the same things for.

import type { Anchor } from "../../checks/validations/anchor.ts";

export type RuleGroup = [Anchor, ...Anchor[]];

const MOST_TOGETHER = 10;

/** A Kiro criterion belongs to a requirement. Any other rule without markers belongs to its specification. */
function tiesOf({ id, format, file, sites }: Anchor): string[] {
  const code = sites.filter(({ status }) => status === "ordinary").map((site) => `${site.file.path} ${site.to}`);
  if (format === "kiro") return [id.replace(/\.\d+$/, ""), ...code];
  return code.length > 0 ? code : [file.path];
}

/** In the order of their first rules. Small requirements of one specification share a call. */
export function ruleGroups(anchors: readonly Anchor[]): RuleGroup[] {
  const groups: RuleGroup[] = [];
  const byTie = new Map<string, RuleGroup>();
  for (const anchor of anchors) {
    const ties = tiesOf(anchor);
    const open = ties.map((tie) => byTie.get(tie)).find((group) => group && group.length < MOST_TOGETHER);
    const group = open ?? [anchor];
    if (open) open.push(anchor);
    else groups.push(group);
    for (const tie of ties) byTie.set(tie, group);
  }
  const packed: RuleGroup[] = [];
  for (const group of groups) {
    const last = packed.at(-1);
    const isAlike = last?.[0].file === group[0].file && group[0].format === "kiro";
    if (last && isAlike && last.length + group.length <= MOST_TOGETHER) last.push(...group);
    else packed.push(group);
  }
  return packed;
}
