// The reader's place in each entry of the browser's history: what is unfolded, what has the focus, and how far down.

import { pathOfAddress } from "./address.ts";

interface Place {
  unfolded: Record<string, number>;
  focus: number;
  top: number;
}

const controls =
  (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>("main :is(a, button, input, summary)")];

let place: Place = { unfolded: {}, focus: -1, top: 0 };
/** Without its filters, which change while a view stays drawn. */
let drawnAt: string | undefined;
let pending: ReturnType<typeof setTimeout> | undefined;

export function keepPlace(): void {
  clearTimeout(pending);
  // The browser may be at another entry already, and not have said so yet.
  if (pathOfAddress() !== drawnAt) return;
  const focus = controls().findIndex((control) => control === document.activeElement);
  place = { ...place, focus: focus < 0 ? place.focus : focus, top: scrollY };
  history.replaceState(place, "");
}

/** How much of a list, a fold or a long text was shown here. */
export const unfolded = (key: string): number | undefined =>
  Object.hasOwn(place.unfolded, key) ? place.unfolded[key] : undefined;

export function noteUnfolded(key: string, amount: number): void {
  place.unfolded[key] = amount;
  keepPlace();
}

/** A list that is filtered anew starts short again, so that each keystroke draws little. */
export function foldAll(): void {
  place = { ...place, unfolded: {} };
}

/** Draws the entry that the browser is at, and goes back to where the reader was in it. */
export function revisit(draw: () => void): void {
  clearTimeout(pending);
  drawnAt = pathOfAddress();
  place = history.state ?? { unfolded: {}, focus: -1, top: 0 };
  draw();
  controls()[place.focus]?.focus({ preventScroll: true });
  scrollTo(0, place.top);
}

export function watchPlace(): void {
  history.scrollRestoration = "manual";
  addEventListener("click", keepPlace, { capture: true });
  addEventListener("beforeunload", keepPlace);
  // Browsers limit how often the history may be written.
  addEventListener("scroll", () => {
    clearTimeout(pending);
    pending = setTimeout(keepPlace, 150);
  });
}
