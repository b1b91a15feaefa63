// `/countersign overrule`, `waive` and `approve`. Each gives its answer, and the same one if it was carried out before.

import { requires } from "../checks/signed_only.ts";
import { overrulingSchema } from "../checks/validations/signed_reviews.ts";
import { isCovered } from "../coverage/cover.ts";
import { nameOfFinding } from "../coverage/entries.ts";
import { nameOfAccount } from "../coverage/people.ts";
import { signedRecords } from "../ledger/signed_records.ts";
import { FINDING_ID, recordAnswer } from "../recording/signed/answers.ts";
import { NOTHING_FOUND } from "../recording/signed/new_entry.ts";
import { owedAmong } from "../recording/signed/owed.ts";
import { overruleObjection } from "../recording/signed/rule_overruling.ts";
import { state } from "../recording/signed/statements.ts";
import type { GatedChange } from "../recording/signed/subject.ts";
import { tipForRules } from "../recording/signed/tip.ts";
import { listed } from "../text/wording.ts";
import { coverageOn, landingsOn } from "./landings.ts";
import { asCode, commandId } from "./markdown.ts";
import { answersTo, gatesOfOrder, notOpen, type Order, reasonOfOrder } from "./order.ts";
import { findingsNamed } from "./permission.ts";
import { baseOf, choiceOf, gatesAt, landedChoice } from "./request_view.ts";
import { isBoundTo, wantsOwner, witnessed, witnessOf } from "./signer.ts";

async function overruleRule(order: Order): Promise<string> {
  const { job, post, view, operand: rule } = order;
  const witness = { account: nameOfAccount(post.author), link: post.link };
  // A forge cuts its times to the second.
  const at = Date.parse(post.at) + 999;
  const said = { rule, signer: job.witness ?? "", keyFile: job.keyFile, at, reason: reasonOfOrder(order), witness };
  if (view && requires(job.config, "validations")) {
    await overruleObjection(await tipForRules(job.project, choiceOf(job, view)), said);
  }
  const { records } = await signedRecords(job.repository, "validation", job.project.cache);
  const done = records.find(({ entry }) =>
    entry.subject.toLowerCase() === rule && overrulingSchema.safeParse(entry.record).data?.witness?.link === post.link
  );
  if (done) return `**The edits for ${asCode(done.entry.subject)} are overruled**, until the rule or its code changes.`;
  return `${
    asCode(rule)
  } is no finding's id, and no rule for which edits were requested. Write \`/countersign overrule F1 REASON\`.`;
}

export async function overruleFinding(order: Order): Promise<string> {
  if (!FINDING_ID.test(order.operand)) return overruleRule(order);
  const { job, post } = order;
  const gates = await gatesOfOrder(order);
  const named = findingsNamed(gates, order);
  const answer = { kind: "overruling", ...await witnessOf(job, post), reason: reasonOfOrder(order) } as const;
  for (const open of new Map(named.map((one) => [nameOfFinding(one.finding), one])).values()) {
    await recordAnswer(open, answer, job.keyFile);
  }
  const isDone = named.length > 0 || answersTo(gates, order).some(({ witness }) => witness?.link === post.link);
  if (!isDone) return notOpen(order);
  return `**${order.operand.toUpperCase()} is overruled**, for the life of this request. Every audit shows that.`;
}

/** The gates of the request, if the command names its head, or else of the landing that holds the commit. Or why not. */
async function gatesOfCommit(order: Order): Promise<GatedChange[] | string> {
  const { job, request, view, operand } = order;
  if (view && request.head.startsWith(operand)) return gatesOfOrder(order);
  const commit = await job.repository.commitWithId(operand) ?? "";
  const isTarget = ({ name }: { name: string }): boolean => name === request.target;
  for (const branch of [...job.kept.filter(isTarget), ...job.kept.filter((one) => !isTarget(one))]) {
    const coverage = await coverageOn(job, branch);
    const last = coverage?.judged.get(commit);
    if (!coverage || last === undefined) continue;
    const landings = await landingsOn(job, coverage, new Set([last]));
    const landing = landings.find(({ commits }) => commits.includes(last))?.facts ??
      { first: last, last, landed_at: null };
    return gatesAt(job, landedChoice(job, branch.name, await baseOf(job, branch.name, landing), landing.last));
  }
  const head = view
    ? ` The head is now \`${commandId(request.head)}\`: look at that, and write the command again.`
    : "";
  return `\`${
    commandId(operand)
  }\` is not the head of this request, and has not landed on the default branch or a branch in ledger.branches.${head}`;
}

/** Signs the owner's word for each of these gates that is not covered. Gives those that now have such a word. */
async function signFor(order: Order, kind: "waiver" | "policy", gates: readonly GatedChange[]): Promise<GatedChange[]> {
  const { job, post } = order;
  const signed = await witnessed(job, post, [kind]);
  const content = { kind, ...await witnessOf(job, post), ...NOTHING_FOUND, reason: reasonOfOrder(order) || null };
  const done = [];
  for (const gated of gates.filter(({ cover }) => cover.span.files.length > 0)) {
    const isLacking = !isCovered(gated.cover) && (signed.isSigned || await isBoundTo(signed, gated));
    if (isLacking) await state(gated, content, job.keyFile);
    if (isLacking || gated.cover.entries.some(({ entry }) => entry.kind === kind)) done.push(gated);
  }
  return done;
}

export async function waiveCommit(order: Order): Promise<string> {
  const gates = await gatesOfCommit(order);
  if (typeof gates === "string") return gates;
  const done = await signFor(order, "waiver", owedAmong(gates));
  const commit = `\`${commandId(order.operand)}\``;
  if (done.length === 0) {
    const policy = gates.some((gated) => wantsOwner(order.job, gated))
      ? " A change of policy is approved, not waived: press **Approve**, or use `/countersign approve`."
      : "";
    return `${commit} has passed every gate, so there is nothing to waive.${policy}`;
  }
  const names = listed([...new Set(done.map(({ cover }) => asCode(cover.span.gate.name)))]);
  return `**${commit} is waived** for ${names}. Every audit shows that.`;
}

export async function approvePolicy(order: Order): Promise<string> {
  const gates = await gatesOfCommit(order);
  if (typeof gates === "string") return gates;
  const done = await signFor(order, "policy", gates.filter((gated) => wantsOwner(order.job, gated)));
  const commit = `\`${commandId(order.operand)}\``;
  return done.length > 0
    ? `**The change of policy at ${commit} is approved.**`
    : `${commit} does not change the policy, which is all that this command approves. To approve a change, press **Approve**.`;
}
