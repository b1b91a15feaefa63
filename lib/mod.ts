// The library API.

export {
  type Counts,
  parseVerdict,
  renderTrailer,
  renderVerdict,
  totalOf,
  type Verdict,
} from "./checks/verdicts/message/grammar.ts";
export { cleanedMessage, type Message, storedMessage } from "./checks/verdicts/message/message.ts";
export { type Trailer, trailersOf } from "./checks/verdicts/message/trailers.ts";
export type { Output } from "./checks/validations/records/formats.ts";
export { parseOutput } from "./checks/validations/records/record.ts";
export { type IssueStatus, observedSatisfied, type Plan, statusOf } from "./checks/intents/plan.ts";
export { parseRecord } from "./checks/intents/records/parse.ts";
export type { Critique, Gap, Intent, Issue, Milestone } from "./checks/intents/records/records.ts";
export { review } from "./checks/intents/rules/review.ts";
export { type Config, type Gate, parseConfig } from "./config/schema.ts";
export type { CheckName, Code } from "./findings/codes.ts";
export type { Finding } from "./findings/finding.ts";
export type { Level, Rule } from "./findings/rule.ts";
export { check, type CheckResult } from "./project/run_checks.ts";
export { CODES } from "./project/rules.ts";
export type { CheckOptions } from "./project/scope/options.ts";
export { Refusal } from "./runtime/refusal.ts";
export type { Fault } from "./text/encoding.ts";
