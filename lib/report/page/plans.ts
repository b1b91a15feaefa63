// Intents: their criteria, and their critiques.

import { shortId } from "../../text/wording.ts";
import type { CritiqueRow, PlanRow, Report } from "../model.ts";
import { badge, badges, countsOf, wordFor } from "./badge.ts";
import { address, type Child, h, section, smallTable } from "./dom.ts";
import { findingsAbout } from "./findings.ts";
import { listing, pagedTable } from "./listing.ts";
import { emptyView, type View } from "./view.ts";

export const planStatus = ({ retired, finished, may_start, open_blockers }: PlanRow): string =>
  retired
    ? "retired"
    : finished
    ? "finished"
    : may_start
    ? "may start"
    : open_blockers.length
    ? "blocked"
    : "may not start";

export const planText = ({ id, title, criteria, findings }: PlanRow): string =>
  [
    id,
    title,
    ...criteria.flatMap(({ id, criterion, issues }) => [id, criterion, ...issues.map(({ id }) => id)]),
    ...findings.map(({ finding }) => finding),
  ].join(" ");

const resolutionOf = ({ openBlocker, resolution }: CritiqueRow): string =>
  openBlocker ? "open blocker" : resolution.state || "unresolved";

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

function critiqueSection({ findings, reviewed_by }: PlanRow): Child {
  const rank = ({ openBlocker, resolution }: CritiqueRow): number =>
    openBlocker ? 0 : resolution.state === "open" ? 1 : 2;
  const ranked = findings.toSorted((a, b) => rank(a) - rank(b));
  const byClass = [...new Set(ranked.map((found) => found.class))].map((
    name,
  ) => [wordFor(name), badges(countsOf(ranked.filter((found) => found.class === name).map(resolutionOf)))]);
  return section(
    "Critique",
    h(
      "p",
      { class: "muted" },
      reviewed_by
        ? ["By ", h("strong", {}, reviewed_by), findings.length ? "" : ", who found nothing."]
        : "Nobody has critiqued this plan.",
    ),
    findings.length > 0 &&
      [
        h("ul", { class: "card rows" }, ranked.map(critiqueItem)),
        h("div", { class: "card" }, smallTable(["Class", "Resolutions"], byClass)),
      ],
  );
}

export function planView(report: Report, plan: PlanRow): View {
  const criteria = plan.criteria.map(({ id, criterion, state, issues }) => [
    [h("code", { class: "name" }, id), h("div", {}, criterion)],
    badge(state ?? "not observed"),
    issues.length
      ? issues.map(({ id, title, status }) =>
        h("div", { class: "issue" }, badge(status), " ", h("code", { class: "name" }, id), " ", title)
      )
      : "None",
  ]);
  return {
    title: plan.title || plan.id,
    lead: [badge(planStatus(plan)), " ", h("code", {}, plan.id), `: ${plan.reason}.`],
    body: [
      plan.statement && h("p", { class: "card padded claim-text" }, plan.statement),
      findingsAbout(report, "intents", plan.id),
      section(
        "Criteria",
        h(
          "div",
          { class: "card" },
          smallTable([
            "Criterion",
            plan.observedAt ? `Observed at ${shortId(plan.observedAt)}` : "Observed",
            "Served by",
          ], criteria),
        ),
      ),
      critiqueSection(plan),
    ],
  };
}

export function plansView(report: Report): View {
  if (report.plans.length === 0) return emptyView(report, "intents");
  const columns = ["Intent", "Work", "Criteria observed", "Critique"];
  const cells = (plan: PlanRow): Child[] => [
    [h("a", { href: address("plans", plan.id) }, plan.id), h("div", { class: "muted" }, plan.title)],
    badge(planStatus(plan)),
    badges(countsOf(plan.criteria.map(({ state }) => state ?? "not observed"))),
    plan.findings.length
      ? badges(countsOf(plan.findings.map(resolutionOf)))
      : plan.reviewed_by
      ? "No findings"
      : "None",
  ];
  return {
    title: "Plans",
    lead: "What must become true, what was observed before work began, and what a critique of the plan found.",
    body: listing({
      noun: "intents",
      items: report.plans.toSorted((a, b) => b.open_blockers.length - a.open_blockers.length),
      textOf: planText,
      statusesOf: (plan) => [planStatus(plan)],
      render: (items) => pagedTable(columns, items, cells),
    }),
  };
}
