// Text from the repository or the model, on its way into a comment. It must mention nobody, close no issue, load no
// image, and be no command to any bot.

import { inert } from "../output/inert.ts";
import { singleSpaced } from "../text/spacing.ts";
import { clipped } from "../text/wording.ts";

/** It shows as nothing, and breaks a word for whatever looks for one. */
const JOINER = "\u2060";

/** What starts a mention, a reference, a link or a command. Bots look for these inside code too. */
const STARTERS = /@|[#!](?=\d)|(?<!\S)\/(?=[a-z])|:(?=\/\/)|\bwww(?=\.)|\bGH-|<(?=!)/gi;

const unlinked = (text: string): string => text.replace(STARTERS, `$&${JOINER}`);

const escaped = (text: string): string =>
  text.replace(/[\\`*[\]|~$%&]|(?<![a-z\d])_|_(?![a-z\d])/gi, "\\$&").replaceAll("<", "&lt;");

/** On one line, to stand after words of ours. What it has in backticks stays code. */
export function asProse(text: string, most = 1500): string {
  const parts = unlinked(inert(singleSpaced(clipped(text, most)))).split(/(?<!`)(`[^`]+`)(?!`)/);
  return parts.map((part, index) => index % 2 === 1 ? part : escaped(part)).join("");
}

export const asCode = (text: string): string =>
  `\`${unlinked(inert(singleSpaced(clipped(text, 200)))).replaceAll("`", "'")}\``;

/** One of a policy's people. Only a well-formed account is mentioned. */
export function mentionOf(person: string): string {
  if (person === "any-writer") return "anyone with write access";
  return /^@[\w.-]+(?=(?:#\d+)?$)/.exec(person)?.[0] ?? asCode(person);
}

/** The same, with nobody notified. */
export const nameInComment = (person: string): string => asProse(person.replace(/^@|#\d+$/g, ""), 100);

/** As many digits as a command needs. */
export const commandId = (commit: string): string => commit.slice(0, 12);

export const withoutAccountIds = (text: string): string => text.replace(/@([^#\s]+)#\d+/g, "$1");
