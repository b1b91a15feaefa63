// One search over everything in the report.

import type { Report } from "../model.ts";
import { badge } from "./badge.ts";
import { commitStatus, commitText } from "./commits.ts";
import { address, type Child, h, plainText, section } from "./dom.ts";
import { findingItem, findingText } from "./findings.ts";
import { matcher, pagedList } from "./listing.ts";
import { planStatus, planText } from "./plans.ts";
import { anchorText } from "./spec.ts";
import type { View } from "./view.ts";

export function searchView(report: Report, search: string): View {
  const matches = matcher(search);
  const hit = (href: string, name: string, status: string, text: string): Child =>
    h(
      "li",
      {},
      h("div", { class: "meta" }, badge(status), h("a", { href, class: "name" }, name)),
      h("p", { class: "muted" }, text.slice(0, 240)),
    );
  function group<T>(
    title: string,
    items: readonly T[],
    textOf: (item: T) => string,
    render: (item: T) => Child,
  ): Child {
    const found = items.filter((item) => matches(textOf(item)));
    return found.length > 0 && section(`${title} (${found.length})`, pagedList(found, render));
  }
  const groups = [
    group(
      "Anchors",
      report.anchors,
      anchorText,
      ({ id, state, claim }) => hit(address("spec", id), id, state, plainText(claim)),
    ),
    group(
      "Plans",
      report.plans,
      planText,
      (plan) => hit(address("plans", plan.id), plan.id, planStatus(plan), plan.title),
    ),
    group(
      "Commits",
      report.commits,
      commitText,
      (commit) => hit(address("commits", commit.id ?? "message"), commit.title, commitStatus(commit), commit.id ?? ""),
    ),
    group("Findings", report.findings, findingText, (found) => findingItem(report, found, { brief: true })),
  ];
  return {
    title: `Search for “${search}”`,
    body: groups.some(Boolean) ? groups : h("p", { class: "card empty" }, "Nothing matches."),
  };
}
