// Repository text on its way to a terminal or a CI log, where it must stay text.

/** Controls but tab and line feed, and the marks that reorder or break a line. */
const ACTIVE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069\u2028\u2029]/gu;

const escaped = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;

const withoutControls = (text: string): string => text.replace(ACTIVE, escaped);

/** CI runners take `##[` and `##vso[` anywhere in a line, and `::` at its start, for a command. */
export const inert = (text: string): string =>
  withoutControls(text).replace(/##(vso|teamcity)?\[/g, "##$1\\[").replace(/^([^\S\n]*):(?=:)/gm, "$1\\:");

export const oneLine = (text: string): string => inert(text.replaceAll("\n", "\\n"));

/** Some parsers refuse a whole text for half of a surrogate pair. */
const wellFormed = (_key: string, value: unknown): unknown => typeof value === "string" ? value.toWellFormed() : value;

/** JSON that is safe to print. It parses to the same value. */
export const inertJson = (value: unknown): string =>
  `${withoutControls(JSON.stringify(value, wellFormed, 2)).replace(/#(?=#(?:vso|teamcity)?\[)/g, "\\u0023")}\n`;
