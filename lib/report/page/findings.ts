// Findings: the same ones that `check` prints, and those that it sets aside.

import type { Target } from "../../findings/finding.ts";
import type { Mark } from "../../trail/marks.ts";
import type { FindingRow, Report } from "../model.ts";
import { badge } from "./badge.ts";
import { diffLines } from "./code.ts";
import { type Child, h, link, section, withCode } from "./dom.ts";
import { listing } from "./listing.ts";
import { pagedList } from "./paged.ts";
import type { Screen } from "./view.ts";

const REASONS = {
  baseline: "Set aside: the baseline accepts this very finding.",
  levels: "Set aside: `levels` in the config turns this code off.",
};

const markOf = ({ level, by }: FindingRow): Mark =>
  by ? { word: "set aside", tone: "plain" } : { word: level, tone: level === "error" ? "bad" : "warn" };

function linkTo({ anchors, plans, commits }: Report, { target }: FindingRow): Child {
  if (!target) return null;
  const [rows, route, noun] = ({
    anchor: [anchors, "spec", "anchor"],
    intent: [plans, "plans", "plan"],
    commit: [commits, "commits", "commit"],
  } as const)[target.kind];
  return rows.some(({ id }) => id === target.id) && link(`Open the ${noun}`, route, target.id);
}

/** A brief finding leaves out what its message quotes, and leads to the whole. */
export function findingItem(report: Report, found: FindingRow, { brief = false, linked = true } = {}): HTMLElement {
  const { id, code, where, sentence, diff, items, by } = found;
  const name = h("code", { class: "name" }, code);
  return h(
    "li",
    { class: "finding" },
    h(
      "div",
      { class: "meta" },
      badge(markOf(found)),
      brief ? h("a", { href: `#/findings/${id}`, class: "own" }, name) : name,
      h("code", { class: "muted" }, where),
      linked && linkTo(report, found),
    ),
    h("p", {}, sentence),
    !brief && diff.length > 0 && diffLines(`finding ${id}`, diff),
    items.length > 0 && (!brief || !linked) && h("p", { class: "quoted" }, items.map((item) => `- ${item}`).join("\n")),
    h(
      "p",
      { class: "help" },
      by ? withCode(REASONS[by]) : [h("strong", {}, "To mend: "), withCode(brief ? found.remedy : found.help)],
    ),
  );
}

const rankOf = ({ by, level }: FindingRow): number => by ? 2 : level === "warning" ? 1 : 0;

export const errorsFirst = (findings: readonly FindingRow[]): FindingRow[] =>
  findings.toSorted((a, b) => rankOf(a) - rankOf(b));

export const findingText = ({ check, code, subject, sentence, diff, items, where, target }: FindingRow): string =>
  [check, code, subject, sentence, ...diff, ...items, where, target?.id].join(" ");

export function findingsSection(report: Report, found: readonly FindingRow[]): Child {
  const item = (row: FindingRow): Child => findingItem(report, row, { brief: true, linked: false });
  return found.length > 0 && section("Findings", pagedList("findings", errorsFirst(found), item));
}

/** A null id is that of a message which is no commit yet. */
export function findingsOfTarget(report: Report, kind: Target["kind"], id: string | null): Child {
  const isAbout = ({ target }: FindingRow): boolean => target ? target.kind === kind && target.id === id : id === null;
  return findingsSection(report, report.findings.filter(isAbout));
}

export const findingView = (report: Report, found: FindingRow): Screen => ({
  title: found.code,
  lead: link("All findings", "findings"),
  body: h("ul", { class: "card rows" }, findingItem(report, found)),
});

export const findingsView = (report: Report): Screen => ({
  title: "Findings",
  lead: report.summary,
  body: report.findings.length === 0 ? h("p", { class: "card empty" }, "Nothing is open.") : listing({
    noun: "findings",
    items: errorsFirst(report.findings),
    textOf: findingText,
    marksOf: (found) => [markOf(found)],
    render: (items) => pagedList("findings", items, (found) => findingItem(report, found)),
  }),
});
