// One anchor: its claim, its review, and each site and test.

import { type AnchorRow, type EvidenceRow, type Report, SURROUNDING } from "../model.ts";
import { badge, badges, stated } from "./badge.ts";
import { diffLines, placeText, sourceLines } from "./code.ts";
import { address, button, type Child, day, h, link, proseNodes, section } from "./dom.ts";
import { findingsOfTarget } from "./findings.ts";
import { pagedList } from "./paged.ts";
import { testsNote } from "./spec.ts";
import type { Screen } from "./view.ts";

function evidenceCard(report: Report, evidence: EvidenceRow): Child {
  const { name, status, explanation, idle, result } = evidence;
  let lines = sourceLines(report, evidence, 0);
  const toggle = button("Surrounding source", () => {
    const wide = toggle.getAttribute("aria-expanded") === "false";
    toggle.setAttribute("aria-expanded", String(wide));
    const redrawn = sourceLines(report, evidence, wide ? SURROUNDING : 0);
    lines.replaceWith(redrawn);
    lines = redrawn;
  }, { "aria-expanded": "false" });
  const standing = idle ? badge(stated("does not count")) : status !== "ordinary" && badge(stated(status));
  const remark = idle ? `It does not count, since ${idle}.` : explanation;
  return h(
    "article",
    { class: "card evidence" },
    h(
      "div",
      { class: "meta" },
      h("h3", {}, name),
      standing,
      result && badge(result),
      h("code", { class: "muted" }, placeText(report, evidence)),
      toggle,
    ),
    remark && h("p", {}, remark),
    lines,
  );
}

function reviewCard({ review, state, changes, diff }: AnchorRow): Child {
  if (!review) {
    return h(
      "p",
      { class: "card empty" },
      state === "missing" ? "Nobody has reviewed this rule." : `There is no report to show: the record is ${state}.`,
    );
  }
  return h(
    "div",
    { class: "card padded" },
    h("p", { class: "muted" }, "By ", h("strong", {}, review.reviewer), ` on ${day(review.time)}`),
    h("div", { class: "prose" }, proseNodes(review.report)),
    review.edits.length > 0 &&
      [h("h3", {}, "Requested edits"), h("ul", { class: "prose" }, review.edits.map((edit) => h("li", {}, edit)))],
    changes.length > 0 &&
      [h("h3", {}, "Changed since this review"), h("ul", { class: "prose" }, changes.map((what) => h("li", {}, what)))],
    diff.length > 0 && diffLines("diff", diff),
  );
}

function provenCriteria({ plans }: Report, anchor: AnchorRow): Child {
  const proven = plans.flatMap((plan) =>
    plan.criteria.filter(({ rules }) => rules.some(({ id }) => id === anchor.id)).map(({ id, criterion }) =>
      h("li", {}, link(`${plan.id}#${id}`, "plans", plan.id), ` ${criterion}`)
    )
  );
  return proven.length > 0 && section("Criteria that rest on it", h("ul", { class: "card rows" }, proven));
}

const names = (title: string, all: readonly string[]): Child =>
  all.length > 0 && section(title, pagedList(title, all, (name) => h("li", {}, h("code", {}, name))));

export function anchorView(report: Report, anchor: AnchorRow): Screen {
  const cards = (rows: readonly EvidenceRow[]): Child =>
    rows.length ? rows.map((row) => evidenceCard(report, row)) : h("p", { class: "card empty" }, "None is marked.");
  return {
    title: anchor.id,
    lead: [
      badges(anchor.marks),
      " Defined at ",
      h("a", { href: address("spec", anchor.id, "context") }, placeText(report, anchor.context)),
    ],
    body: [
      section("Claim", h("div", { class: "card padded prose claim-text" }, proseNodes(anchor.claim))),
      findingsOfTarget(report, "anchor", anchor.id),
      provenCriteria(report, anchor),
      section("Review", reviewCard(anchor)),
      section("Implementation", cards(anchor.sites)),
      section("Tests", h("p", { class: "muted" }, testsNote(report)), cards(anchor.tests)),
      names("What else the reviewer read", anchor.read),
      names("What the code and tests use", anchor.reached),
    ],
  };
}

export const contextView = (report: Report, { id, context }: AnchorRow): Screen => ({
  title: placeText(report, context),
  lead: ["Where ", h("a", { href: address("spec", id) }, id), " is defined."],
  body: h("div", { class: "card" }, sourceLines(report, context, SURROUNDING, false)),
});
