// Commits against gates.

import { grouped } from "../../runtime/grouped.ts";
import { shortId } from "../../text/wording.ts";
import type { CommitRow, GateCell, Report } from "../model.ts";
import { badge, badges, countsOf, toneOf } from "./badge.ts";
import { address, type Child, day, h, section, smallTable } from "./dom.ts";
import { findingsAbout } from "./findings.ts";
import { listing, pagedTable } from "./listing.ts";
import { plot } from "./plot.ts";
import { emptyView, type View } from "./view.ts";

const MOST_COLUMNS = 5;

const MEANINGS =
  "Signed: a listed key vouches for this change. Bound: the change is the one that was reviewed. Merely present: a trailer that anyone could have typed. Carried: inside a request that was reviewed as a whole. Waived: an owner let it through.";

/** Its worst standing. */
export function commitStatus({ history, gates }: CommitRow): string {
  const standings = gates.map(({ standing }) => standing);
  const weakest = (["waived", "present", "carried", "bound", "signed"] as const).find((standing) =>
    standings.includes(standing)
  );
  return standings.find((standing) => toneOf(standing) === "bad") ?? weakest ?? (history ? "history" : "not required");
}

export const commitText = ({ id, title, author, gates }: CommitRow): string =>
  `${id} ${title} ${author} ${gates.map(({ gate, verdicts }) => `${gate} ${verdicts.map(([reviewer]) => reviewer)}`)}`;

const standingOf = (
  { standing, rebased }: GateCell,
): Child => [badge(standing), rebased && h("span", { class: "muted" }, " rebased")];

const sums = (verdicts: GateCell["verdicts"]): string[] =>
  ([1, 2, 3] as const).map((rung) =>
    verdicts.reduce((total, verdict) => total + verdict[rung], 0).toLocaleString("en")
  );

const byLine = ({ time, author }: CommitRow): string =>
  time === null ? "not committed yet" : `${day(time)} · ${author}`;

export const commitView = (report: Report, commit: CommitRow): View => ({
  title: commit.title || "An empty message",
  lead: [badge(commitStatus(commit)), " ", h("code", {}, commit.id), ` ${byLine(commit)}`],
  body: [
    findingsAbout(report, "verdicts", commit.id),
    section(
      "Gates",
      commit.gates.length === 0 ? h("p", { class: "card empty" }, "No verdict was required of this commit.") : h(
        "div",
        { class: "card" },
        smallTable(
          ["Gate", "Verdict", "Reviewer", "Major", "Moderate", "Minor"],
          commit.gates.map((
            cell,
          ) => [
            cell.gate,
            standingOf(cell),
            cell.verdicts.map(([reviewer]) => reviewer).join(", "),
            ...cell.verdicts.length ? sums(cell.verdicts) : ["", "", ""],
          ]),
        ),
      ),
    ),
  ],
});

export function commitsView(report: Report): View {
  if (report.commits.length === 0) return emptyView(report, "verdicts");
  const cells = report.commits.flatMap(({ gates }) => gates);
  const byGate = [...grouped(cells, ({ gate }) => [gate.toLowerCase()])];
  const byReviewer = [...grouped(cells.flatMap(({ verdicts }) => verdicts), ([reviewer]) => [reviewer])].sort((
    [, a],
    [, b],
  ) => b.length - a.length);
  const names = byGate.map(([name]) => name);
  const columns = ["Commit", ...names.length > MOST_COLUMNS ? ["Gates"] : names];
  const cellsOf = (commit: CommitRow): Child[] => [
    [
      h("a", { href: address("commits", commit.id ?? "message") }, commit.title || "An empty message"),
      h("div", { class: "muted" }, h("code", {}, shortId(commit.id ?? "")), ` ${byLine(commit)}`),
    ],
    ...names.length > MOST_COLUMNS
      ? [commit.gates.map((cell) => h("div", {}, `${cell.gate} `, standingOf(cell)))]
      : names.map((name) => {
        const cell = commit.gates.find(({ gate }) => gate.toLowerCase() === name);
        return cell ? standingOf(cell) : h("span", { class: "muted" }, commit.history ? "history" : "not required");
      }),
  ];
  const totals = (columns: string[], rows: Child[][]): Child =>
    h("div", { class: "card" }, smallTable([...columns, "Major", "Moderate", "Minor"], rows));
  return {
    title: "Commits",
    lead: MEANINGS,
    body: [
      cells.length === 0 && emptyView(report, "verdicts").body,
      plot(report.commits),
      cells.length > 0 && h(
        "div",
        { class: "pair" },
        section(
          "By gate",
          totals(
            ["Gate", "Verdicts"],
            byGate.map((
              [name, all],
            ) => [
              name,
              badges(countsOf(all.map(({ standing }) => standing))),
              ...sums(all.flatMap(({ verdicts }) => verdicts)),
            ]),
          ),
        ),
        section(
          "By reviewer",
          totals(
            ["Reviewer", "Reviews"],
            byReviewer.map(([name, all]) => [name, all.length.toLocaleString("en"), ...sums(all)]),
          ),
        ),
      ),
      section(
        "Each commit",
        listing({
          noun: "commits",
          items: report.commits,
          textOf: commitText,
          statusesOf: (commit) => [
            commitStatus(commit),
            ...commit.gates.map(({ standing }) => standing).filter((standing) => toneOf(standing) === "bad"),
          ],
          render: (items) => pagedTable(columns, items, cellsOf),
        }),
      ),
    ],
  };
}
