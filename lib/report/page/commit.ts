// One commit: its gates, and each round of its review.

import { shortId } from "../../text/wording.ts";
import type { ChangeTrail, Claim, GateTrail } from "../../trail/changes.ts";
import type { Report } from "../model.ts";
import { badges } from "./badge.ts";
import { type Child, day, h, link, section, smallTable, spaced } from "./dom.ts";
import { findingsOfTarget } from "./findings.ts";
import { pagedList } from "./paged.ts";
import { stepItem, storySection } from "./story.ts";
import type { Screen } from "./view.ts";

export const sums = (verdicts: readonly Claim[]): string[] =>
  (["major", "moderate", "minor"] as const).map((rung) =>
    verdicts.reduce((total, verdict) => total + verdict[rung], 0).toLocaleString("en")
  );

export const byLine = ({ time, author }: ChangeTrail): string =>
  time === null ? "not committed yet" : `${day(time)} · ${author}`;

export const commitTitle = ({ title }: ChangeTrail): string => title || "An empty message";

/** A link, where the report has that commit. */
export function commitName({ commits }: Report, id: string): Child {
  const name = h("code", { title: id }, shortId(id));
  return commits.some((commit) => commit.id === id) ? link(name, "commits", id) : name;
}

function gateRow(report: Report, { gate, marks, verdicts, reviewers, carriedBy }: GateTrail): Child[] {
  const standing = [badges(marks), carriedBy && [" with ", commitName(report, carriedBy)]];
  return [gate, standing, reviewers.join(", "), ...verdicts.length > 0 ? sums(verdicts) : ["", "", ""]];
}

function plannedAs({ plans }: Report, { issues }: ChangeTrail): Child {
  const items = issues.map((issue) => {
    const served = plans.flatMap((plan) =>
      plan.criteria.filter((criterion) => criterion.issues.some(({ id }) => id === issue))
        .map(({ id }) => link(`${plan.id}#${id}`, "plans", plan.id))
    );
    return h("li", {}, h("code", { class: "name" }, issue), served.length > 0 && [" serves ", spaced(served)]);
  });
  return items.length > 0 && section("Plan", h("ul", { class: "card rows" }, items));
}

export function commitView(report: Report, commit: ChangeTrail): Screen {
  const { id, marks, gates, files } = commit;
  const change = report.audit.changes.find(({ commits }) => commits.includes(id ?? ""));
  const rounds = gates.flatMap(({ story }) => story);
  const inner = report.commits.filter((other) => id !== null && other.gates.some(({ carriedBy }) => carriedBy === id));
  const columns = ["Gate", "Verdict", "Reviewer", "Major", "Moderate", "Minor"];
  const innerItem = (other: ChangeTrail): Child =>
    h("li", {}, link(commitTitle(other), "commits", other.id ?? ""), ` ${byLine(other)}`);
  return {
    title: commitTitle(commit),
    lead: [badges(marks), " ", h("code", {}, id), ` ${byLine(commit)}`],
    body: [
      findingsOfTarget(report, "commit", id),
      change && (change.story.length > 0 || report.audit.root) ? storySection(change) : rounds.length > 0 &&
        section("Its rounds", h("ol", { class: "card rows" }, rounds.map((step) => stepItem(step, null)))),
      section(
        "Gates",
        gates.length === 0
          ? h("p", { class: "card empty" }, "No verdict was required of this commit.")
          : smallTable(columns, gates.map((gate) => gateRow(report, gate))),
      ),
      plannedAs(report, commit),
      inner.length > 0 && section("Reviewed with it", pagedList("inner", inner, innerItem)),
      files.length > 0 && section("Files", pagedList("files", files, (path) => h("li", {}, h("code", {}, path)))),
    ],
  };
}
