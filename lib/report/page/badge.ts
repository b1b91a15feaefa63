// Every status has a word and a sign of its own; colour only repeats them.

import { h } from "./dom.ts";

export type Tone = "good" | "bad" | "warn" | "plain";

const SIGNS: Record<Tone, string> = { good: "✓", bad: "✕", warn: "!", plain: "–" };

const TONES: Record<Exclude<Tone, "bad">, readonly string[]> = {
  good: ["accepted", "implemented", "signed", "bound", "satisfied", "planned", "may start", "passing", "DONE"],
  warn: ["warning", "waived", "todo", "present", "open", "unknown", "BLOCKED"],
  plain: [
    "not_applicable",
    "history",
    "carried",
    "retired",
    "rejected",
    "not required",
    "not observed",
    "READY",
    "ACTIVE",
    "VERIFY",
    "CANCELLED",
  ],
};

const WORDS = new Map([["todo", "TODO"], ["not_applicable", "N/A"], ["present", "merely present"]]);

export const wordFor = (status: string): string =>
  WORDS.get(status) ?? status.replace(/^verdict_/, "").replaceAll("_", " ");

export const toneOf = (status: string): Tone =>
  (["good", "warn", "plain"] as const).find((tone) => TONES[tone].includes(status)) ?? "bad";

export const sign = (tone: Tone): HTMLElement => h("span", { class: "sign", "aria-hidden": "true" }, SIGNS[tone]);

export const badge = (status: string, count?: number, tone = toneOf(status)): HTMLElement =>
  h(
    "span",
    { class: `badge ${tone}` },
    sign(tone),
    count === undefined ? "" : `${count.toLocaleString("en")} `,
    wordFor(status),
  );

/** A badge for each status that occurs, with its count unless there is only one thing. */
export const badges = (counts: Iterable<readonly [string, number]>, single = false): HTMLElement =>
  h(
    "span",
    { class: "badges" },
    [...counts].filter(([, count]) => count > 0).map(([status, count]) => badge(status, single ? undefined : count)),
  );

export function countsOf(statuses: Iterable<string>): Map<string, number> {
  const counts = new Map<string, number>();
  for (const status of statuses) counts.set(status, (counts.get(status) ?? 0) + 1);
  return counts;
}
