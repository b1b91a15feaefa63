// A reviewer that is ready to be asked.

import type * as z from "zod/mini";
import type { Agent, Usage } from "./agents/agent.ts";

export interface Launch {
  readonly argv: readonly string[];
  readonly cwd: string;
  /** The whole of its environment. */
  readonly env: Readonly<Record<string, string>>;
}

export interface Reviewer {
  readonly name: string;
  /** Null for `reviewer.command`. */
  readonly agent: Agent | null;
  /** Tells it from any other program or model. */
  readonly identity: string;
  /** Where it finds the proposed files, when that is not where it starts. */
  readonly tree: string | null;
  launch(schema: z.ZodMiniType): Launch | Promise<Launch>;
  /** What is known of it before it is asked. */
  readonly described: Usage;
  /** Who is asked when it is down. */
  readonly fallback: (() => Promise<Reviewer>) | null;
  readonly timeoutSeconds: number;
  readonly maxBriefBytes: number;
  /** Aborted when the user interrupts the run. */
  readonly signal: AbortSignal;
}
