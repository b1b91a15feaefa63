// Long lists, searched and filtered. The address keeps the search and the filters.

import { memoized } from "../../runtime/memoized.ts";
import type { Mark } from "../../trail/marks.ts";
import { pathOfAddress, queryOf } from "./address.ts";
import { marksCounted, symbolOf } from "./badge.ts";
import { button, type Child, fill, h } from "./dom.ts";
import { foldAll } from "./place.ts";

export interface Listing<T> {
  readonly noun: string;
  readonly items: readonly T[];
  textOf(item: T): string;
  /** With a gate: the marks of that gate alone. */
  marksOf(item: T, gate: string): readonly Mark[];
  /** In lower case. */
  readonly gates?: readonly string[];
  render(items: readonly T[], filtered: boolean, gate: string): Child;
}

const wordsOf = (search: string): string[] => search.toLowerCase().split(/\s+/).filter(Boolean);

export const matcher = (search: string): (text: string) => boolean => {
  const words = wordsOf(search);
  return (text) => {
    const lowered = text.toLowerCase();
    return words.every((word) => lowered.includes(word));
  };
};

/** A gate's name among the words of a search picks that gate, and a status beside it is that gate's. */
function filterOf<T>({ items, marksOf, gates = [] }: Listing<T>, query: URLSearchParams) {
  const words = wordsOf(query.get("q") ?? "");
  const gate = query.get("gate") ?? words.find((word) => gates.includes(word)) ?? "";
  const ofGate = gate ? items.filter((item) => marksOf(item, gate).length > 0) : items;
  const counts = marksCounted(ofGate.map((item) => marksOf(item, gate)));
  const typed = gate ? words.find((word) => counts.some(([mark]) => mark.word === word)) : undefined;
  const status = query.get("status") ?? typed ?? "";
  return { gate, status, search: words.filter((word) => word !== gate && word !== status).join(" "), ofGate, counts };
}

export function listing<T>(list: Listing<T>): Child {
  const { noun, items, textOf, marksOf, gates = [], render } = list;
  const query = queryOf();
  const searchText = memoized(textOf);
  const results = h("div");
  const chips = h("div", { class: "chips", role: "group", "aria-label": "Status" });
  const count = h("p", { class: "count", role: "status" });
  const label = `Filter ${noun}`;
  const input = h("input", { type: "search", value: query.get("q"), placeholder: label, "aria-label": label });
  const options = ["", ...gates].map((gate) => h("option", { value: gate }, gate || "every gate"));
  const select = h("select", { "aria-label": "Gate" }, options);

  function chip({ word, tone }: Mark, total: number, chosen: string): HTMLButtonElement {
    const text = [word && symbolOf(tone), word || "all", h("span", { class: "muted" }, total.toLocaleString("en"))];
    const attributes = { class: `chip ${tone}`, value: word, "aria-pressed": String(word === chosen) };
    return button(text, () => {
      change("status", word, "pushState");
      [...chips.querySelectorAll("button")].find(({ value }) => value === word)?.focus();
    }, attributes);
  }

  function draw(): void {
    const { gate, status, search, ofGate, counts } = filterOf(list, query);
    const matches = matcher(search);
    const kept = ofGate.filter((item) =>
      (!status || marksOf(item, gate).some(({ word }) => word === status)) &&
      (!search || matches(`${searchText(item)} ${marksOf(item, gate).map(({ word }) => word).join(" ")}`))
    );
    const filters = [gate && `gate ${gate}`, status, search && `“${search}”`].filter(Boolean);
    select.value = gate;
    chips.replaceChildren(
      chip({ word: "", tone: "plain" }, ofGate.length, status),
      ...counts.map(([mark, total]) => chip(mark, total, status)),
    );
    count.textContent = filters.length > 0 ? `${kept.length} of ${items.length} ${noun}: ${filters.join(", ")}` : "";
    results.replaceChildren();
    const nothing = h("p", { class: "card empty" }, `No ${noun} match.`);
    fill(results, kept.length > 0 ? render(kept, filters.length > 0, gate) : nothing);
  }

  function change(name: string, value: string, how: "pushState" | "replaceState"): void {
    if (value) query.set(name, value);
    else query.delete(name);
    // A status that the new gate lacks would have no chip to turn it off with.
    const isThere = ({ word }: Mark): boolean => word === query.get("status");
    if (name === "gate" && !filterOf(list, query).counts.some(([mark]) => isThere(mark))) query.delete("status");
    foldAll();
    history[how](null, "", `${pathOfAddress()}${query.size ? `?${query}` : ""}`);
    draw();
  }

  input.addEventListener("input", () => change("q", input.value, "replaceState"));
  select.addEventListener("change", () => change("gate", select.value, "pushState"));
  draw();
  return [h("div", { class: "toolbar" }, input, gates.length > 1 && select, chips), count, results];
}
