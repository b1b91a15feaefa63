// Gemini CLI. It prints one object, or with `stream-json` events. It takes no schema.

import * as z from "zod/mini";
import {
  type Agent,
  anything,
  causeIn,
  fitting,
  loose,
  looseNumber,
  looseText,
  modelFlag,
  totalUsage,
} from "./agent.ts";

const TOOLS = ["read_file", "list_directory", "glob", "grep_search"];

/** Its headless `plan` mode is not read-only, so a policy refuses every tool but these. */
const READ_ONLY = `[[rule]]
toolName = "*"
decision = "deny"
priority = 900

[[rule]]
toolName = ${JSON.stringify([...TOOLS, "read_many_files"])}
decision = "allow"
priority = 901
`;

const eventSchema = z.object({
  type: z.optional(z.enum(["init", "message", "result", "error"])),
  session_id: looseText,
  response: looseText,
  role: looseText,
  content: looseText,
  status: looseText,
  message: looseText,
  error: anything,
  stats: loose(z.object({
    models: z.record(z.string(), z.object({ tokens: z.object({ prompt: looseNumber, candidates: looseNumber }) })),
  })),
});
type Event = z.output<typeof eventSchema>;

function hasFailed({ type, status = "success", error, response }: Event): boolean {
  if (type !== undefined) return type === "error" || (type === "result" && status !== "success");
  return Boolean(error) && (response !== undefined || typeof error === "object");
}

export const gemini: Agent = {
  tools: TOOLS,
  baseUrlVariable: "GOOGLE_GEMINI_BASE_URL",
  argv: ({ tree, model, save }) => [
    "gemini",
    ...["--output-format", "json"],
    "--skip-trust",
    ...["--approval-mode", "default"],
    ...["--admin-policy", save("policy.toml", READ_ONLY)],
    ...["--extensions", "none"],
    ...["--allowed-mcp-server-names", "none"],
    ...["--include-directories", tree],
    ...modelFlag(model),
  ],
  // It would put a file in the place of each `@word`.
  prompt: (brief) =>
    brief.includes("@")
      ? `Each at sign below has a backslash added before it.\n\n${brief.replaceAll("@", "\\@")}`
      : brief,
  reply(values) {
    const events = fitting(eventSchema, values);
    const failed = events.find(hasFailed);
    const whole = events.flatMap(({ type, response }) => type === undefined ? response ?? [] : []);
    const pieces = events.filter(({ type, role }) => type === "message" && role === "assistant");
    if (!failed && whole.length === 0 && pieces.length === 0) return null;
    return {
      said: [...whole, pieces.map(({ content }) => content).join("")].join("\n"),
      failure: failed ? causeIn(failed.error ?? failed.message) : null,
      transcript: events.find(({ session_id }) => session_id)?.session_id ?? null,
      usage: totalUsage(
        events.flatMap(({ stats }) => Object.entries(stats?.models ?? {})).map(([model, { tokens }]) => (
          { model, input_tokens: tokens.prompt, output_tokens: tokens.candidates }
        )),
      ),
    };
  },
};
