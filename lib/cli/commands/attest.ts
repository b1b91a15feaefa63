// `countersign attest` and `countersign waive`.

import { resolve } from "node:path";
import { gateNamed } from "../../checks/verdicts/demands.ts";
import { whyMissing } from "../../checks/verdicts/ledger/ledger_rules.ts";
import { countOf, type Counts, MOST, renderTrailer } from "../../checks/verdicts/message/grammar.ts";
import { attest, requireReviewerName } from "../../checks/verdicts/records/attest.ts";
import type { Gate } from "../../config/config.ts";
import { POLICY_APPROVAL, versionOf } from "../../coverage/gates.ts";
import { committingIn } from "../../git/next_commit/committing.ts";
import { oneLine } from "../../output/inert.ts";
import { withProject } from "../../project/project.ts";
import { changeToAttest, gatesFor } from "../../recording/attest.ts";
import { type EntryContent, NOTHING_FOUND } from "../../recording/signed/new_entry.ts";
import { declaredGate, isAdvisory, state } from "../../recording/signed/statements.ts";
import { type GatedChange, subjectOf } from "../../recording/signed/subject.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { requireRepository } from "../../tree/workspace.ts";
import type { Arguments } from "../arguments.ts";
import type { Io } from "../io.ts";
import { editMessage, readMessage } from "../message_editor.ts";
import { spanChoiceOf } from "../span_choice.ts";

function countFlag(args: Arguments, name: string): number {
  const count = countOf(args.required(name));
  if (count === null) throw new Refusal(`--${name} takes a whole number from 0 to ${MOST}, not '${args.get(name)}'`);
  return count;
}

function countsFor(args: Arguments, gate: Pick<Gate, "name" | "advisory">, areOptional = false): Counts {
  if (gate.advisory && args.has("major")) {
    throw new Refusal(`${gate.name} is an advisory gate, which has no major findings; leave out --major`);
  }
  const count = (name: string): number => areOptional && !args.has(name) ? 0 : countFlag(args, name);
  return { major: gate.advisory ? 0 : count("major"), moderate: count("moderate"), minor: count("minor") };
}

async function stateInLedger(
  gated: GatedChange,
  content: Omit<EntryContent, "by">,
  args: Arguments,
  io: Io,
): Promise<number> {
  const { file, cover } = await state(gated, { ...content, by: "person" }, resolve(io.cwd, args.required("key")));
  io.stdout(`added ${file}; \`countersign ledger push\` shares it\n`);
  const { branch } = gated.subject.history;
  if (!branch.isDefault) io.stderr(`${oneLine(`note: it is for the branch ${branch.name}; --target names another`)}\n`);
  if (content.major > 0 && gated.subject.asked.request?.id === null && versionOf(cover.span) > 1) {
    io.stderr("note: without --request NUMBER, a force push leaves this block behind\n");
  }
  if (cover.state === "blocked") io.stderr("this change is blocked: push a fix, or ask an owner to waive it\n");
  if (cover.state === "missing") io.stderr(`${oneLine(`note: it is not green yet: ${whyMissing(cover)}`)}\n`);
  return cover.state === "blocked" ? 1 : 0;
}

export function reasonOf(args: Arguments): string {
  const reason = args.required("reason").trim();
  if (reason === "") throw new Refusal("--reason must say why");
  return reason;
}

export function waive(args: Arguments, io: Io): Promise<number> {
  const reviewer = requireReviewerName(args.required("reviewer"));
  const reason = reasonOf(args);
  return withProject(io, async (project) => {
    const gated = await declaredGate(await subjectOf(project, spanChoiceOf(args)), args.operands[0] ?? "");
    if (gated.cover.span.gate === POLICY_APPROVAL) {
      throw new Refusal("a change of policy is approved, not waived; use `countersign attest policy`");
    }
    return stateInLedger(gated, { kind: "waiver", reviewer, reason, ...NOTHING_FOUND }, args, io);
  });
}

export function attestCommand(args: Arguments, io: Io): Promise<number> {
  args.atMostOne("range", "amend");
  args.atMostOne("range", "message");
  const name = args.operands[0] ?? "";
  return withProject(io, async (project) => {
    const repository = requireRepository(project, "attest");
    const reviewer = requireReviewerName(args.required("reviewer"));
    const mayBeEntry = args.has("range") || (args.has("rev") && !args.has("message") && !args.has("amend"));
    const subject = mayBeEntry ? await subjectOf(project, spanChoiceOf(args)) : null;
    if (subject || args.has("range")) {
      const gated = await declaredGate(subject, name);
      const { gate } = gated.cover.span;
      const isPolicy = gate === POLICY_APPROVAL;
      // An owner who approves a policy need not have found anything.
      const counts = countsFor(args, { name: gate.name, advisory: await isAdvisory(gated) }, isPolicy);
      return stateInLedger(gated, { kind: isPolicy ? "policy" : "verdict", reviewer, ...counts }, args, io);
    }
    const choice = { rev: args.get("rev"), amend: args.has("amend"), allowEmpty: args.has("allow-empty") };
    const gate = gateNamed(await gatesFor(project, repository, choice), name);
    const review = { reviewer, ...countsFor(args, gate), transcript: args.get("transcript") };
    const [message, key] = [args.get("message"), args.get("key")];
    // A bad file is refused before anything is attested.
    if (message !== undefined) await readMessage(io, message);
    const verdict = await attest(
      repository,
      gate,
      await changeToAttest(repository, gate, choice),
      review,
      key && resolve(io.cwd, key),
    );
    if (message !== undefined) {
      const how = await committingIn(project.shell, repository);
      await editMessage(io, message, repository, how, { verdicts: [{ gate: gate.name, verdict }] });
    }
    io.stdout(`${renderTrailer(gate.name, verdict)}\n`);
    if (verdict.major > 0) {
      io.stderr(`this verdict blocks the change: mend what was found, then have it reviewed again\n`);
    }
    return verdict.major > 0 ? 1 : 0;
  });
}
