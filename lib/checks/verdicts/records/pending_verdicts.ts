// The diary's verdicts that belong in the commit being made.

import type { Config } from "../../../config/config.ts";
import { isGateName } from "../../../config/gate_name.ts";
import type { Repository } from "../../../git/repository.ts";
import { amendedChange, stagedChange } from "../../../git/staged.ts";
import { once } from "../../../runtime/memoized.ts";
import { withGates } from "../demands.ts";
import { pendingGates } from "../pending_gates.ts";
import { latestFitting } from "./attest.ts";
import { type DiaryEntry, readDiary } from "./diary.ts";

export async function pendingVerdicts(
  repository: Repository,
  { gates, rebased }: Config["verdicts"],
): Promise<DiaryEntry[]> {
  const diary = await readDiary(repository);
  if (diary.length === 0) return [];
  const { change } = await stagedChange(repository);
  const amended = once(() => amendedChange(repository));
  // HEAD's own verdict also fits the index as an amend, whenever a new commit leaves that gate's paths alone. It is
  // taken only when nothing is staged (a reword), or when it was issued after HEAD was made.
  const forAmend = diary.filter(({ head }) => head === repository.head || change.files.length === 0);
  const found: DiaryEntry[] = [];
  for (
    const gate of withGates(
      await pendingGates(repository, gates),
      diary.map((entry) => entry.gate).filter(isGateName),
    )
  ) {
    const asNew = await latestFitting(
      repository,
      diary.filter(({ files, head }) => files.length > 0 || head === repository.head),
      gate,
      change,
      rebased,
    );
    const amend = asNew || forAmend.length === 0 ? null : await amended();
    const entry = asNew ?? (amend && await latestFitting(repository, forAmend, gate, amend.change, rebased));
    if (entry) found.push(entry);
  }
  return found;
}
