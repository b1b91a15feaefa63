// What a check needs only on a branch of a repository with a ledger.

import { once } from "../runtime/memoized.ts";

export const loadBranchStatus = once(() => import("./branch_status.ts"));
