// A question to the reviewer, and its checked answer.

import type * as z from "zod/mini";
import { Refusal } from "../runtime/refusal.ts";
import { encodeText } from "../text/encoding.ts";
import { jsonSchemaOf } from "../text/json_schema.ts";
import { material } from "../text/material.ts";
import { parseShape } from "../text/shape.ts";
import { answerIn } from "./answer.ts";
import { converse, type Reviewer } from "./converse.ts";
import { unwrapped } from "./envelope.ts";

export interface Question<T> {
  readonly kind: "verdict" | "validation" | "gap" | "critique";
  readonly subject: string;
  /** The task and the material. How to answer is added here. */
  readonly brief: string;
  readonly schema: z.ZodMiniType<T>;
  /** The field by which the answer is told from other JSON. */
  readonly key: string;
  /** What is wrong with an answer of the right shape, or null. */
  fault?(answer: T): string | null;
}

interface Answered<T> {
  readonly answer: T;
  readonly transcript: string | null;
}

/** The whole brief. One past the size limit is refused, never cut. */
export function briefOf(
  { brief, schema, subject }: Pick<Question<unknown>, "brief" | "schema" | "subject">,
  maxBytes: number,
): string {
  const whole =
    `${brief}\n\n## Your answer\n\nChange no file. Print exactly one JSON object that fits this JSON Schema:\n\n` +
    `${JSON.stringify(jsonSchemaOf(schema))}\n`;
  const size = encodeText(whole).length;
  if (size <= maxBytes) return whole;
  throw new Refusal(
    `the brief for ${subject} has ${size} bytes, past the limit of ${maxBytes}; split the change, or raise reviewer.max_brief_bytes`,
  );
}

/** An invalid answer is sent back once, with the reason. Every failure is a refusal. */
export async function ask<T>(
  reviewer: Reviewer,
  question: Question<T>,
): Promise<Answered<T>> {
  const env = { COUNTERSIGN_KIND: question.kind, COUNTERSIGN_SUBJECT: question.subject };
  async function turn(brief: string): Promise<Answered<T> | { said: string; fault: string }> {
    const { said, transcript } = unwrapped(await converse(reviewer, brief, env));
    const json = answerIn(said, question.key, brief);
    const parsed = "fault" in json ? json : parseShape(question.schema, json.value, "the answer");
    if ("fault" in parsed) return { said, fault: parsed.fault };
    const fault = question.fault?.(parsed.value);
    return fault ? { said, fault } : { answer: parsed.value, transcript };
  }

  const brief = briefOf(question, reviewer.maxBriefBytes).trimEnd();
  const first = await turn(`${brief}\n`);
  if ("answer" in first) return first;
  // Each run starts afresh, so it is shown what it said: a blocker must not vanish because its JSON was wrong.
  const earlier = first.said.includes(brief) ? [] : [material("Your last answer", first.said.slice(-20_000))];
  const reason = material("Why your last answer was invalid", first.fault);
  const second = await turn([brief, ...earlier, reason, "Answer again.\n"].join("\n\n"));
  if ("answer" in second) return second;
  throw new Refusal(`the reviewer's answer was invalid twice: ${(second.said === first.said ? first : second).fault}`);
}
