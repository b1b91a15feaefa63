// The specification: a tree of anchors, or a flat list of those that match.

import { type Tally, tallyOf } from "../../checks/validations/tally.ts";
import type { AnchorRow, Report } from "../model.ts";
import { badges } from "./badge.ts";
import { address, type Child, fill, h, plainText } from "./dom.ts";
import { listing, paged } from "./listing.ts";
import { emptyView, type View } from "./view.ts";

const OPEN_UP_TO = 60;

export const NOT_RUN = "A listed test is not a test that ran: countersign reads source, and runs nothing.";

export const anchorText = ({ id, claim, review }: AnchorRow): string =>
  `${id} ${plainText(claim)} ${review?.reviewer ?? ""}`;

function columns(name: Child, { code, tests, reviews }: Tally, single: boolean): Child {
  const cell = (label: string, counts: object): Child =>
    h("span", { class: "cell" }, h("span", { class: "label" }, label), badges(Object.entries(counts), single));
  return [h("span", { class: "name" }, name), cell("Code", code), cell("Tests", tests), cell("Review", reviews)];
}

export function specView(report: Report): View {
  if (report.anchors.length === 0) return emptyView(report, "validations");
  const anchors = new Map(report.anchors.map((anchor) => [anchor.id, anchor]));
  /** An anchor's own row: a name can be an anchor and a group at once. */
  const own = (name: string): Tally[] =>
    [anchors.get(name) ?? []].flat().map((anchor) => ({ ...tallyOf([anchor]), name, children: [] }));

  function branch(nodes: readonly Tally[], depth: number): Child {
    const list = h("ul");
    list.style.setProperty("--depth", String(depth));
    return [list, paged(list, nodes, (node) => h("li", {}, node.children.length ? group(node, depth) : leaf(node)))];
  }
  function leaf(node: Tally): Child {
    const claim = h("span", { class: "claim" }, plainText(anchors.get(node.name)?.claim ?? []).slice(0, 200));
    return h(
      "div",
      { class: "node" },
      columns([h("a", { href: address("spec", node.name) }, node.name), claim], node, true),
    );
  }
  function group(node: Tally, depth: number): Child {
    const name = [h("strong", {}, node.name), h("span", { class: "muted" }, ` ${node.anchors}`)];
    const details = h("details", {}, h("summary", { class: "node" }, columns(name, node, false)));
    const unfold = (): void => {
      if (details.childElementCount === 1) {
        fill(details, branch([...own(node.name), ...node.children], depth + 1));
      }
    };
    details.addEventListener("toggle", unfold);
    details.addEventListener("printing", unfold);
    if ((details.open = report.anchors.length <= OPEN_UP_TO || node.anchors === report.anchors.length)) unfold();
    return details;
  }

  const head = (): Child =>
    h(
      "div",
      { class: "node head", "aria-hidden": "true" },
      ["Anchor", "Code", "Tests", "Review"].map((name) => h("span", {}, name)),
    );
  return {
    title: "Specification",
    lead: `Each rule, with the code and tests marked for it, and its review. ${NOT_RUN}`,
    body: listing({
      noun: "anchors",
      items: report.anchors,
      textOf: anchorText,
      statusesOf: (
        { state, sites, tests },
      ) => [state, ...[...sites, ...tests].map(({ status }) => status).filter((status) => status !== "ordinary")],
      render: (items, filtered) =>
        h(
          "div",
          { class: "card tree" },
          head(),
          branch(filtered ? items.flatMap(({ id }) => own(id)) : tallyOf(items).children, 0),
        ),
    }),
  };
}
