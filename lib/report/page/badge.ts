// Every mark has a word and a sign of its own; colour only repeats them. Only an error is red.

import type { Mark, Tone } from "../../trail/marks.ts";
import { h } from "./dom.ts";

const SIGNS: Record<Tone, string> = { good: "✓", bad: "✕", warn: "!", plain: "–" };
const GOOD = ["implemented", "satisfied", "planned", "DONE"];
const NEUTRAL = ["not_applicable", "rejected", "not observed", "READY", "ACTIVE", "VERIFY", "CANCELLED"];
const WORDS = new Map([["todo", "TODO"], ["not_applicable", "N/A"]]);

export const wordFor = (name: string): string => name.replaceAll("_", " ");

/** What a record says of itself. Whether that fails the check is for the findings to say. */
export const stated = (state: string): Mark => ({
  word: WORDS.get(state) ?? wordFor(state),
  tone: GOOD.includes(state) ? "good" : NEUTRAL.includes(state) ? "plain" : "warn",
});

export const symbolOf = (tone: Tone): HTMLElement => h("span", { class: "sign", "aria-hidden": "true" }, SIGNS[tone]);

export const badge = ({ word, tone }: Mark, count?: number): HTMLElement =>
  h(
    "span",
    { class: `badge ${tone}` },
    symbolOf(tone),
    count === undefined ? "" : `${count.toLocaleString("en")} `,
    word,
  );

export const badges = (marks: readonly Mark[]): HTMLElement =>
  h("span", { class: "badges" }, marks.map((mark) => badge(mark)));

export const countedBadges = (counts: readonly (readonly [Mark, number])[]): HTMLElement =>
  h("span", { class: "badges" }, counts.map(([mark, count]) => badge(mark, count)));

const ORDER: readonly Tone[] = ["good", "warn", "bad", "plain"];

/** How many things have each word. */
export function marksCounted(things: readonly (readonly Mark[])[]): [Mark, number][] {
  const counts = new Map<string, [Mark, number]>();
  for (const marks of things) {
    for (const mark of new Map(marks.map((one) => [one.word, one])).values()) {
      counts.set(mark.word, [mark, (counts.get(mark.word)?.[1] ?? 0) + 1]);
    }
  }
  return [...counts.values()].sort(([a], [b]) => ORDER.indexOf(a.tone) - ORDER.indexOf(b.tone));
}
