// What a reviewer said, or why it failed, from all that it printed.

import { parseJson } from "../text/json.ts";
import type { Agent, Reply } from "./agents/agent.ts";
import { AGENTS } from "./agents/agents.ts";
import type { Printed } from "./converse.ts";
import { statedObjects } from "./stated_json.ts";

const CAUSE_LENGTH = 600;

/** Log lines may stand before, between and after them. */
function valuesIn(output: string): unknown[] {
  const whole = parseJson(output);
  if ("value" in whole) return [whole.value].flat();
  const parsed = Array.from(statedObjects(output), ({ source }) => parseJson(source));
  return parsed.flatMap((json) => "value" in json ? [json.value] : []);
}

/** `reviewer.command` may start any of the agents, so its output is offered to each. A failure outweighs an answer. */
function envelopeIn(output: string, agent: Agent | null): Reply | null {
  const values = valuesIn(output);
  const replies = (agent ? [agent] : Object.values(AGENTS)).flatMap((each) => each.reply(values) ?? []);
  return replies.find(({ failure }) => failure !== null) ?? replies[0] ?? null;
}

/** Both ends of a long complaint: programs put the cause first or last. */
function shortened(complaint: string): string {
  const text = complaint.trim().replace(/\s+/g, " ");
  if (text.length <= CAUSE_LENGTH) return text;
  return `${text.slice(0, CAUSE_LENGTH / 2)} … ${text.slice(-CAUSE_LENGTH / 2)}`;
}

export function replyIn({ stdout, stderr, ending }: Printed, agent: Agent | null): Reply {
  const failed = (what: string, cause: string): Reply => ({
    said: "",
    failure: [`the reviewer ${what}`, shortened(cause)].filter(Boolean).join(": "),
    transcript: null,
  });
  const reply = envelopeIn(stdout, agent);
  if (ending !== null) {
    const own = reply?.failure ?? envelopeIn(stderr, agent)?.failure;
    return failed(ending, own ?? (stderr.trim() || stdout));
  }
  if (reply?.unfinished && reply.failure === null) return failed("did not finish its turn", stderr);
  if (reply) return reply.failure === null ? reply : failed("reported an error", reply.failure);
  return agent
    ? failed("printed no result", `${stderr}\n${stdout}`)
    : { said: stdout, failure: null, transcript: null };
}

/** One that passes in seconds. An allowance that is used up does not. */
export function isRateLimit(failure: string): boolean {
  return /rate.?limit|too many requests|overloaded|resource.?exhausted|\b[45]29\b/i.test(failure) &&
    !/usage limit|daily|per day|credit|billing/i.test(failure);
}
