// What an auditor asks of the ledger: the exceptions, and how the policy changed.

import type { ChangeTrail, GateTrail } from "../../trail/changes.ts";
import type { Report } from "../model.ts";
import { commitName } from "./commit.ts";
import { commitCell } from "./commits.ts";
import { type Child, day, h, section } from "./dom.ts";
import { pagedTable } from "./paged.ts";
import type { Screen } from "./view.ts";

const blocks = ({ rounds }: GateTrail) => rounds.filter(({ major }) => major > 0);

const blockers = (gate: GateTrail): string[] => [...new Set(blocks(gate).map(({ reviewer }) => reviewer))];
const isUndone = ({ marks }: GateTrail): boolean => marks[0]?.word === "undone unreviewed";

function whatBlocked(gate: GateTrail): Child {
  const majors = blocks(gate).flatMap(({ findings }) => findings).filter(({ severity }) => severity === "major");
  const fate = gate.passed ? "Mended" : gate.waived ? "Waived" : "Not mended";
  return [majors.map(({ message }) => h("div", {}, message)), h("div", { class: "muted" }, fate)];
}

function exceptions(report: Report): Child {
  const reviews = report.commits.flatMap((commit) =>
    commit.gates.filter((gate) => gate.rounds.length > 0 || isUndone(gate)).map((
      gate,
    ): [ChangeTrail, GateTrail] => [commit, gate])
  );
  if (reviews.length === 0) return h("p", { class: "card empty" }, "No ledger has an entry about these commits.");
  function kind(
    title: string,
    column: string,
    applies: (gate: GateTrail) => boolean,
    say: (gate: GateTrail) => Child,
    by = ({ reviewers }: GateTrail): readonly string[] => reviewers,
  ): Child {
    const found = reviews.filter(([, gate]) => applies(gate));
    const cells = (
      [commit, gate]: [ChangeTrail, GateTrail],
    ) => [commitCell(commit), gate.gate, by(gate).join(", "), say(gate)];
    const rows = pagedTable(title, ["Change", "Gate", "By", column], found, cells);
    return section(`${title} (${found.length})`, found.length > 0 ? rows : h("p", { class: "muted" }, "None."));
  }
  return [
    kind(
      "Waivers",
      "Reason",
      ({ waived }) => waived,
      ({ rounds }) => rounds.findLast(({ kind }) => kind === "waiver")?.reason,
    ),
    kind("Blocked", "What blocked it", (gate) => blocks(gate).length > 0, whatBlocked, blockers),
    kind("Reviewed late", "When", ({ late, passed }) => late && passed, ({ rounds }) => rounds.at(-1)?.time),
    kind(
      "Undone, and never reviewed",
      "Undone by",
      isUndone,
      ({ carriedBy }) => carriedBy ? commitName(report, carriedBy) : "It is the undoing",
    ),
    kind("Files not read", "Files", ({ unread }) => unread.length > 0, ({ unread }) => unread.join(", ")),
  ];
}

function policy(report: Report): Child {
  if (report.policy.length === 0) {
    return h(
      "p",
      { class: "muted" },
      report.range?.includes(".") === false ? "None." : "They are listed only with --range HEAD.",
    );
  }
  const columns = ["Day", "Commit", "Files", "Settings", "Approved by"];
  return pagedTable("policy", columns, report.policy, ({ commit, time, files, keys, approvers }) => [
    time !== null && day(time),
    commitName(report, commit),
    files.join(", "),
    keys.join(", "),
    approvers.join(", ") || "no entry",
  ]);
}

export const ledgerView = (report: Report): Screen => ({
  title: "Ledger",
  lead: "What went other than by a first, timely pass. Each change shows all of its rounds.",
  body: [exceptions(report), section("Changes of policy", policy(report))],
});
