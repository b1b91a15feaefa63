// Intents: their criteria, and their critiques.

import { shortId } from "../../text/wording.ts";
import type { Mark } from "../../trail/marks.ts";
import type { CritiqueRow, PlanRow, Report } from "../model.ts";
import { badge, badges, countedBadges, marksCounted, stated, wordFor } from "./badge.ts";
import { commitName } from "./commit.ts";
import { address, type Child, h, link, section, smallTable, spaced } from "./dom.ts";
import { findingsSection } from "./findings.ts";
import { listing } from "./listing.ts";
import { pagedTable } from "./paged.ts";
import { emptyView, type Screen } from "./view.ts";

export const planText = ({ id, title, statement, criteria, findings, observations }: PlanRow): string =>
  [
    id,
    title,
    statement,
    ...criteria.flatMap(({ id, criterion, issues, rules }) => [
      id,
      criterion,
      ...issues.flatMap(({ id, title, commits }) => [id, title, ...commits]),
      ...rules.map(({ id }) => id),
    ]),
    ...findings.map(({ finding }) => finding),
    ...observations.flatMap(({ statement, source }) => [statement, source]),
  ].join(" ");

const resolutionOf = ({ openBlocker, resolution }: CritiqueRow): Mark =>
  stated(openBlocker ? "open blocker" : resolution.state || "unresolved");

const resolutions = (findings: readonly CritiqueRow[]): Child =>
  countedBadges(marksCounted(findings.map((found) => [resolutionOf(found)])));

function critiqueItem(found: CritiqueRow): Child {
  const { issue, because } = found.resolution;
  return h(
    "li",
    { class: "finding" },
    h(
      "div",
      { class: "meta" },
      badge(resolutionOf(found)),
      h("code", { class: "name" }, found.id),
      h(
        "span",
        { class: "muted" },
        [wordFor(found.class), found.blocking && "blocking", found.subject].filter(Boolean).join(" · "),
      ),
    ),
    h("p", {}, found.finding),
    (issue || because) && h("p", { class: "help" }, issue && h("strong", {}, `Into ${issue}. `), because),
  );
}

function critiqueSection({ findings, reviewed_by, isCritiqueUnreadable }: PlanRow): Child {
  const rank = ({ openBlocker, resolution }: CritiqueRow): number =>
    openBlocker ? 0 : resolution.state === "open" ? 1 : 2;
  const ranked = findings.toSorted((a, b) => rank(a) - rank(b));
  const byClass = [...new Set(ranked.map((found) => found.class))].map((
    name,
  ) => [wordFor(name), resolutions(ranked.filter((found) => found.class === name))]);
  return section(
    "Critique",
    h(
      "p",
      { class: "muted" },
      reviewed_by
        ? ["By ", h("strong", {}, reviewed_by), findings.length ? "" : ", who found nothing."]
        : isCritiqueUnreadable
        ? "Its critique cannot be read: see the findings above."
        : "Nobody has critiqued this plan.",
    ),
    findings.length > 0 &&
      [
        h("ul", { class: "card rows" }, ranked.map(critiqueItem)),
        smallTable(["Class", "Resolutions"], byClass),
      ],
  );
}

type Criterion = PlanRow["criteria"][number];

function issueLine(report: Report, { id, title, status, commits, waits_for }: Criterion["issues"][number]): Child {
  return h(
    "div",
    { class: "issue" },
    [badge(stated(status)), " ", h("code", { class: "name" }, id), " ", title],
    waits_for.length > 0 && h("div", { class: "muted" }, `Waits for ${waits_for.join(", ")}`),
    commits.length > 0 && h("div", {}, spaced(commits.map((commit) => commitName(report, commit)))),
  );
}

function ruleLine({ anchors }: Report, { id, state }: Criterion["rules"][number]): Child {
  const anchor = anchors.find((other) => other.id === id);
  if (!anchor) return h("div", { class: "issue" }, h("code", {}, id), " ", badge(stated(state)));
  const results = marksCounted(anchor.tests.map(({ result }) => result ? [result] : []));
  return h("div", { class: "issue" }, link(id, "spec", id), " ", badges(anchor.marks), " ", countedBadges(results));
}

function criterionRow(
  report: Report,
  { conditions }: PlanRow,
  { id, criterion, state, issues, rules, optional }: Criterion,
): Child[] {
  const { because, observations = [] } = conditions.find((condition) => condition.criterion === id) ?? {};
  const grounds = [because, observations.length > 0 && `(${observations.join(", ")})`].filter(Boolean).join(" ");
  return [
    [h("code", { class: "name" }, id), optional && " optional", h("div", {}, criterion)],
    [badge(stated(state ?? "not observed")), grounds && h("div", { class: "muted" }, grounds)],
    issues.length > 0 ? issues.map((issue) => issueLine(report, issue)) : "None",
    rules.length > 0 ? rules.map((rule) => ruleLine(report, rule)) : "None",
  ];
}

export function planView(report: Report, plan: PlanRow): Screen {
  const observed = plan.observedAt ? `Observed at ${shortId(plan.observedAt)}` : "Observed";
  const observations = plan.observations.map((
    { id, statement, source },
  ) => [h("code", { class: "name" }, id), statement, source]);
  const standing = plan.finished ? "every required criterion is met" : plan.unproven.join("; ") || plan.reason;
  return {
    title: plan.title || plan.id,
    lead: [badges(plan.marks), " ", h("code", {}, plan.id), `: ${standing}.`],
    body: [
      plan.statement && h("p", { class: "card padded claim-text" }, plan.statement),
      findingsSection(report, report.findings.filter(({ id }) => plan.concerns.includes(id))),
      section(
        "Criteria",
        smallTable(
          ["Criterion", observed, "Served by", "Proven by"],
          plan.criteria.map((one) => criterionRow(report, plan, one)),
        ),
      ),
      observations.length > 0 && section("Observations", smallTable(["Observation", "Says", "Source"], observations)),
      critiqueSection(plan),
    ],
  };
}

export function plansView(report: Report): Screen {
  if (report.plans.length === 0) return emptyView(report, "intents");
  const columns = ["Intent", "Work", "Criteria observed", "Critique"];
  const cells = (plan: PlanRow): Child[] => [
    [h("a", { href: address("plans", plan.id) }, plan.id), h("div", { class: "muted" }, plan.title)],
    badges(plan.marks),
    countedBadges(marksCounted(plan.criteria.map(({ state }) => [stated(state ?? "not observed")]))),
    plan.findings.length
      ? resolutions(plan.findings)
      : plan.reviewed_by
      ? "No findings"
      : plan.isCritiqueUnreadable
      ? "Cannot be read"
      : "None",
  ];
  return {
    title: "Plans",
    lead: "What must become true, what was observed before work began, and what a critique of the plan found.",
    body: listing({
      noun: "intents",
      items: report.plans.toSorted((a, b) => b.open_blockers.length - a.open_blockers.length),
      textOf: planText,
      marksOf: ({ marks }) => marks,
      render: (items) => pagedTable("plans", columns, items, cells),
    }),
  };
}
