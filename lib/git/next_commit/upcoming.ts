// The change of the commit that a hook is asked about.

import type { Change } from "../change.ts";
import { amendsHead } from "./committing.ts";
import type { Repository } from "../repository.ts";
import { amendedChange, type Pending, stagedChange } from "./staged.ts";
import { once } from "../../runtime/memoized.ts";

export interface Upcoming {
  /** As a new commit, unless it is known to be an amend. */
  readonly pending: Pending;
  readonly amends: boolean | null;
  /** As an amend, where it may be either. */
  other(): Promise<Change | null>;
}

export async function upcomingCommit(repository: Repository): Promise<Upcoming> {
  const staged = once(() => stagedChange(repository));
  const amended = once(() => amendedChange(repository));
  const amends = await amendsHead(repository, async () => (await staged()).change.files.length > 0);
  return {
    pending: (amends && await amended()) || await staged(),
    amends,
    other: async () => amends === null ? (await amended())?.change ?? null : null,
  };
}
