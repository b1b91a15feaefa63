// The JSON objects that a text states, as opposed to those that its sentences quote.

export interface StatedObject {
  readonly source: string;
  /** Whether words come before it on its line. They end a sentence, or lead up to it with a colon. */
  readonly introduced: boolean;
  readonly endsText: boolean;
  /** The last of the text before it. */
  readonly lead: string;
}

const LINE_START = /(?:^|\n)[ \t]*(?:`{3,}\w*[ \t]*)?$/;
const SENTENCE_END = /[.!?:\]][ \t]*(?:`{3,}\w*[ \t]*)?$/;
const LINE_END = /[ \t]*(?:`{3,}[ \t]*)?(?:\n|$)/y;

/** Where the object that opens at `start` closes; the text's end if it never does. */
function endOfObject(text: string, start: number): number {
  let depth = 0;
  let quoted = false;
  for (let at = start; at < text.length; at++) {
    const char = text[at];
    if (quoted && char === "\\") at++;
    else if (char === '"') quoted = !quoted;
    else if (!quoted && char === "{") depth++;
    else if (!quoted && char === "}" && --depth === 0) return at + 1;
  }
  return text.length;
}

/** Each object that nothing follows on its last line, and that no open sentence leads into. */
export function* statedObjects(output: string): Generator<StatedObject> {
  const text = output.trimEnd();
  const opening = /\{\s{0,200}"/g;
  for (let match; (match = opening.exec(text));) {
    const before = match.index > 200 ? `x${text.slice(match.index - 200, match.index)}` : text.slice(0, match.index);
    const introduced = !LINE_START.test(before);
    if (introduced && !SENTENCE_END.test(before)) continue;
    const end = endOfObject(text, match.index);
    opening.lastIndex = LINE_END.lastIndex = end;
    if (!LINE_END.test(text)) continue;
    yield {
      source: text.slice(match.index, end),
      introduced,
      lead: before,
      endsText: LINE_END.lastIndex === text.length,
    };
  }
}
