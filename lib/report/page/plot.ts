// What reviewers found over time, as stacked bars. Each severity has a pattern as well as a colour.

import type { ChangeTrail } from "../../trail/changes.ts";
import { type Child, day, h, smallTable, svg } from "./dom.ts";

const RUNGS = ["major", "moderate", "minor"];
const HEIGHT = 190;
const LEFT = 44;
const TOP = 10;
const BOTTOM = 26;
const MOST_BARS = 48;
const DAY = 86_400;

export function plot(commits: readonly ChangeTrail[]): Child {
  const dated = commits.flatMap(({ time, gates }) =>
    time === null ? [] : gates.filter(({ credited }) => credited).flatMap(({ verdicts }) => verdicts)
      .map(({ major, moderate, minor }) => ({ day: Math.floor(time / DAY), counts: [major, moderate, minor] }))
  );
  if (dated.length === 0) return null;
  const first = dated.reduce((least, { day }) => Math.min(least, day), Infinity);
  const span = dated.reduce((most, { day }) => Math.max(most, day), first) - first + 1;
  const step = [1, 7, 14, 30, 91].find((days) => span / days <= MOST_BARS) ?? Math.ceil(span / MOST_BARS);
  const bars = Array.from(
    { length: Math.ceil(span / step) },
    (_, index) => ({ date: day((first + index * step) * DAY), counts: [0, 0, 0] }),
  );
  for (const { day, counts } of dated) {
    const bar = bars[Math.floor((day - first) / step)];
    if (bar) bar.counts = bar.counts.map((total, rung) => total + (counts[rung] ?? 0));
  }
  const width = Math.min(1100, document.documentElement.clientWidth - 72);
  const top = Math.ceil(Math.max(1, ...bars.map(({ counts }) => counts.reduce((a, b) => a + b))) / 2) * 2;
  const y = (count: number): number => HEIGHT - BOTTOM - count / top * (HEIGHT - TOP - BOTTOM);
  const slot = (width - LEFT) / bars.length;
  const thickness = Math.min(44, slot * 0.72);
  const labelEvery = Math.ceil(100 / slot);
  const box = (rung: number, x: number, y: number, width: number, height: number): Child =>
    svg("rect", { class: RUNGS[rung], x, y, width, height, fill: rung === 1 ? "url(#hatch)" : null });

  const hatch = svg("pattern", {
    id: "hatch",
    width: 5,
    height: 5,
    patternUnits: "userSpaceOnUse",
    patternTransform: "rotate(45)",
  }, svg("rect", { class: "stripe", width: 3, height: 5 }));
  const grid = [0, top / 2, top].map((count) => [
    svg("line", { x1: LEFT, x2: width, y1: y(count), y2: y(count) }),
    svg(
      "text",
      { x: LEFT - 8, y: y(count) + 4, "text-anchor": "end" },
      count.toLocaleString("en", { notation: "compact" }),
    ),
  ]);
  const stacks = bars.map(({ date, counts }, index) => {
    const middle = LEFT + (index + 0.5) * slot;
    let below = 0;
    return svg(
      "g",
      {},
      svg("title", {}, `${date}: ${counts.map((count, rung) => `${count} ${RUNGS[rung]}`).join(", ")}`),
      counts.map((count, rung) => {
        below += count;
        return count > 0 && box(rung, middle - thickness / 2, y(below), thickness, y(0) - y(count));
      }),
      index % labelEvery === 0 && middle + 36 < width &&
        svg("text", { x: middle, y: HEIGHT - 6, "text-anchor": "middle" }, date),
    );
  });
  const period = step === 1 ? "day" : step === 7 ? "week" : `${step} days`;
  return h(
    "figure",
    { class: "card padded plot" },
    h(
      "figcaption",
      {},
      h("strong", {}, `Reviewers' findings per ${period}`),
      RUNGS.map((name, rung) =>
        h("span", {}, svg("svg", { width: 14, height: 14, "aria-hidden": "true" }, box(rung, 1, 1, 12, 12)), name)
      ),
    ),
    svg(
      "svg",
      {
        viewBox: `0 0 ${width} ${HEIGHT}`,
        role: "img",
        "aria-label": `Findings per ${period}; the numbers follow in a table`,
      },
      hatch,
      grid,
      stacks,
    ),
    h(
      "details",
      {},
      h("summary", {}, "The numbers"),
      smallTable(["From", "Major", "Moderate", "Minor"], bars.map(({ date, counts }) => [date, ...counts])),
    ),
  );
}
