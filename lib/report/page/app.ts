// The report's frame and its addresses.

import { bytesOf } from "../../text/encoding.ts";
import type { Report } from "../model.ts";
import { pathOfAddress, queryOf } from "./address.ts";
import { anchorView, contextView } from "./anchor.ts";
import { answer } from "./answer.ts";
import { commitView } from "./commit.ts";
import { commitsView } from "./commits.ts";
import { button, fill, h } from "./dom.ts";
import { findingsView, findingView } from "./findings.ts";
import { ledgerView } from "./ledger.ts";
import { overview } from "./overview.ts";
import { keepPlace, revisit, watchPlace } from "./place.ts";
import { plansView, planView } from "./plans.ts";
import { searchView } from "./search.ts";
import { specView } from "./spec.ts";
import { NOT_FOUND, PARTS, type Screen } from "./view.ts";

async function loadReport(): Promise<Report> {
  const element = document.getElementById("data");
  const text = element?.textContent ?? "";
  if (element?.getAttribute("type") === "application/json") return JSON.parse(text);
  const bytes = bytesOf(atob(text));
  return await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function routeOf(): string[] {
  try {
    return pathOfAddress().split("/").slice(1).map(decodeURIComponent);
  } catch {
    return ["?"];
  }
}

function viewOf(report: Report, [part = "", id, detail]: string[]): Screen {
  const one = <T extends { id: string | null }>(
    rows: readonly T[],
    all: (report: Report) => Screen,
    view: (report: Report, row: T) => Screen,
  ): Screen => {
    const found = rows.find((row) => (row.id ?? "message") === id) ??
      rows.find((row) => part === "commits" && id && row.id?.startsWith(id));
    return !id ? all(report) : found ? view(report, found) : NOT_FOUND;
  };
  if (part === "spec") return one(report.anchors, specView, detail === "context" ? contextView : anchorView);
  if (part === "plans") return one(report.plans, plansView, planView);
  if (part === "commits") return one(report.commits, commitsView, commitView);
  if (part === "search") return searchView(report, queryOf().get("q") ?? "");
  if (part === "findings") return one(report.findings, findingsView, findingView);
  if (part === "ledger") return ledgerView(report);
  return part === "" ? overview(report) : NOT_FOUND;
}

const THEME = "countersign-theme";

/** A sandboxed frame, as some CI viewers use, has none. */
function storage(): Storage | null {
  try {
    return globalThis.localStorage;
  } catch {
    return null;
  }
}

function switchTheme(): void {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
  storage()?.setItem(THEME, dataset.theme);
}

/** Paper has no address bar. */
function printedHeading({ name, commit, source, range, from, to }: Report): HTMLElement {
  const facts = [
    name,
    `${source}${commit ? ` at ${commit}` : ""}`,
    range && `range ${range}`,
    from && `from ${from}`,
    to && `to ${to}`,
  ];
  return h("p", { class: "printed" }, facts.filter(Boolean).join(" · "));
}

/** Paper has no buttons: everything folded or held back is laid out first. */
function unfoldForPrint(): void {
  for (let waiting; (waiting = document.querySelectorAll(":is(.tree, .plot) details:not([open]), .more")).length > 0;) {
    for (const element of waiting) {
      element.setAttribute("open", "");
      element.dispatchEvent(new Event("printing"));
    }
  }
}

const report = await loadReport();
const main = h("main", { tabindex: -1 });
const search = h("input", { type: "search", placeholder: "Search  ( / )", "aria-label": "Search the report" });
const tabs = [{ route: "", title: "Overview" }, ...Object.values(PARTS), { route: "ledger", title: "Ledger" }, {
  route: "findings",
  title: "Findings",
}]
  .map(({ route, title }) => h("a", { href: `#/${route}` }, title));

function show(): void {
  const route = routeOf();
  const { title, lead, body } = viewOf(report, route);
  document.title = `${report.ok ? "✓" : "✕"} ${title}`;
  for (const tab of tabs) tab.setAttribute("aria-current", tab.hash === `#/${route[0] ?? ""}` ? "page" : "false");
  if (document.activeElement !== search) search.value = route[0] === "search" ? queryOf().get("q") ?? "" : "";
  main.replaceChildren();
  fill(main, [
    printedHeading(report),
    h("h1", {}, title),
    answer(report),
    lead && h("p", { class: "lead" }, lead),
    body,
  ]);
}

search.addEventListener("input", () => {
  keepPlace();
  history[routeOf()[0] === "search" ? "replaceState" : "pushState"](
    null,
    "",
    `#/search?${new URLSearchParams({ q: search.value })}`,
  );
  revisit(show);
});
addEventListener("hashchange", () => {
  main.focus({ preventScroll: true });
  revisit(show);
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  search.focus();
});
addEventListener("beforeprint", unfoldForPrint);

fill(document.body, [
  h(
    "header",
    {},
    h(
      "div",
      {},
      button("Skip to content", () => main.focus(), { class: "skip" }),
      h("a", { href: "#/", class: "brand" }, "countersign"),
      h("nav", { "aria-label": "Parts of the report" }, tabs),
      h(
        "div",
        { class: "tools", role: "search" },
        search,
        button("Theme", switchTheme, { "aria-label": "Theme: switch between light and dark" }),
      ),
    ),
  ),
  main,
  h(
    "footer",
    {},
    `countersign ${report.version} checks that reviews were recorded for this content. Whether a review was good is the reviewer's job.`,
  ),
]);
const theme = storage()?.getItem(THEME);
if (theme) document.documentElement.dataset.theme = theme;
watchPlace();
revisit(show);
