// The answer that every view leads with, and the exceptions to it.

import { counted, listed } from "../../text/wording.ts";
import { type ChangeException, worstFirst } from "../../trail/exceptions.ts";
import type { LandedChange } from "../../trail/landed_changes.ts";
import type { Report } from "../model.ts";
import { badge } from "./badge.ts";
import { type Child, h, link, moment, person, section, withCode } from "./dom.ts";
import { listing } from "./listing.ts";
import { pagedTable } from "./paged.ts";

function periodOf({ from, to }: Report): string {
  if (from && to) return `From ${from} to ${to}, `;
  return from ? `Since ${from}, ` : to ? `Up to ${to}, ` : "";
}

/** Null where nothing that has landed was judged. */
export function answer(report: Report): Child {
  const { summary: { changes, reviewed_before_landing: reviewed, exceptions }, branches, root, ledger_commits } =
    report.audit;
  if (branches.length === 0 || !report.hasGates) return null;
  const landed = `${periodOf(report)}${changes.toLocaleString("en")} ${
    changes === 1 ? "change" : "changes"
  } landed on ${listed(branches.map(({ name }) => name))}.`;
  const others = `${exceptions.toLocaleString("en")} ${exceptions === 1 ? "is an exception" : "are exceptions"}`;
  return h(
    "p",
    { class: "card padded answer" },
    h("strong", {}, landed),
    changes > 0 && [
      ` ${reviewed.toLocaleString("en")} ${
        reviewed === 1 ? "was" : "were"
      } reviewed before landing by someone other than ${
        reviewed === 1 ? "its" : "their"
      } author, a model or a person. `,
      exceptions > 0 ? [h("a", { href: "#/ledger" }, others), "."] : "There is no exception.",
    ],
    root && ledger_commits.length === 0 &&
      withCode(
        " This clone has no ledger, so no review can be seen: run `countersign ledger fetch`, and make the report again.",
      ),
  );
}

export function requestName({ request, link: href }: LandedChange): Child {
  const name = request !== null && `request ${request}`;
  return name && href && /^https?:\/\//.test(href) ? h("a", { href }, name) : name;
}

export const changeCell = (change: LandedChange): Child => [
  link(change.title || "An empty message", "commits", change.commit),
  h(
    "div",
    { class: "muted" },
    change.request !== null && [requestName(change), " "],
    `on ${change.branch}, by `,
    person(change.author),
  ),
];

export const exceptionBadge = ({ kind }: ChangeException): Child => badge({ word: kind, tone: "warn" });

export const exceptionText = ({ kind, gate, who, why }: ChangeException): string => [kind, gate, who, why].join(" ");

/** Each change once, with all that is to be said of it. */
export function exceptionList({ audit }: Report, isFiltered: boolean): Child {
  const changes = audit.changes.filter(({ exceptions }) => exceptions.length > 0)
    .sort(({ exceptions: [a] }, { exceptions: [b] }) => a && b ? worstFirst(a, b) : 0);
  const said = (one: ChangeException, { landed_at, landed_by, request, time_is_recorded }: LandedChange): Child =>
    h(
      "div",
      { class: "exception" },
      exceptionBadge(one),
      h(
        "span",
        { class: "muted" },
        " ",
        one.when === landed_at && one.who === landed_by && one.who !== null && (request ? "merged " : "pushed "),
        one.who !== null && ["by ", person(one.who), ", "],
        moment(one.when),
        one.when === landed_at && !time_is_recorded && " (not recorded: from the commits' dates)",
        one.gate !== null && `, gate ${one.gate}`,
      ),
      h("div", { class: "quoted" }, one.why),
    );
  const table = (items: readonly LandedChange[]): Child =>
    pagedTable(
      "exceptions",
      ["Change", "What, who, when and why"],
      items,
      (change) => [changeCell(change), change.exceptions.map((one) => said(one, change))],
    );
  const list = (): Child =>
    listing({
      noun: "exceptions",
      items: changes,
      textOf: ({ title, author, request, commit, exceptions }) =>
        [title, author, request, commit, ...exceptions.map(exceptionText)].join(" "),
      marksOf: ({ exceptions }) => exceptions.map(({ kind }) => ({ word: kind, tone: "warn" })),
      render: table,
    });
  return changes.length > 0 &&
    section(`${counted(changes.length, "exception")}, worst first`, isFiltered ? list() : table(changes));
}
