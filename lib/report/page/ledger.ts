// What an auditor asks: the exceptions, each change, who could sign, how the reviewer is doing, and how to check it all.

import { clipped } from "../../text/wording.ts";
import type { Turn } from "../../trail/signers.ts";
import type { Report } from "../model.ts";
import { changeCell, exceptionBadge, exceptionList } from "./answer.ts";
import { badge } from "./badge.ts";
import { commitName } from "./commit.ts";
import { type Child, h, moment, person, section, smallTable, spaced } from "./dom.ts";
import { pagedTable } from "./paged.ts";
import type { Screen } from "./view.ts";

function allChanges({ audit: { changes } }: Report): Child {
  return changes.length > 0 && section(
    "Every change",
    pagedTable("changes", ["Change", "Landed", "Reviewed by", "Standing"], changes, (change) => {
      const { landed_at, landed_by, story, exceptions } = change;
      const reviewers = new Map(
        story.filter(({ kind, counts }) => kind === "verdict" && counts).map(({ reviewer, by }) => [reviewer, by]),
      );
      const kinds = [...new Map(exceptions.map((one) => [one.kind, one])).values()];
      return [
        changeCell(change),
        [moment(landed_at), landed_by !== null && h("div", { class: "muted" }, "by ", person(landed_by))],
        spaced([...reviewers].map(([name, by]) => [person(name), by === "model" && " (a model)"])),
        h(
          "span",
          { class: "badges" },
          kinds.length > 0 ? kinds.map(exceptionBadge) : badge({ word: "reviewed before landing", tone: "good" }),
        ),
      ];
    }),
  );
}

export function whoCouldSign(report: Report): Child {
  const { signers } = report.audit;
  const turn = (
    { time, commit, approval }: Turn,
  ): Child => [moment(time), h("div", { class: "muted" }, commitName(report, commit), `, ${approval}`)];
  return signers.length > 0 && section(
    "Who could sign",
    h(
      "p",
      { class: "muted" },
      "A key signs reviews, and can pass each gate that names no reviewers. An owner can waive, overrule, and approve a change of policy. A witness is a key that signs what an account did on the forge. The number after an account's # is its id there.",
    ),
    pagedTable("signers", ["Who", "As", "From", "Until"], signers, ({ name, role, key, from, to, is_revoked }) => [
      [h("strong", {}, name), key !== null && h("div", { class: "muted" }, h("code", {}, key))],
      [role, is_revoked && ", now revoked"],
      turn(from),
      to ? turn(to) : "still",
    ]),
  );
}

function policy(report: Report): Child {
  const { policy: changes, signers, root } = report.audit;
  if (changes.length === 0) {
    return h(
      "p",
      { class: "muted" },
      report.range?.includes(".") === false ? "None." : "They are listed only with --range HEAD.",
    );
  }
  const keysThat = (verb: string, turn: (right: typeof signers[number]) => Turn | null, commit: string): string[] =>
    signers.filter((right) => right.key !== null && turn(right)?.commit === commit).map(({ name, key }) =>
      `${verb} the key ${key} of ${name}`
    );
  return pagedTable(
    "policy",
    ["Commit", "What changed", "Approval"],
    changes,
    ({ commit, time, files, settings, approval }) => [
      [commitName(report, commit), h("div", { class: "muted" }, moment(time))],
      [
        h("div", {}, files.join(", ")),
        [
          ...settings.map(({ key, before, after }) =>
            `${key}: ${commit === root ? "" : `${clipped(before, 300)} → `}${clipped(after, 300)}`
          ),
          ...keysThat("added", ({ from }) => from, commit),
          ...keysThat("removed", ({ to }) => to, commit),
        ].map((line) => h("div", { class: "muted" }, line)),
      ],
      approval ?? "no ledger records one",
    ],
  );
}

function reviewerTable({ audit: { reviewers } }: Report): Child {
  const columns = [
    "Gate",
    "Model",
    "Blocks",
    "Fixed",
    "Withdrawn",
    "Overruled",
    "Left open",
    "Rounds a request",
    "Cost",
  ];
  const rows = reviewers.map(({ gate, model, blocks, fixed, withdrawn, overruled, rounds, requests, cost_usd }) => [
    gate,
    model,
    blocks,
    ...[fixed, withdrawn, overruled, blocks - fixed - withdrawn - overruled].map((count) =>
      blocks === 0 ? "–" : `${Math.round(100 * count / blocks)}%`
    ),
    requests === 0 ? "–" : (rounds / requests).toFixed(1),
    cost_usd === null ? "not reported" : `$${cost_usd.toFixed(2)}`,
  ]);
  return rows.length > 0 &&
    section(
      "How the reviewer is doing",
      h("p", { class: "muted" }, "A block is one major finding. Only changes that landed are counted."),
      smallTable(columns, rows),
    );
}

export function howToCheck({ audit: { branches, ledger_commits, root }, repeat, version }: Report): Child {
  const fact = (name: string, commit: string): Child => h("li", {}, `${name}: `, h("code", {}, commit));
  return branches.length > 0 && section(
    "How to check this page",
    h(
      "div",
      { class: "card padded prose" },
      h(
        "ul",
        {},
        branches.map(({ name, commit }) => fact(name, commit)),
        ledger_commits.map((commit) => fact("The ledger", commit)),
        root && fact("The root of trust", root),
      ),
      root &&
        h(
          "p",
          {},
          "The root's policy is taken on trust, and neither it nor anything older is counted. Ask the team whether it is the commit that they know.",
        ),
      h(
        "p",
        {},
        `In a fresh clone, with countersign ${version}, these commands write the same bytes. They need no forge.`,
      ),
      h("pre", {}, repeat.join("\n")),
    ),
  );
}

export const ledgerView = (report: Report): Screen => ({
  title: "Ledger",
  lead: "A change is one request, or one commit that was pushed directly. Open one for its story.",
  body: [
    exceptionList(report, true),
    allChanges(report),
    whoCouldSign(report),
    section("Changes of policy", policy(report)),
    reviewerTable(report),
    howToCheck(report),
  ],
});
