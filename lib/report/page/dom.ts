/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
/// <reference lib="dom.asynciterable" />

import type { Prose } from "../model.ts";

// Builds elements. Strings only ever become text nodes.

export type Child = Node | string | number | null | undefined | false | readonly Child[];
type Attributes = Readonly<Record<string, string | number | boolean | null | undefined>>;

/** Marks that reorder text could make code read as something it is not. */
const visible = (text: string): string => text.replace(/[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu, "\ufffd");

export function fill<E extends Element>(element: E, children: Child, attributes: Attributes = {}): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null && value !== undefined && value !== false) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  if (children instanceof Node) element.append(children);
  else if (typeof children === "string" || typeof children === "number") element.append(visible(String(children)));
  else if (children) { for (const child of children) fill(element, child); }
  return element;
}

export const h = <K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] => fill(document.createElement(tag), children, attributes);

export const svg = (tag: string, attributes: Attributes, ...children: Child[]): SVGElement =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), children, attributes);

export function button(label: Child, onClick: () => void, attributes: Attributes = {}): HTMLButtonElement {
  const element = h("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", onClick);
  return element;
}

const TAGS = new Set("p a span em strong s code pre ul ol li blockquote br hr table thead tbody tr th td".split(" "));

/** A table that is wider than the screen scrolls, by the keyboard too. */
export const scrolling = (table: Child): HTMLElement => h("div", { class: "card scrolls", tabindex: 0 }, table);

export const proseNodes = (prose: readonly Prose[]): Child =>
  prose.map((node) => {
    if (typeof node === "string") return node;
    const { tag, href, value, children } = node;
    const element = fill(document.createElement(TAGS.has(tag) ? tag : "span"), proseNodes(children), { href, value });
    return tag === "table" ? scrolling(element) : element;
  });

export const link = (text: Child, ...parts: string[]): HTMLElement => h("a", { href: address(...parts) }, text);

export const spaced = (items: readonly Child[], between = ", "): Child =>
  items.map((item, index) => [index > 0 && between, item]);

export const plainText = (prose: readonly Prose[]): string =>
  prose.map((node) =>
    typeof node === "string" ? node : plainText(node.children) + (/^(?:p|li|pre|t[dh])$/.test(node.tag) ? " " : "")
  ).join("");

/** Our own messages put commands in backticks. */
export const withCode = (text: string): Child =>
  text.split(/(?<!\})`([^`]+)`(?!\w)/).map((part, index) => index % 2 ? h("code", {}, part) : part);

export function day(seconds: number): string {
  const date = new Date(seconds * 1000);
  return Number.isNaN(date.getTime()) ? "an invalid date" : date.toISOString().slice(0, -14);
}

export const address = (...parts: string[]): string =>
  `#/${parts.map((part) => encodeURIComponent(part.toWellFormed())).join("/")}`;

export const section = (title: Child, ...children: Child[]): HTMLElement =>
  h("section", {}, h("h2", {}, title), children);

/** On a narrow screen each row becomes a card, and its cells show their column's name. */
export function tableElement(columns: readonly string[], body: HTMLTableSectionElement): HTMLTableElement {
  return h(
    "table",
    { class: "data" },
    h("thead", {}, h("tr", {}, columns.map((name) => h("th", { scope: "col" }, name)))),
    body,
  );
}

export const row = (columns: readonly string[], cells: readonly Child[]): HTMLTableRowElement =>
  h("tr", {}, cells.map((cell, index) => h("td", { "data-label": index ? columns[index] : null }, h("div", {}, cell))));

export const smallTable = (columns: readonly string[], rows: readonly (readonly Child[])[]): HTMLElement =>
  scrolling(tableElement(columns, h("tbody", {}, rows.map((cells) => row(columns, cells)))));

export const moment = (time: string | null): string =>
  time === null ? "at an unknown time" : `${time.slice(0, 16).replace("T", " ")} UTC`;

/** An account's number is shown on hover. */
export const person = (name: string): Child =>
  h("span", { title: /#\d+$/.test(name) && name }, name.replace(/^(@.*)#\d+$/, "$1"));
