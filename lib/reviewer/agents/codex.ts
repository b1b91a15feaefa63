// Codex. It prints events, and the last of its messages is the answer.

import { join } from "node:path";
import * as z from "zod/mini";
import { exists } from "../../runtime/files.ts";
import { causeOf, Refusal } from "../../runtime/refusal.ts";
import { type Environment, homeFolder } from "../../runtime/shell.ts";
import { isMap } from "../../text/is_map.ts";
import { closedSchemaOf } from "../../text/json_schema.ts";
import { loadToml } from "../lazy.ts";
import { type Agent, anything, causeIn, fitting, loose, looseNumber, looseText, modelFlag } from "./agent.ts";

const eventSchema = z.object({
  type: z.string().check(z.regex(/^(?:(?:thread|turn|item)\.\w+|error)$/)),
  thread_id: looseText,
  message: looseText,
  error: anything,
  usage: loose(z.object({ input_tokens: looseNumber, output_tokens: looseNumber })),
  item: z.catch(z.optional(z.object({ type: looseText, text: looseText })), undefined),
});

/** Codex reads files only through its shell, which can read any file and sees the keys. So it gets no tool at all. */
const SWITCHED_OFF = [
  "shell_tool",
  "unified_exec",
  "view_image",
  "apps",
  "plugins",
  "multi_agent",
  "image_generation",
  "goals",
];

/** A value as `--config` takes it: TOML on one line. */
function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (!isMap(value)) return JSON.stringify(value);
  return `{${Object.entries(value).map(([key, inner]) => `${JSON.stringify(key)} = ${inline(inner)}`).join(", ")}}`;
}

/** Of the user's own settings, only those that say which provider to call. */
async function providerSettings(env: Environment): Promise<[string, unknown][]> {
  const path = join(env.get("CODEX_HOME") || join(homeFolder(env), ".codex"), "config.toml");
  if (!exists(path)) return [];
  const { parse } = await loadToml();
  try {
    const settings = Object.entries(parse(await Deno.readTextFile(path)));
    return settings.filter(([key]) => ["model_provider", "model_providers", "openai_base_url"].includes(key));
  } catch (error) {
    throw new Refusal(`cannot read Codex's provider from ${path}: ${causeOf(error)}`);
  }
}

export const codex: Agent = {
  tools: [],
  argv: async ({ folder, model, baseUrl, env, schema, save }) => [
    "codex",
    "exec",
    "--json",
    ...["--output-schema", save("schema.json", JSON.stringify(closedSchemaOf(schema)))],
    ...["--sandbox", "read-only"],
    "--ignore-user-config",
    ...(baseUrl === undefined ? await providerSettings(env) : [["openai_base_url", baseUrl]])
      .flatMap(([key, value]) => ["--config", `${key}=${inline(value)}`]),
    ...["--config", 'web_search="disabled"'],
    ...SWITCHED_OFF.flatMap((feature) => ["--config", `features.${feature}=false`]),
    "--ignore-rules",
    "--ephemeral",
    "--skip-git-repo-check",
    ...["--cd", folder],
    ...modelFlag(model),
    "-",
  ],
  reply(values) {
    const events = fitting(eventSchema, values);
    if (events.length === 0) return null;
    const last = (type: string) => events.findLast((event) => event.type === type);
    // It prints an error each time that it takes up a dropped stream.
    const failed = last("turn.failed") ?? (last("turn.completed") ? undefined : last("error"));
    const message = events.findLast(({ type, item }) => type === "item.completed" && item?.type === "agent_message");
    return {
      said: message?.item?.text ?? "",
      failure: failed ? causeIn(failed.error ?? failed.message) : null,
      unfinished: Boolean(last("turn.started")) && !last("turn.completed"),
      transcript: last("thread.started")?.thread_id ?? null,
      usage: last("turn.completed")?.usage,
    };
  },
};
