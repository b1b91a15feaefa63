// What countersign must know of an agent's command line.

import * as z from "zod/mini";
import type { Environment } from "../../runtime/shell.ts";

export interface AgentCall {
  /** An empty folder, where it starts. */
  readonly folder: string;
  /** The proposed files. */
  readonly tree: string;
  readonly model: string | undefined;
  /** A gateway that speaks its maker's protocol. */
  readonly baseUrl?: string;
  /** The caller's. */
  readonly env: Environment;
  readonly schema: z.ZodMiniType;
  /** Saves a file outside both folders, and gives its path. */
  save(name: string, text: string): string;
}

/** What a review took, as far as its agent reports that. */
export interface Usage {
  readonly agent?: string;
  readonly agent_version?: string;
  readonly model?: string;
  readonly input_tokens?: number;
  readonly output_tokens?: number;
  readonly cost_usd?: number;
}

export function totalUsage(all: readonly Usage[]): Usage {
  const total = (key: "input_tokens" | "output_tokens" | "cost_usd"): number | undefined =>
    all.some((one) => one[key] !== undefined) ? all.reduce((sum, one) => sum + (one[key] ?? 0), 0) : undefined;
  const named = (key: "agent" | "agent_version" | "model"): string | undefined =>
    [...new Set(all.flatMap((one) => one[key] ?? []))].join(", ") || undefined;
  return {
    agent: named("agent"),
    agent_version: named("agent_version"),
    model: named("model"),
    input_tokens: total("input_tokens"),
    output_tokens: total("output_tokens"),
    cost_usd: total("cost_usd"),
  };
}

export interface Reply {
  readonly said: string;
  /** The agent's own words for why it failed. */
  readonly failure: string | null;
  /** Its output stops short, so that what it said need not be its last word. */
  readonly unfinished?: boolean;
  readonly transcript: string | null;
  readonly usage?: Usage;
}

export interface Agent {
  /** Read-only, and deaf to any settings and instructions in the files. */
  argv(call: AgentCall): string[] | Promise<string[]>;
  /** The variable that takes `baseUrl`, unless a flag does. */
  readonly baseUrlVariable?: string;
  /** Those that it is left with. They read the proposed files, and nothing else. */
  readonly tools: readonly string[];
  /** The brief as its stdin must spell it. */
  prompt?(brief: string): string;
  /** Null when none of the JSON values that it printed is this agent's. */
  reply(values: readonly unknown[]): Reply | null;
}

export const looseText = z.catch(z.optional(z.string()), undefined);
export const looseNumber = z.catch(z.number().check(z.minimum(0)), 0);
export const loose = <T>(schema: z.ZodMiniType<T>) => z.catch(z.optional(schema), undefined);
export const anything = z.optional(z.unknown());

export function fitting<T>(schema: z.ZodMiniType<T>, values: readonly unknown[]): T[] {
  return values.flatMap((value) => schema.safeParse(value).data ?? []);
}

export const modelFlag = (model: string | undefined): string[] => model === undefined ? [] : ["--model", model];

const errorSchema = z.object({ message: z.string(), code: anything });

export function causeIn(error: unknown): string {
  const known = errorSchema.safeParse(error).data;
  if (known) return known.code ? `${known.message} (${known.code})` : known.message;
  return typeof error === "string" ? error : JSON.stringify(error ?? "no cause was given");
}
