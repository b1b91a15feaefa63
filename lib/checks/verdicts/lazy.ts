// What many runs never need.

export const loadMessageJudge = () => import("./judge_message.ts");
export const loadRangeJudge = () => import("./judge_range.ts");
export const loadLedgerJudge = async () => ({
  ...await import("./ledger/coverage.ts"),
  ...await import("./ledger/judge.ts"),
});
export const loadDiary = () => import("./records/diary.ts");
