// Puts trailers into a message file, and leaves every other byte as it was.

import type { Cleanup, Committing } from "../../../git/next_commit/committing.ts";
import { toByteString } from "../../../text/encoding.ts";
import { inEncoding } from "./charset.ts";
import { agentCoauthors } from "./coauthors.ts";
import { renderTrailer, type Verdict } from "./grammar.ts";
import { type Message, messageAfter, SCISSORS, withChosenComment } from "./message.ts";
import { gateOfKey } from "./readings.ts";
import { bodyLength, NEWER_KEY, trailersOf } from "./trailers.ts";

export interface Edit {
  /** Each replaces its gate's earlier lines. */
  readonly verdicts: readonly { readonly gate: string; readonly verdict: Verdict }[];
  /** Gates whose lines go, with none in their place. */
  readonly outdated?: readonly string[];
  /** When given, agent co-authors are dropped; these are the configured addresses. */
  readonly dropAgents?: readonly string[];
}

/** The number of the line that new trailers follow. Comments that git keeps are text, unless trailers stand above them. */
function lastLineOf(message: Message): number {
  const scissors = message.lines.findIndex(({ text }) => text === message.comment + SCISSORS);
  const end = trailersOf(message).length > 0 ? bodyLength(message) : scissors < 0 ? message.lines.length : scissors;
  return message.lines.slice(0, end).findLast(({ text }) => text !== "")?.number ?? 0;
}

/** `raw` and the result are byte strings. */
export function editedMessage(raw: string, how: Cleanup & Pick<Committing, "encoding">, edit: Edit): string {
  const { verdicts, outdated = [], dropAgents } = edit;
  const cleanup = withChosenComment(raw, { ...how, comment: toByteString(how.comment) });
  const ending = /^[^\n]*\r\n/.test(raw) ? "\r\n" : "\n";
  const before = messageAfter(raw, cleanup);
  const gates = new Set([...verdicts.map(({ gate }) => gate), ...outdated].map((gate) => gate.toLowerCase()));
  const replaced = trailersOf(before).filter(({ key }) => gates.has(gateOfKey(key) ?? "")).flatMap(({ lines }) =>
    lines
  );
  const agents = dropAgents ? agentCoauthors(before, dropAgents).map(({ line }) => line) : [];
  const dropped = new Set([...replaced, ...agents].map(({ number }) => number));
  const lines = (raw.match(/[^\n]*\n|[^\n]+/g) ?? []).filter((_, index) => !dropped.has(index + 1));
  if (verdicts.length === 0) return lines.join("");

  const message = messageAfter(lines.join(""), cleanup);
  const end = lastLineOf(message);
  const body = lines.slice(0, end).join("");
  const added = verdicts.map(({ gate, verdict }) => inEncoding(renderTrailer(gate, verdict), how.encoding) + ending)
    .join("");
  const closed = body === "" ? ending : body.endsWith("\n") ? body : body + ending;
  // Joining the last paragraph works only if every git then reads all of the new lines as trailers.
  const joined = messageAfter(closed + added, cleanup);
  const joins = [undefined, NEWER_KEY].every((key) =>
    trailersOf(joined, key).length === trailersOf(message, key).length + verdicts.length
  );
  const rest = lines.slice(end);
  if (!joins && rest[0]?.trim() === "" && rest[1]?.trim() === "") rest.shift();
  return closed + (joins ? "" : ending) + added + rest.join("");
}
