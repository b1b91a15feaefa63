// What many runs never need.

import { once } from "../../runtime/memoized.ts";

export const loadMessageJudge = once(() => import("./judge_message.ts"));
export const loadRangeJudge = once(() => import("./judge_range.ts"));
export const loadLedgerJudge = once(async () => ({
  ...await import("./ledger/coverage.ts"),
  ...await import("./ledger/judge.ts"),
}));
export const loadDiary = once(() => import("./records/diary.ts"));
