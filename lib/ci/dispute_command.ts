// `/countersign dispute`, in the job that signs. The reviewer's answer comes from the entries file, and is signed only
// for a dispute that the forge shows.

import { type Entry, nameOfFinding } from "../coverage/entries.ts";
import { type OpenFinding, recordAnswer } from "../recording/signed/answers.ts";
import { whyNotDisputable } from "../recording/signed/disputes.ts";
import { asProse, withoutAccountIds } from "./markdown.ts";
import { answersTo, gatesOfOrder, notOpen, type Order, reasonOfOrder } from "./order.ts";
import { findingsNamed } from "./permission.ts";

function secondLookAt(order: Order, { finding }: OpenFinding): Entry | undefined {
  return order.job.file.entries.flatMap((entry) => "record" in entry ? [] : entry).find((entry) =>
    (entry.kind === "withdrawal" || entry.kind === "upholding") && entry.request === order.request.number &&
    entry.about === nameOfFinding(finding) && entry.disputed === reasonOfOrder(order)
  );
}

/** Null while the reviewer has yet to look. */
export async function answerDispute(order: Order): Promise<string | null> {
  const { job } = order;
  const id = order.operand.toUpperCase();
  const gates = await gatesOfOrder(order);
  const disputed = reasonOfOrder(order);
  let answer = answersTo(gates, order).find((entry) => entry.disputed === disputed);
  for (const open of answer ? [] : findingsNamed(gates, order)) {
    const whyNot = await whyNotDisputable(open, job.config);
    if (whyNot) return `That cannot be disputed: ${asProse(withoutAccountIds(whyNot))}. An owner can overrule ${id}.`;
    answer = secondLookAt(order, open);
    if (!answer) return null;
    const { kind, reviewer, reason, usage, brief } = answer;
    await recordAnswer(open, { kind, by: "model", reviewer, reason, disputed, usage, brief }, job.keyFile);
  }
  if (!answer) return notOpen(order);
  const why = asProse(answer.reason ?? "", 4000);
  return answer.kind === "withdrawal"
    ? `The reviewer **withdrew ${id}**: ${why}`
    : `The reviewer **upheld ${id}**: ${why}\n\nPush a fix, or ask an owner to overrule it.`;
}
