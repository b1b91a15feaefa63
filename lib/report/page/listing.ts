// Long lists: shown a page at a time, searched and filtered. The address keeps the search and the filter.

import { countsOf, sign, toneOf, wordFor } from "./badge.ts";
import { button, type Child, fill, h, row, table } from "./dom.ts";

const PAGE = 100;

/** Fills `container` with the first items, and returns the button that adds more. */
export function paged<T>(container: Element, items: readonly T[], render: (item: T) => Child): Child {
  let shown = 0;
  const show = (count: number): void => {
    fill(container, items.slice(shown, shown += count).map(render));
    more.textContent = `Show more (${(items.length - shown).toLocaleString("en")} left)`;
    if (shown >= items.length) more.remove();
  };
  const more = button("", () => show(PAGE * 5), { class: "more" });
  more.addEventListener("printing", () => show(items.length));
  show(PAGE);
  return items.length > PAGE && more;
}

export function pagedList<T>(items: readonly T[], render: (item: T) => Child): Child {
  const list = h("ul", { class: "card rows" });
  return [list, paged(list, items, render)];
}

export function pagedTable<T>(columns: readonly string[], items: readonly T[], cellsOf: (item: T) => Child[]): Child {
  const body = h("tbody");
  return [h("div", { class: "card" }, table(columns, body)), paged(body, items, (item) => row(columns, cellsOf(item)))];
}

export interface Listing<T> {
  readonly noun: string;
  readonly items: readonly T[];
  textOf(item: T): string;
  statusesOf(item: T): readonly string[];
  render(items: readonly T[], filtered: boolean): Child;
}

export const queryOf = (): URLSearchParams => new URLSearchParams(location.hash.split("?")[1]);

export const matcher = (search: string): (text: string) => boolean => {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return (text) => words.every((word) => text.toLowerCase().includes(word));
};

export function listing<T>({ noun, items, textOf, statusesOf, render }: Listing<T>): Child {
  const query = queryOf();
  const results = h("div");
  const count = h("p", { class: "count", role: "status" });
  const input = h("input", {
    type: "search",
    value: query.get("q"),
    placeholder: `Filter ${noun}`,
    "aria-label": `Filter ${noun}`,
  });
  const statuses = [...countsOf(items.flatMap((item) => [...new Set(statusesOf(item))]))];
  const chips = [["", items.length] as const, ...statuses].map(([status, total]) => {
    const label = [
      status && sign(toneOf(status)),
      status ? wordFor(status) : "all",
      h("span", { class: "muted" }, total.toLocaleString("en")),
    ];
    return button(label, () => change("status", status, "pushState"), {
      class: `chip ${status && toneOf(status)}`,
      value: status,
    });
  });

  function draw(): void {
    const search = query.get("q") ?? "";
    const status = query.get("status") ?? "";
    const matches = matcher(search);
    const kept = items.filter((item) =>
      (!status || statusesOf(item).includes(status)) && (!search || matches(textOf(item)))
    );
    for (const chip of chips) chip.setAttribute("aria-pressed", String(chip.value === status));
    count.textContent = search || status ? `${kept.length} of ${items.length} ${noun}` : "";
    results.replaceChildren();
    fill(
      results,
      kept.length ? render(kept, Boolean(search || status)) : h("p", { class: "card empty" }, `No ${noun} match.`),
    );
  }
  function change(name: string, value: string, how: "pushState" | "replaceState"): void {
    if (value) query.set(name, value);
    else query.delete(name);
    history[how](null, "", `${location.hash.split("?")[0]}${query.size ? `?${query}` : ""}`);
    draw();
  }
  input.addEventListener("input", () => change("q", input.value, "replaceState"));
  draw();
  return [
    h("div", { class: "toolbar" }, input, h("div", { class: "chips", role: "group", "aria-label": "Status" }, chips)),
    count,
    results,
  ];
}
