// One search over everything in the report.

import { clipped } from "../../text/wording.ts";
import type { Mark } from "../../trail/marks.ts";
import type { Report } from "../model.ts";
import { badges } from "./badge.ts";
import { commitText } from "./commits.ts";
import { address, type Child, h, plainText, section } from "./dom.ts";
import { findingItem, findingText } from "./findings.ts";
import { matcher } from "./listing.ts";
import { pagedList } from "./paged.ts";
import { planText } from "./plans.ts";
import { anchorText } from "./spec.ts";
import type { Screen } from "./view.ts";

export function searchView(report: Report, search: string): Screen {
  const matches = matcher(search);
  const hit = (href: string, name: string, marks: readonly Mark[], text: string): Child =>
    h(
      "li",
      {},
      h("div", { class: "meta" }, badges(marks), h("a", { href, class: "name" }, name)),
      h("p", { class: "muted" }, clipped(text, 240)),
    );
  function group<T>(
    title: string,
    items: readonly T[],
    textOf: (item: T) => string,
    render: (item: T) => Child,
  ): Child {
    const found = items.filter((item) => matches(textOf(item)));
    return found.length > 0 && section(`${title} (${found.length})`, pagedList(title, found, render));
  }
  const groups = [
    group(
      "Anchors",
      report.anchors,
      (anchor) => anchorText(report, anchor),
      ({ id, marks, claim }) => hit(address("spec", id), id, marks, plainText(claim)),
    ),
    group(
      "Plans",
      report.plans,
      planText,
      (plan) => hit(address("plans", plan.id), plan.id, plan.marks, plan.title),
    ),
    group(
      "Commits",
      report.commits,
      (commit) => `${commitText(commit)} ${commit.marks.map(({ word }) => word).join(" ")}`,
      (commit) => hit(address("commits", commit.id ?? "message"), commit.title, commit.marks, commit.id ?? ""),
    ),
    group("Findings", report.findings, findingText, (found) => findingItem(report, found, { brief: true })),
  ];
  return {
    title: `Search for “${search}”`,
    body: groups.some(Boolean) ? groups : h("p", { class: "card empty" }, "Nothing matches."),
  };
}
