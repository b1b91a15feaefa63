// Gemini CLI. It prints one object, or with `stream-json` events. It takes no schema.

import * as z from "zod/mini";
import { type Agent, anything, causeIn, fitting, looseText, modelFlag } from "./agent.ts";

/** Its headless `plan` mode is not read-only, so a policy refuses every tool but these. */
const READ_ONLY = `[[rule]]
toolName = "*"
decision = "deny"
priority = 900

[[rule]]
toolName = ["read_file", "read_many_files", "list_directory", "glob", "grep_search"]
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
});
type Event = z.output<typeof eventSchema>;

function hasFailed({ type, status = "success", error, response }: Event): boolean {
  if (type !== undefined) return type === "error" || (type === "result" && status !== "success");
  return Boolean(error) && (response !== undefined || typeof error === "object");
}

export const gemini: Agent = {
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
    };
  },
};
