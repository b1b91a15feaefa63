// A question to the reviewer, and its checked answer.

import type * as z from "zod/mini";
import { jsonSchemaOf } from "../core/json_schema.ts";
import { material } from "../core/material.ts";
import { Refusal } from "../core/refusal.ts";
import { parseShape } from "../core/shape.ts";
import { encodeText } from "../core/text.ts";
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
): Promise<{ answer: T; transcript: string | null }> {
  const env = { COUNTERSIGN_KIND: question.kind, COUNTERSIGN_SUBJECT: question.subject };
  const first = briefOf(question, reviewer.maxBriefBytes);
  for (let brief = first;;) {
    const { said, transcript } = unwrapped(await converse(reviewer, brief, env));
    const json = answerIn(said, question.key, brief);
    const parsed = "fault" in json ? json : parseShape(question.schema, json.value, "the answer");
    const fault = "fault" in parsed ? parsed.fault : question.fault?.(parsed.value) ?? null;
    if (fault === null && "value" in parsed) return { answer: parsed.value, transcript };
    if (brief !== first) throw new Refusal(`the reviewer's answer was invalid twice: ${fault}`);
    // Each run starts afresh, so it is shown what it said: a blocker must not vanish because its JSON was wrong.
    const earlier = said.includes(first.trim()) ? [] : [material("Your last answer", said.slice(-20_000))];
    brief = `${
      [first.trimEnd(), ...earlier, material("Why your last answer was invalid", fault ?? ""), "Answer again."].join(
        "\n\n",
      )
    }\n`;
  }
}
