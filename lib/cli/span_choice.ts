import type { SpanChoice } from "../recording/signed/subject.ts";
import type { Arguments } from "./arguments.ts";

export const spanChoiceOf = (args: Arguments): SpanChoice => ({
  range: args.get("range"),
  rev: args.get("rev"),
  request: args.get("request"),
  target: args.get("target"),
  root: args.get("root"),
});
