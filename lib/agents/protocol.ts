// How each coding agent calls a hook, and how it is answered.

import * as z from "zod/mini";

export const AUTHORS = ["claude", "codex", "gemini", "cursor"] as const;
export type Author = typeof AUTHORS[number];

const lenient = <T extends z.ZodMiniType>(schema: T) => z.catch(z.optional(schema), undefined);

const callSchema = z.object({
  hook_event_name: lenient(z.string()),
  cwd: lenient(z.string()),
  workspace_roots: lenient(z.array(z.string())),
  cursor_version: lenient(z.string()),
  permission_mode: lenient(z.string()),
  stop_hook_active: lenient(z.boolean()),
  loop_count: lenient(z.number()),
  status: lenient(z.string()),
  tool_input: lenient(z.object({
    file_path: lenient(z.string()),
    command: lenient(z.union([z.string(), z.array(z.string())])),
  })),
});

export type HookCall =
  & { readonly folders: readonly string[]; readonly isCursor: boolean }
  & ({ readonly kind: "edit"; readonly event: string; readonly files: readonly string[] } | { readonly kind: "stop" });

/** Null for a call that needs no answer: another event, a turn that may not write, or one that was kept going already. */
export function callOf(json: unknown): HookCall | null {
  const call = callSchema.safeParse(json).data;
  if (!call) return null;
  const { hook_event_name: event = "", tool_input: input } = call;
  const where = {
    folders: [...call.cwd ? [call.cwd] : [], ...call.workspace_roots ?? []],
    isCursor: call.cursor_version !== undefined,
  };
  if (/^(?:Stop|stop|AfterAgent)$/.test(event)) {
    const isGuarded = call.stop_hook_active || (call.loop_count ?? 0) > 0 ||
      (call.status ?? "completed") !== "completed";
    return isGuarded || call.permission_mode === "plan" ? null : { ...where, kind: "stop" };
  }
  if (event !== "PostToolUse" && event !== "AfterTool") return null;
  const patch = [input?.command ?? []].flat().join("\n");
  const patched = [...patch.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)/gm)].map(([, path = ""]) =>
    path.trim()
  );
  return { ...where, kind: "edit", event, files: [...input?.file_path ? [input.file_path] : [], ...patched] };
}

export function answerTo(call: HookCall, author: Author, text: string): object {
  if (call.kind === "edit") return { hookSpecificOutput: { hookEventName: call.event, additionalContext: text } };
  if (author === "cursor") return { followup_message: text };
  return { decision: author === "gemini" ? "deny" : "block", reason: text };
}
