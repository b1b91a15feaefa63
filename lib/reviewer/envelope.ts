// What an agent said, out of the JSON or JSON Lines that its command line wraps it in.

import * as z from "zod/mini";
import { Refusal } from "../runtime/refusal.ts";
import { parseJson } from "../text/json.ts";
import { clipped } from "../text/wording.ts";

const text = z.catch(z.optional(z.string()), undefined);
const anything = z.optional(z.unknown());

/** The fields of all three: Claude Code's `result`, Codex's events, and Gemini CLI's `response` and events. */
const eventSchema = z.object({
  type: text,
  subtype: text,
  status: text,
  role: text,
  content: text,
  result: text,
  response: text,
  session_id: text,
  thread_id: text,
  is_error: anything,
  error: anything,
  structured_output: anything,
  item: z.catch(z.optional(z.object({ type: text, text })), undefined),
});
type Event = z.output<typeof eventSchema>;

function eventsOf(output: string): Event[] {
  const whole = parseJson(output);
  // Lines that are not JSON, such as a notice about credentials, may come first.
  const start = output.search(/^\{/m);
  const rest = "value" in whole ? whole : parseJson(output.slice(Math.max(0, start)));
  const values = "value" in rest
    ? [rest.value].flat()
    : output.split("\n", 100_000).filter((line) => line.startsWith('{"') && line.includes('"type"')).map(parseJson)
      .flatMap((line) => "value" in line ? [line.value] : []);
  return values.flatMap((value) => eventSchema.safeParse(value).data ?? []);
}

const hasFailed = ({ type, subtype, status, is_error, error, response }: Event): boolean =>
  type === "turn.failed" ||
  (type === "result" && (is_error === true || (subtype ?? status ?? "success") !== "success")) ||
  (type === undefined && Boolean(error) && (response !== undefined || typeof error === "object"));

function saidIn(event: Event): string[] {
  const { type, item, structured_output: structured } = event;
  if (type === "result") return [structured ? JSON.stringify(structured) : event.result ?? ""];
  if (type === "item.completed" && item?.type === "agent_message") return [`${item.text}\n`];
  if (type === "message" && event.role === "assistant") return [event.content ?? ""];
  return type === undefined && event.response !== undefined ? [event.response] : [];
}

/** Output that is in no envelope is returned as it is. An envelope that reports a failure is refused. */
export function unwrapped(output: string): { readonly said: string; readonly transcript: string | null } {
  const events = eventsOf(output);
  const failure = events.find(hasFailed);
  if (failure) {
    throw new Refusal(
      `the reviewer reported an error: ${
        clipped(failure.result ?? JSON.stringify(failure.error ?? failure.subtype ?? ""), 300)
      }`,
    );
  }
  const said = events.flatMap(saidIn);
  const transcript = events.map((event) => event.session_id ?? event.thread_id).find(Boolean) ?? null;
  return { said: said.length > 0 ? said.join("") : output, transcript };
}
