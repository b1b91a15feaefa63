// Claude Code. Its output ends in one `result`.

import * as z from "zod/mini";
import { jsonSchemaOf } from "../../text/json_schema.ts";
import { type Agent, anything, fitting, looseText, modelFlag } from "./agent.ts";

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
});

export const claude: Agent = {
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
    ...["--tools", "Read,Grep,Glob"],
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
    return {
      said: last.structured_output ? JSON.stringify(last.structured_output) : last.result ?? "",
      failure: causes ? causes.flat().filter(Boolean).join("; ") : null,
      transcript: last.session_id ?? null,
    };
  },
};
