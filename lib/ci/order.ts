// A command, with the request that it was written on.

import type { Entry } from "../coverage/entries.ts";
import type { Conversation } from "../forge/forge.ts";
import type { GatedChange } from "../recording/signed/subject.ts";
import { clipped } from "../text/wording.ts";
import type { WrittenCommand } from "./commands.ts";
import { choiceOf, gatesAt, type RequestView } from "./request_view.ts";
import type { SigningJob } from "./signer.ts";

export interface Order extends WrittenCommand {
  readonly job: SigningJob;
  readonly request: Conversation;
  /** Null for a request that is closed, or cannot be judged. */
  readonly view: RequestView | null;
}

export const gatesOfOrder = ({ job, view }: Order): Promise<GatedChange[]> =>
  view ? gatesAt(job, choiceOf(job, view)) : Promise.resolve([]);

/** As an entry has it. */
export const reasonOfOrder = ({ reason }: WrittenCommand): string => clipped(reason, 20_000).toWellFormed();

/** The entries that answer the finding which the command names. */
export function answersTo(gates: readonly GatedChange[], { operand }: Order): Entry[] {
  const entries = gates.flatMap(({ rounds, cover }) => [...rounds, ...cover.entries]).map(({ entry }) => entry);
  return entries.filter(({ about }) => about?.toLowerCase().endsWith(`#${operand}`));
}

export const notOpen = ({ operand }: Order): string =>
  `${operand.toUpperCase()} did not block this request when that was written, or no longer does. The main comment lists what blocks it.`;
