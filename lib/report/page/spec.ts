// The specification: a tree of anchors, or a flat list of those that match.

import { type SideCounts, type Tally, tallyOf } from "../../checks/validations/tally.ts";
import type { Mark } from "../../trail/marks.ts";
import type { AnchorRow, Report } from "../model.ts";
import { badges, countedBadges, marksCounted, stated } from "./badge.ts";
import { address, type Child, fill, h, plainText } from "./dom.ts";
import { listing } from "./listing.ts";
import { paged } from "./paged.ts";
import { noteUnfolded, unfolded } from "./place.ts";
import { emptyView, type Screen } from "./view.ts";

const OPEN_UP_TO = 60;

export const testsNote = ({ hasTestResults }: Report): string =>
  hasTestResults
    ? "Each test's result is from the files given with --test-results."
    : "A listed test is not a test that ran: countersign reads source, and runs nothing.";

export function anchorText(
  { files }: Report,
  { id, claim, review, context, sites, tests, read, reached }: AnchorRow,
): string {
  const evidence = [...sites, ...tests].flatMap(({ name, file }) => [name, files[file]?.path]);
  return [id, plainText(claim), review?.reviewer, files[context.file]?.path, ...evidence, ...read, ...reached].join(
    " ",
  );
}

function columns(name: Child, { code, tests }: Tally, anchors: readonly AnchorRow[], single: boolean): Child {
  const cell = (label: string, counts: readonly (readonly [Mark, number])[]): Child =>
    h(
      "span",
      { class: "cell" },
      h("span", { class: "label" }, label),
      single ? badges(counts.map(([mark]) => mark)) : countedBadges(counts),
    );
  const side = (counts: SideCounts) =>
    Object.entries(counts).filter(([, count]) => count > 0).map(([state, count]) => [stated(state), count] as const);
  return [
    h("span", { class: "name" }, name),
    cell("Code", side(code)),
    cell("Tests", side(tests)),
    cell("Standing", marksCounted(anchors.map(({ marks }) => marks))),
  ];
}

export function specView(report: Report): Screen {
  if (report.anchors.length === 0) return emptyView(report, "validations");
  const anchors = new Map(report.anchors.map((anchor) => [anchor.id, anchor]));
  /** An anchor's own row: a name can be an anchor and a group at once. */
  const own = (name: string): Tally[] =>
    [anchors.get(name) ?? []].flat().map((anchor) => ({ ...tallyOf([anchor]), name, children: [] }));

  const under = (
    { name, children }: Tally,
  ): AnchorRow[] => [...[anchors.get(name) ?? []].flat(), ...children.flatMap(under)];

  function branch(name: string, nodes: readonly Tally[], depth: number): Child {
    const list = h("ul");
    list.style.setProperty("--depth", String(depth));
    return [
      list,
      paged(
        `under ${name}`,
        list,
        nodes,
        (node) => h("li", {}, node.children.length ? group(node, depth) : leaf(node)),
      ),
    ];
  }
  function leaf(node: Tally): Child {
    const claim = h("span", { class: "claim" }, plainText(anchors.get(node.name)?.claim ?? []));
    return h(
      "div",
      { class: "node" },
      columns([h("a", { href: address("spec", node.name) }, node.name), claim], node, under(node), true),
    );
  }
  function group(node: Tally, depth: number): Child {
    const name = [h("strong", {}, node.name), h("span", { class: "muted" }, ` ${node.anchors}`)];
    const details = h("details", {}, h("summary", { class: "node" }, columns(name, node, under(node), false)));
    const unfold = (): void => {
      if (details.childElementCount === 1) {
        fill(details, branch(node.name, [...own(node.name), ...node.children], depth + 1));
      }
    };
    details.addEventListener("toggle", unfold);
    details.firstChild?.addEventListener("click", () => noteUnfolded(`group ${node.name}`, Number(!details.open)));
    details.addEventListener("printing", unfold);
    const startsOpen = report.anchors.length <= OPEN_UP_TO || node.anchors === report.anchors.length;
    details.open = Boolean(unfolded(`group ${node.name}`) ?? startsOpen);
    if (details.open) unfold();
    return details;
  }

  const head = (): Child =>
    h(
      "div",
      { class: "node head", "aria-hidden": "true" },
      ["Anchor", "Code", "Tests", "Standing"].map((name) => h("span", {}, name)),
    );
  return {
    title: "Specification",
    lead: `Each rule, with the code and tests marked for it, and its review. ${testsNote(report)}`,
    body: listing({
      noun: "anchors",
      items: report.anchors,
      textOf: (anchor) => anchorText(report, anchor),
      marksOf: ({ marks, sites, tests }) => [
        ...marks,
        ...[...sites, ...tests].flatMap(({ status }) => status === "ordinary" ? [] : [stated(status)]),
      ],
      render: (items, filtered) =>
        h(
          "div",
          { class: "card tree" },
          head(),
          branch("", filtered ? items.flatMap(({ id }) => own(id)) : tallyOf(items).children, 0),
        ),
    }),
  };
}
