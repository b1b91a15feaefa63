import type { RequestFacts } from "../../checks/check.ts";
import { Refusal } from "../../runtime/refusal.ts";

export interface HeadlessRequest {
  readonly base: string;
  readonly request: RequestFacts;
  readonly branch: string | undefined;
}

/** A request whose head is not in this clone, as after a force push. A block on that head can still be signed. */
export class HeadIsGone extends Refusal {
  constructor(message: string, readonly found: HeadlessRequest) {
    super(message);
  }
}
