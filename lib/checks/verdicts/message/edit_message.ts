// Puts trailers into a message file, and leaves every other byte as it was.

import { toByteString } from "../../../text/encoding.ts";
import { agentCoauthors } from "./coauthors.ts";
import { renderTrailer, type Verdict } from "./grammar.ts";
import { cleanedMessage } from "./message.ts";
import { gateOfKey } from "./readings.ts";
import { trailersOf } from "./trailers.ts";

export interface Edit {
  /** Each replaces its gate's earlier lines. */
  readonly verdicts: readonly { readonly gate: string; readonly verdict: Verdict }[];
  /** When given, agent co-authors are dropped; these are the configured addresses. */
  readonly dropAgents?: readonly string[];
}

/** `raw` and the result are byte strings. */
export function editedMessage(raw: string, commentSetting: string, { verdicts, dropAgents }: Edit): string {
  const comment = toByteString(commentSetting);
  const ending = /^[^\n]*\r\n/.test(raw) ? "\r\n" : "\n";
  const before = cleanedMessage(raw, comment);
  const gates = new Set(verdicts.map(({ gate }) => gate.toLowerCase()));
  const replaced = trailersOf(before).filter(({ key }) => gates.has(gateOfKey(key) ?? "")).flatMap(({ lines }) =>
    lines
  );
  const agents = dropAgents ? agentCoauthors(before, dropAgents).map(({ line }) => line) : [];
  const dropped = new Set([...replaced, ...agents].map(({ number }) => number));
  const lines = (raw.match(/[^\n]*\n|[^\n]+/g) ?? []).filter((_, index) => !dropped.has(index + 1));
  if (verdicts.length === 0) return lines.join("");

  const message = cleanedMessage(lines.join(""), before.comment);
  const end = message.lines.at(-1)?.number ?? 0;
  const body = lines.slice(0, end).join("");
  const added = verdicts.map(({ gate, verdict }) => toByteString(renderTrailer(gate, verdict)) + ending).join("");
  const closed = body === "" ? ending : body.endsWith("\n") ? body : body + ending;
  // Joining the last paragraph works only if git then reads all of the new lines as trailers.
  const joins =
    trailersOf(cleanedMessage(closed + added, before.comment)).length === trailersOf(message).length + verdicts.length;
  const rest = lines.slice(end);
  if (!joins && rest[0]?.trim() === "" && rest[1]?.trim() === "") rest.shift();
  return closed + (joins ? "" : ending) + added + rest.join("");
}
