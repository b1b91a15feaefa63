// What is too long to lay out at once. The rest is a button away, and is always printed.

import { button, type Child, fill, h, row, scrolling, tableElement } from "./dom.ts";
import { noteUnfolded, unfolded } from "./place.ts";

const PAGE = 100;

/** Fills `container` with the first items, and returns the button that adds more. `key` names the list in its view. */
export function paged<T>(
  key: string,
  container: Element,
  items: readonly T[],
  render: (item: T, index: number) => Child,
): Child {
  let shown = 0;
  function show(count: number): void {
    fill(container, items.slice(shown, shown + count).map((item, index) => render(item, shown + index)));
    shown += count;
    more.textContent = `Show more (${(items.length - shown).toLocaleString("en")} left)`;
    if (shown >= items.length) more.remove();
  }
  const more = button("", () => {
    const last = container.lastElementChild;
    show(PAGE * 5);
    const next = last?.nextElementSibling;
    if (next instanceof HTMLElement) {
      (next.querySelector<HTMLElement>("a, summary") ?? fill(next, null, { tabindex: -1 })).focus();
    }
    noteUnfolded(key, shown);
  }, { class: "more" });
  more.addEventListener("printing", () => show(items.length));
  show(unfolded(key) ?? PAGE);
  return items.length > shown && more;
}

export function pagedList<T>(key: string, items: readonly T[], render: (item: T) => Child): Child {
  const list = h("ul", { class: "card rows" });
  return [list, paged(key, list, items, render)];
}

export function pagedTable<T>(
  key: string,
  columns: readonly string[],
  items: readonly T[],
  cellsOf: (item: T) => Child[],
): Child {
  const body = h("tbody");
  return [scrolling(tableElement(columns, body)), paged(key, body, items, (item) => row(columns, cellsOf(item)))];
}
