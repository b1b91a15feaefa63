// What countersign must know of an agent's command line.

import * as z from "zod/mini";

export interface AgentCall {
  /** An empty folder, where it starts. */
  readonly folder: string;
  /** The proposed files. */
  readonly tree: string;
  readonly model: string | undefined;
  readonly schema: z.ZodMiniType;
  /** Saves a file outside both folders, and gives its path. */
  save(name: string, text: string): string;
}

export interface Reply {
  readonly said: string;
  /** The agent's own words for why it failed. */
  readonly failure: string | null;
  /** Its output stops short, so that what it said need not be its last word. */
  readonly unfinished?: boolean;
  readonly transcript: string | null;
}

export interface Agent {
  /** Read-only, and deaf to any settings and instructions in the files. */
  argv(call: AgentCall): string[];
  /** The brief as its stdin must spell it. */
  prompt?(brief: string): string;
  /** Null when none of the JSON values that it printed is this agent's. */
  reply(values: readonly unknown[]): Reply | null;
}

export const looseText = z.catch(z.optional(z.string()), undefined);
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
