// Claude Code. Its output ends in one `result`.

import * as z from "zod/mini";
import { jsonSchemaOf } from "../../text/json_schema.ts";
import { type Agent, anything, fitting, loose, looseNumber, looseText, modelFlag } from "./agent.ts";

const resultSchema = z.object({
  type: z.literal("result"),
  // Gemini CLI's stream has a `result` too, with a status.
  status: z.optional(z.never()),
  subtype: looseText,
  result: looseText,
  session_id: looseText,
  is_error: anything,
  errors: anything,
  api_error_status: anything,
  structured_output: anything,
  total_cost_usd: loose(z.number().check(z.minimum(0))),
  usage: loose(z.object({
    input_tokens: looseNumber,
    cache_creation_input_tokens: looseNumber,
    cache_read_input_tokens: looseNumber,
    output_tokens: looseNumber,
  })),
  modelUsage: loose(z.record(z.string(), z.unknown())),
});

const TOOLS = ["Read", "Grep", "Glob"];

export const claude: Agent = {
  tools: TOOLS,
  baseUrlVariable: "ANTHROPIC_BASE_URL",
  argv: ({ tree, model, schema }) => [
    "claude",
    "--print",
    ...["--output-format", "json"],
    ...["--json-schema", JSON.stringify(jsonSchemaOf(schema, "draft-7"))],
    "--safe-mode",
    "--restricted",
    "--strict-mcp-config",
    "--disable-slash-commands",
    "--no-session-persistence",
    ...["--tools", TOOLS.join(",")],
    ...["--permission-mode", "dontAsk"],
    ...["--add-dir", tree],
    ...modelFlag(model),
  ],
  reply(values) {
    const results = fitting(resultSchema, values);
    const last = results.at(-1);
    if (!last) return null;
    const failed = results.find(({ is_error, subtype = "success" }) => is_error === true || subtype !== "success");
    const causes = failed && [failed.result || failed.subtype, failed.errors, failed.api_error_status];
    const { usage, modelUsage = {}, total_cost_usd } = last;
    return {
      said: last.structured_output ? JSON.stringify(last.structured_output) : last.result ?? "",
      failure: causes ? causes.flat().filter(Boolean).join("; ") : null,
      transcript: last.session_id ?? null,
      usage: {
        model: Object.keys(modelUsage).join(", ") || undefined,
        input_tokens: usage && usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens,
        output_tokens: usage?.output_tokens,
        cost_usd: total_cost_usd,
      },
    };
  },
};
