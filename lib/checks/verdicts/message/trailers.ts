// Which lines git takes for trailers: `git interpret-trailers --parse --no-divider`, in process.

import { isBlank, type Line, type Message, SCISSORS, trimmedEnd } from "./message.ts";

export interface Trailer {
  readonly key: string;
  /** With folded lines joined. */
  readonly value: string;
  /** Its first line, then its folded ones. */
  readonly lines: readonly [Line, ...Line[]];
}

const KEY = /^([A-Za-z0-9-]+)[ \t]*:/;
/** Since git 2.56, a line that starts with a URL is prose. */
export const NEWER_KEY = /^([A-Za-z0-9-]+)(?!:\/\/)[ \t]*:/;
const INDENTED = /^[ \t\r]/;
const WRITTEN_BY_GIT = /^(?:Signed-off-by: |\(cherry picked from commit )/;

/** How many lines come before the scissors, the closing comments and an old list of conflicts. */
export function bodyLength({ lines, comment }: Message): number {
  let tail = 0;
  let conflicts = false;
  let index = 0;
  for (const { text } of lines) {
    if (text.startsWith(comment) && text === comment + SCISSORS) break;
    if (text === "" || text.startsWith(comment) || text === "Conflicts:") {
      conflicts ||= text === "Conflicts:";
      tail ||= index;
    } else if (tail !== 0 && !(conflicts && text.startsWith("\t"))) [tail, conflicts] = [0, false];
    index++;
  }
  return tail || index;
}

/** The last paragraph, unless it is the first, if it is all trailers or a quarter with one that git writes. */
function blockOf(message: Message, key: RegExp): readonly Line[] {
  const end = bodyLength(message);
  let [trailers, prose, folded, recognised, begun] = [0, 0, 0, false, false];
  for (let index = end - 1; index >= 0; index--) {
    const text = message.lines[index]?.text ?? "";
    if (text.startsWith(message.comment)) [prose, folded] = [prose + folded, 0];
    else if (isBlank(text)) {
      if (!begun) continue;
      prose += folded;
      const counts = trailers > 0 && (prose === 0 || (recognised && trailers * 3 >= prose));
      return counts ? message.lines.slice(index + 1, end) : [];
    } else {
      begun = true;
      const byGit = WRITTEN_BY_GIT.test(text);
      recognised ||= byGit;
      if (byGit || key.test(text)) [trailers, folded] = [trailers + 1, 0];
      else if (INDENTED.test(text)) folded++;
      else [prose, folded] = [prose + folded + 1, 0];
    }
  }
  return [];
}

const trimmedStart = (text: string): string => text.replace(/^[ \t\r]+/, "");

/** What any git has taken for a trailer stays one, so the older rule for a key is the default. */
export function trailersOf(message: Message, key = KEY): Trailer[] {
  const found: { key: string; value: string; lines: [Line, ...Line[]] }[] = [];
  let open: typeof found[number] | undefined;
  for (const line of blockOf(message, key)) {
    if (open && (line.text === "" || INDENTED.test(line.text))) {
      open.value += ` ${trimmedStart(line.text)}`;
      open.lines.push(line);
      continue;
    }
    const match = key.exec(line.text);
    open = match?.[1] ? { key: match[1], value: line.text.slice(match[0].length), lines: [line] } : undefined;
    if (open) found.push(open);
  }
  for (const trailer of found) trailer.value = trimmedStart(trimmedEnd(trailer.value));
  return found;
}
