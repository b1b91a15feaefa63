// Who reviews, once a gate's own settings are laid over the config's.

import type { Config, Gate } from "./config.ts";

export type ReviewerSettings = Omit<Config["reviewer"], "key" | "disputes">;

export function reviewerOf({ reviewer }: Config, gate?: Gate): ReviewerSettings {
  const own = gate?.reviewer;
  // A model means nothing to another program than the one it was named for.
  const { agent, command, model, base_url } = own?.agent || own?.command ? own : reviewer;
  return {
    name: own?.name ?? reviewer.name,
    agent,
    command,
    model: gate?.model ?? own?.model ?? model,
    base_url: own?.base_url ?? base_url,
    fallback: reviewer.fallback,
    timeout_seconds: own?.timeout_seconds ?? reviewer.timeout_seconds,
    max_brief_bytes: own?.max_brief_bytes ?? reviewer.max_brief_bytes,
  };
}

export function hasReviewer(config: Config, gate?: Gate): boolean {
  const { agent, command } = reviewerOf(config, gate);
  return agent !== undefined || command !== undefined;
}

export const allowsDisputes = ({ reviewer, version }: Config): boolean => reviewer.disputes ?? version > 1;
