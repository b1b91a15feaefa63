// Findings: the same ones that `check` prints.

import type { CheckName } from "../../findings/codes.ts";
import type { FindingRow, Report } from "../model.ts";
import { badge } from "./badge.ts";
import { diffLines } from "./code.ts";
import { address, type Child, h, section, withCode } from "./dom.ts";
import { listing, pagedList } from "./listing.ts";
import { PARTS, type View } from "./view.ts";

function linkTo(report: Report, { check, about }: FindingRow): Child {
  const rows = { validations: report.anchors, intents: report.plans, verdicts: report.commits }[check];
  if (!about || !rows.some(({ id }) => id === about)) return null;
  return h(
    "a",
    { href: address(PARTS[check].route, about) },
    `Open the ${{ validations: "anchor", intents: "plan", verdicts: "commit" }[check]}`,
  );
}

/** A brief finding leaves out what its message quotes. */
export function findingItem(report: Report, found: FindingRow, { brief = false, linked = true } = {}): HTMLElement {
  const { sentence, diff, items } = found;
  return h(
    "li",
    { class: "finding" },
    h(
      "div",
      { class: "meta" },
      badge(found.level),
      h("code", { class: "name" }, found.code),
      h("code", { class: "muted" }, found.where),
      linked && linkTo(report, found),
    ),
    h("p", {}, sentence),
    !brief && diff.length > 0 && diffLines(diff),
    !brief && items.length > 0 && h("p", { class: "quoted" }, items.map((item) => `- ${item}`).join("\n")),
    h(
      "p",
      { class: "help" },
      h("strong", {}, "To mend: "),
      withCode(brief ? found.remedy : found.help),
    ),
  );
}

export const errorsFirst = (findings: readonly FindingRow[]): FindingRow[] =>
  findings.toSorted((a, b) => Number(a.level === "warning") - Number(b.level === "warning"));

export const findingText = ({ check, code, subject, sentence, diff, items, where }: FindingRow): string =>
  [check, code, subject, sentence, ...diff, ...items, where].join(" ");

export function findingsAbout(report: Report, check: CheckName, id: string | null): Child {
  const found = report.findings.filter((row) => row.check === check && row.about === id);
  const list = pagedList(errorsFirst(found), (row) => findingItem(report, row, { brief: true, linked: false }));
  return found.length > 0 && section("Open findings", list);
}

export const findingsView = (report: Report): View => ({
  title: "Findings",
  lead: report.summary,
  body: report.findings.length === 0 ? h("p", { class: "card empty" }, "Nothing is open.") : listing({
    noun: "findings",
    items: errorsFirst(report.findings),
    textOf: findingText,
    statusesOf: ({ level }) => [level],
    render: (items) => pagedList(items, (found) => findingItem(report, found)),
  }),
});
