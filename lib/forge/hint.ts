// Where a CI run's event says to look. Nothing else is taken from it.

import * as z from "zod/mini";
import type { Environment } from "../runtime/shell.ts";
import { parseJson } from "../text/json.ts";

/** With none of these, a job sweeps everything. */
export interface Hint {
  readonly request?: string;
  /** Of a request from a fork, for which GitHub gives no number. */
  readonly head?: string;
  /** Events wake the jobs here, so a request that was pushed to just now has a run of its own. */
  readonly isWoken?: boolean;
}

const numbered = z.object({ number: z.int() });
const event = z.partial(z.object({
  // GitHub and Gitea.
  repository: z.object({ full_name: z.optional(z.string()) }),
  pull_request: numbered,
  issue: z.extend(numbered, { pull_request: z.optional(z.unknown()) }),
  workflow_run: z.object({ event: z.string(), head_sha: z.string() }),
  after: z.string(),
  // GitLab's webhooks.
  project: z.object({ path_with_namespace: z.optional(z.string()) }),
  object_kind: z.string(),
  object_attributes: z.object({ iid: z.optional(z.int()) }),
  merge_request: z.nullable(z.object({ iid: z.int() })),
}));

export async function hintIn(env: Environment, repository: string): Promise<Hint> {
  const path = env.get("GITHUB_EVENT_PATH") ?? env.get("TRIGGER_PAYLOAD");
  const json = parseJson(path ? await Deno.readTextFile(path).catch(() => "") : "");
  const found = event.safeParse("value" in json && json.value).data ?? {};
  // A locked project's own events say nothing of the repository that it serves.
  const source = found.repository?.full_name ?? found.project?.path_with_namespace ?? repository;
  if (source.toLowerCase() !== repository.toLowerCase()) return {};
  const { pull_request, issue, workflow_run: run, object_kind, object_attributes, merge_request } = found;
  const number = pull_request?.number ?? (issue?.pull_request ? issue.number : undefined) ??
    (object_kind === "merge_request" ? object_attributes?.iid : merge_request?.iid);
  if (number !== undefined) return { request: String(number) };
  if (run?.event.startsWith("pull_request")) return { head: run.head_sha, isWoken: true };
  return { isWoken: run !== undefined || found.after !== undefined };
}
