// What a check needs only on a branch of a repository with a ledger.

export const loadBranchStatus = () => import("./branch_status.ts");
