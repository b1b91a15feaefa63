// Codex. It prints events, and the last of its messages is the answer.

import * as z from "zod/mini";
import { closedSchemaOf } from "../../text/json_schema.ts";
import { type Agent, anything, causeIn, fitting, looseText, modelFlag } from "./agent.ts";

const eventSchema = z.object({
  type: z.string().check(z.regex(/^(?:(?:thread|turn|item)\.\w+|error)$/)),
  thread_id: looseText,
  message: looseText,
  error: anything,
  item: z.catch(z.optional(z.object({ type: looseText, text: looseText })), undefined),
});

export const codex: Agent = {
  argv: ({ folder, model, schema, save }) => [
    "codex",
    "exec",
    "--json",
    ...["--output-schema", save("schema.json", JSON.stringify(closedSchemaOf(schema)))],
    ...["--sandbox", "read-only"],
    "--ignore-user-config",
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
    const failed = last("turn.failed") ?? last("error");
    const message = events.findLast(({ type, item }) => type === "item.completed" && item?.type === "agent_message");
    return {
      said: message?.item?.text ?? "",
      failure: failed ? causeIn(failed.error ?? failed.message) : null,
      unfinished: Boolean(last("turn.started")) && !last("turn.completed"),
      transcript: last("thread.started")?.thread_id ?? null,
    };
  },
};
