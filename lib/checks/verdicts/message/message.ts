// A commit message as lines, and a message file cleaned as git will clean it.

import type { Cleanup } from "../../../git/next_commit/committing.ts";

export interface Line {
  readonly text: string;
  /** Its line number in the file or commit it came from. */
  readonly number: number;
}

export interface Message {
  readonly lines: readonly Line[];
  /** What starts a comment line. */
  readonly comment: string;
}

export const SCISSORS = " ------------------------ >8 ------------------------";

/** Git knows four kinds of white space. */
export const isBlank = (text: string): boolean => !/[^ \t\r\n]/.test(text);

export function trimmedEnd(text: string): string {
  let end = text.length;
  while (end > 0 && " \t\r\n".includes(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

/** A message as a commit stores it. */
export function storedMessage(text: string, comment = "#"): Message {
  const texts = (text.startsWith("\ufeff") ? text.slice(1) : text).split(text.includes("\r") ? /\r?\n/ : "\n");
  if (texts.at(-1) === "") texts.pop();
  return { lines: texts.map((text, index) => ({ text, number: index + 1 })), comment };
}

/** With `core.commentChar=auto`, git picks a character and ends the file with lines that start with it. */
function chosenComment(lines: readonly Line[]): string {
  const marked = lines.find(({ text }) => text.slice(1) === SCISSORS) ?? lines.findLast(({ text }) => !isBlank(text));
  return /^[#;@!$%^&|:](?= |\t|$)/.exec(marked?.text ?? "")?.[0] ?? "#";
}

export function withChosenComment(text: string, cleanup: Cleanup): Cleanup {
  if (cleanup.comment.toLowerCase() !== "auto") return cleanup;
  return { ...cleanup, comment: chosenComment(storedMessage(text).lines) };
}

/** What git will store of a message file, less trailing blanks and leading blank lines. */
export function messageAfter(text: string, cleanup: Cleanup): Message {
  const { lines } = storedMessage(text);
  const { comment } = withChosenComment(text, cleanup);
  const cut = cleanup.cutsAtScissors ? lines.findIndex(({ text }) => text === comment + SCISSORS) : -1;
  const kept = (cut < 0 ? lines : lines.slice(0, cut))
    .filter(({ text }) => !cleanup.stripsComments || !text.startsWith(comment))
    .map(({ text, number }) => ({ text: trimmedEnd(text), number }));
  const hasText = ({ text }: Line): boolean => text !== "";
  // Whoever reads the commit later does not know the author's comment character.
  return { lines: kept.slice(Math.max(0, kept.findIndex(hasText)), kept.findLastIndex(hasText) + 1), comment: "#" };
}

/** A message file cut at the scissors, without comment lines, trailing blanks or leading blank lines. */
export function cleanedMessage(text: string, commentSetting = "#"): Message {
  const cleanup = withChosenComment(text, { comment: commentSetting, stripsComments: true, cutsAtScissors: true });
  return { ...messageAfter(text, cleanup), comment: cleanup.comment };
}

/** Whether it is meant to vanish in `git rebase --autosquash`. If it does not, the range check refuses it. */
export const awaitsAutosquash = (message: Message): boolean => /^(?:fixup|squash|amend)! /.test(titleOf(message));

/** Such a commit carries the whole message of the one that it will reword, trailers included. */
export const rewordsAnother = (message: Message): boolean => titleOf(message).startsWith("amend! ");

export const titleOf = ({ lines }: Message): string => lines.find(({ text }) => !isBlank(text))?.text ?? "";
