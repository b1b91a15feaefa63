// Commits against gates.

import { grouped } from "../../runtime/grouped.ts";
import { shortId } from "../../text/wording.ts";
import type { ChangeTrail, GateTrail } from "../../trail/changes.ts";
import type { Report } from "../model.ts";
import { queryOf } from "./address.ts";
import { badges, countedBadges, marksCounted } from "./badge.ts";
import { byLine, commitTitle, sums } from "./commit.ts";
import { type Child, h, link, section, smallTable } from "./dom.ts";
import { listing } from "./listing.ts";
import { pagedTable } from "./paged.ts";
import { plot } from "./plot.ts";
import { emptyView, type Screen } from "./view.ts";

const MOST_COLUMNS = 5;
const RUNGS = ["Major", "Moderate", "Minor"];

const MEANINGS =
  "Signed: a listed key vouches for this change. Bound: the change is the one that was reviewed. Merely present: a trailer that anyone could have typed. Carried: inside a request that was reviewed as a whole. Waived: an owner let it through. Late: its review or waiver was signed after it had landed. Mended: a block was fixed before it landed. Missing: it has no review. History: from before the gates, and not verified.";

export function commitText({ id, title, author, gates, files, issues }: ChangeTrail): string {
  const ofGates = gates.flatMap(({ gate, reviewers, keys, story }) => [
    gate,
    ...reviewers,
    ...keys,
    ...story.flatMap((
      { head, request, reason, findings },
    ) => [head, request, reason, ...findings.map(({ message }) => message)]),
  ]);
  return [id, title, author, ...files, ...issues, ...ofGates].join(" ");
}

export const commitCell = (commit: ChangeTrail): Child => [
  link(commitTitle(commit), "commits", commit.id ?? "message"),
  h("div", { class: "muted" }, h("code", {}, shortId(commit.id ?? "")), ` ${byLine(commit)}`),
];

const gateNamed = ({ gates }: ChangeTrail, name: string): GateTrail | undefined =>
  gates.find(({ gate }) => gate.toLowerCase() === name);

const creditedIn = (gates: readonly GateTrail[]) => gates.flatMap(({ credited, verdicts }) => credited ? verdicts : []);

function byReviewer(gates: readonly GateTrail[]): Child {
  const credited = grouped(creditedIn(gates), ({ reviewer }) => [reviewer]);
  const old = gates.filter(({ marks }) => marks[0]?.word === "history").flatMap(({ verdicts }) => verdicts);
  const history = grouped(old, ({ reviewer }) => [reviewer]);
  const rows = [...new Set([...credited.keys(), ...history.keys()])]
    .map((name) => ({ name, all: credited.get(name) ?? [] }))
    .sort((a, b) => b.all.length - a.all.length)
    .map(({ name, all }) => [
      name,
      all.length.toLocaleString("en"),
      ...sums(all),
      ...old.length > 0 ? [(history.get(name)?.length ?? 0).toLocaleString("en")] : [],
    ]);
  const columns = ["Reviewer", "Reviews", ...RUNGS, ...old.length > 0 ? ["History"] : []];
  return section(
    "By reviewer",
    rows.length > 0 ? smallTable(columns, rows) : h("p", { class: "card empty" }, "No verdict counts."),
  );
}

function commitTable(commits: readonly ChangeTrail[], names: readonly string[]): Child {
  const isWide = names.length > MOST_COLUMNS;
  const cellOf = (gate: GateTrail | undefined): Child =>
    gate ? badges(gate.marks) : h("span", { class: "muted" }, "not required");
  return pagedTable("commits", ["Commit", "Standing", ...isWide ? ["Gates"] : names], commits, (commit) => [
    commitCell(commit),
    badges(commit.marks),
    ...isWide
      ? [commit.gates.map((gate) => h("div", {}, `${gate.gate} `, cellOf(gate)))]
      : names.map((name) => cellOf(gateNamed(commit, name))),
  ]);
}

export function commitsView(report: Report): Screen {
  if (report.commits.length === 0 && report.hasGates && report.included.includes("verdicts")) {
    return {
      title: "Commits",
      body: h(
        "p",
        { class: "card empty" },
        `No commit ${report.from || report.to ? "landed in this period" : "is in this range"}.`,
      ),
    };
  }
  if (report.commits.length === 0) return emptyView(report, "verdicts");
  const gates = report.commits.flatMap((commit) => commit.gates);
  const byGate = [...grouped(gates, ({ gate }) => [gate.toLowerCase()])];
  const names = byGate.map(([name]) => name);
  const gateRows = byGate.map(([name, all]) => [
    h("a", { href: `#/commits?gate=${encodeURIComponent(name)}` }, name),
    countedBadges(marksCounted(all.map(({ marks }) => marks))),
    ...sums(creditedIn(all)),
  ]);
  const totals = gates.length === 0 ? !report.hasGates && emptyView(report, "verdicts").body : [
    plot(report.commits),
    h(
      "div",
      { class: "pair" },
      section("By gate", smallTable(["Gate", "Verdicts", ...RUNGS], gateRows)),
      byReviewer(gates),
    ),
  ];
  const list = section(
    "Each commit",
    listing({
      noun: "commits",
      items: report.commits,
      gates: names,
      textOf: commitText,
      marksOf: (commit, gate) => gate ? gateNamed(commit, gate)?.marks ?? [] : commit.marks,
      render: (items, _, gate) => commitTable(items, gate ? [gate] : names),
    }),
  );
  const legend = h("p", { class: "muted" }, MEANINGS);
  // Whoever follows a count wants its list.
  return { title: "Commits", body: queryOf().size > 0 ? [list, legend, totals] : [totals, list, legend] };
}
