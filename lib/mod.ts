// The library API.

export type { CheckOptions } from "./project/scope/options.ts";
export { check, type CheckResult } from "./project/audit.ts";
export { type CheckName, type Code, CODES, type Level, type Rule } from "./findings/codes.ts";
export { type Config, type Gate, parseConfig } from "./config/config.ts";
export type { Finding } from "./findings/finding.ts";
export { Refusal } from "./runtime/refusal.ts";
export type { Fault } from "./text/encoding.ts";
export { parseRecord } from "./intents/parse.ts";
export { type IssueStatus, observedSatisfied, type Plan, statusOf } from "./intents/plan.ts";
export type { Critique, Gap, Intent, Issue, Milestone } from "./intents/records.ts";
export { review } from "./intents/review.ts";
export type { Output } from "./validations/formats.ts";
export { parseOutput } from "./validations/record.ts";
export { type Counts, parseVerdict, renderTrailer, renderVerdict, totalOf, type Verdict } from "./verdicts/grammar.ts";
export { cleanedMessage, type Message, storedMessage } from "./verdicts/message.ts";
export { type Trailer, trailersOf } from "./verdicts/trailers.ts";
