// The diary's verdicts that belong in the commit being made.

import type { Config } from "../../../config/config.ts";
import { isGateName } from "../../../config/gate_name.ts";
import { touches, within } from "../../../git/change.ts";
import type { Repository } from "../../../git/repository.ts";
import { upcomingCommit } from "../../../git/next_commit/upcoming.ts";
import { withGates } from "../demands.ts";
import type { Edit } from "../message/edit_message.ts";
import type { Message } from "../message/message.ts";
import { readGates } from "../message/readings.ts";
import { pendingGates } from "../pending_gates.ts";
import { blobsOf, fitOf } from "../token/fit.ts";
import { isOurs } from "../token/token.ts";
import { latestFitting } from "./attest.ts";
import { type DiaryEntry, readDiary } from "./diary.ts";

export async function pendingVerdicts(
  repository: Repository,
  { gates, rebased }: Config["verdicts"],
  message: Message,
): Promise<Pick<Edit, "verdicts" | "outdated">> {
  const diary = await readDiary(repository);
  const readings = readGates(message, []);
  if (diary.length === 0 && readings.length === 0) return { verdicts: [] };
  const { pending: { change, parents }, amends, other } = await upcomingCommit(repository);
  const declared = await pendingGates(repository, gates, parents[0] ?? null);

  // A verdict on no files fits any commit that leaves the gate's paths alone, so it counts only where it was issued.
  const forThis = diary.filter(({ files, head }) => files.length > 0 || head === repository.head);
  // HEAD's own verdict also fits the index as an amend, whenever a new commit leaves that gate's paths alone. It is
  // taken only when nothing is staged (a reword), or when it was issued after HEAD was made.
  const forAmend = diary.filter(({ head }) => head === repository.head || change.files.length === 0);
  const verdicts: DiaryEntry[] = [];
  for (const gate of withGates(declared, diary.map((entry) => entry.gate).filter(isGateName))) {
    const fitting = await latestFitting(repository, forThis, gate, change, rebased);
    const asAmend = fitting || forAmend.length === 0 ? null : await other();
    const entry = fitting ?? (asAmend && await latestFitting(repository, forAmend, gate, asAmend, rebased));
    if (entry) verdicts.push(entry);
  }

  // A message that was taken over can hold a verdict for a gate that this change no longer touches.
  const outdated: string[] = [];
  for (const gate of amends === null ? [] : declared.filter(({ paths }) => !touches(change, paths))) {
    const reading = readings.find((reading) => reading.gate === gate.name.toLowerCase());
    for (const { verdict } of reading?.state === "read" ? reading.claims : []) {
      const fit = await fitOf(gate.name, verdict, [within(change, gate.paths), change], blobsOf(repository));
      if (isOurs(verdict.token) && fit === null) outdated.push(gate.name);
    }
  }
  return { verdicts, outdated };
}
