// The first screen: green or red, the counts, and what to do first.

import type { CheckName } from "../../findings/codes.ts";
import { counted, shortId } from "../../text/wording.ts";
import type { FindingRow, Report } from "../model.ts";
import { countsOf, sign, type Tone, toneOf, wordFor } from "./badge.ts";
import { commitStatus } from "./commits.ts";
import { address, type Child, h, section } from "./dom.ts";
import { errorsFirst, findingItem } from "./findings.ts";
import { planStatus } from "./plans.ts";
import { howToStart, PARTS, type View } from "./view.ts";

const FIRST_STEPS = 5;
const ORDER: readonly Tone[] = ["good", "warn", "bad", "plain"];

function card(report: Report, check: CheckName, noun: string, statuses: readonly string[]): HTMLElement {
  const { route, title } = PARTS[check];
  const counts = [...countsOf(statuses)].sort(([a], [b]) => ORDER.indexOf(toneOf(a)) - ORDER.indexOf(toneOf(b)));
  const levels = countsOf(report.findings.filter((found) => found.check === check).map(({ level }) => level));
  const open = [...levels].sort().map(([level, count]) => counted(count, level)).join(", ");
  const meter = counts.map(([status, count]) => {
    const part = h("span", { class: toneOf(status) });
    part.style.flexGrow = String(count);
    return part;
  });
  const lines = counts.map(([status, count]) =>
    h(
      "li",
      { class: toneOf(status) },
      sign(toneOf(status)),
      h("a", { href: `${address(route)}?status=${encodeURIComponent(status)}` }, wordFor(status)),
      h("span", {}, count.toLocaleString("en")),
    )
  );
  return h(
    "section",
    { class: "card summary" },
    h(
      "h2",
      {},
      h("a", { href: address(route) }, title),
      h("span", { class: "muted" }, open || (statuses.length ? "no findings" : "")),
    ),
    statuses.length === 0 ? h("p", { class: "muted" }, howToStart(report, check)) : [
      h(
        "p",
        { class: "figure" },
        statuses.length.toLocaleString("en"),
        h("span", {}, ` ${noun}${statuses.length === 1 ? "" : "s"}`),
      ),
      h("div", { class: "meter", "aria-hidden": "true" }, meter),
      h("ul", {}, lines),
    ],
  );
}

function firstSteps(report: Report): Child {
  const ranked = errorsFirst(report.findings);
  // One of each kind says more than five alike.
  const firstOfCode = new Map<string, FindingRow>();
  for (const found of ranked) if (!firstOfCode.has(found.code)) firstOfCode.set(found.code, found);
  const steps = [...firstOfCode.values()].slice(0, FIRST_STEPS);
  return steps.length > 0 && section(
    "What to do first",
    h("ol", { class: "card rows" }, steps.map((found) => findingItem(report, found, { brief: true }))),
    ranked.length > steps.length &&
      h("p", {}, h("a", { href: "#/findings" }, `All ${ranked.length.toLocaleString("en")} findings`)),
  );
}

export function overview(report: Report): View {
  const tone = report.ok ? "good" : "bad";
  const fact = (name: string, value: Child): Child => value && h("div", {}, h("dt", {}, name), h("dd", {}, value));
  return {
    title: report.name ? `Review audit of ${report.name}` : "Review audit",
    body: [
      h(
        "div",
        { class: `verdict ${tone}` },
        sign(tone),
        h(
          "div",
          {},
          h("p", { class: "headline" }, report.ok ? "Passing: nothing blocks" : "Failing: reviews need attention"),
          h("p", {}, report.summary),
        ),
        h(
          "dl",
          {},
          fact("Judged", report.source),
          fact("Revision", report.commit && h("code", { title: report.commit }, shortId(report.commit))),
          fact("Range", report.range && h("code", {}, report.range.replace(/\b[0-9a-f]{40,}\b/g, shortId))),
        ),
      ),
      h(
        "div",
        { class: "cards" },
        card(report, "validations", "anchor", report.anchors.map(({ state }) => state)),
        card(report, "intents", "intent", report.plans.map(planStatus)),
        card(report, "verdicts", "commit", report.commits.map(commitStatus)),
      ),
      firstSteps(report),
      report.notes.length > 0 &&
      section("Notes", h("ul", { class: "card rows" }, report.notes.map((note) => h("li", {}, note)))),
    ],
  };
}
