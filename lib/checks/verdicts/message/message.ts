// A commit message as lines, and a message file cleaned as git will clean it.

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

/** A message file cut at the scissors, without comment lines, trailing blanks or leading blank lines. */
export function cleanedMessage(text: string, commentSetting = "#"): Message {
  const { lines } = storedMessage(text);
  const comment = commentSetting.toLowerCase() === "auto" ? chosenComment(lines) : commentSetting;
  const cut = lines.findIndex(({ text }) => text === comment + SCISSORS);
  const kept = (cut < 0 ? lines : lines.slice(0, cut))
    .filter(({ text }) => !text.startsWith(comment))
    .map(({ text, number }) => ({ text: trimmedEnd(text), number }));
  const hasText = ({ text }: Line): boolean => text !== "";
  return { lines: kept.slice(Math.max(0, kept.findIndex(hasText)), kept.findLastIndex(hasText) + 1), comment };
}

export const titleOf = ({ lines }: Message): string => lines.find(({ text }) => !isBlank(text))?.text ?? "";
