// `countersign attest` and `countersign waive`.

import { resolve } from "node:path";
import { gateNamed } from "../../checks/verdicts/demands.ts";
import { POLICY_APPROVAL } from "../../checks/verdicts/ledger/cover.ts";
import { countOf, type Counts, MOST, renderTrailer } from "../../checks/verdicts/message/grammar.ts";
import { attest, requireReviewerName } from "../../checks/verdicts/records/attest.ts";
import type { Gate } from "../../config/config.ts";
import { committingIn } from "../../git/next_commit/committing.ts";
import { Project, withProject } from "../../project/project.ts";
import { changeToAttest, gatesFor } from "../../recording/attest.ts";
import { declaredGate, state } from "../../recording/signed/statements.ts";
import { type NamedChange, subjectOf } from "../../recording/signed/subject.ts";
import type { EntryContent } from "../../recording/signed/write.ts";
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

function countsFor(args: Arguments, gate: Gate): Counts {
  if (gate.advisory && args.has("major")) {
    throw new Refusal(`${gate.name} is an advisory gate, which has no major rung; leave out --major`);
  }
  // An owner who approves a policy need not have found anything.
  const count = (name: string): number => gate === POLICY_APPROVAL && !args.has(name) ? 0 : countFlag(args, name);
  return { major: gate.advisory ? 0 : count("major"), moderate: count("moderate"), minor: count("minor") };
}

async function stateInLedger(
  project: Project,
  subject: NamedChange,
  gate: Gate,
  content: EntryContent,
  args: Arguments,
  io: Io,
): Promise<number> {
  const { file, cover } = await state(project, subject, gate, content, resolve(io.cwd, args.required("key")));
  io.stdout(`added ${file}; \`countersign ledger push\` shares it\n`);
  if (cover.state === "blocked") io.stderr("this change is blocked: only a changed change, or a waiver, clears that\n");
  if (cover.state === "missing") {
    io.stderr(`note: ${cover.approvals} of ${gate.approvals ?? 1} approvals that count so far\n`);
  }
  return cover.state === "blocked" ? 1 : 0;
}

export function waive(args: Arguments, io: Io): Promise<number> {
  const reviewer = requireReviewerName(args.required("reviewer"));
  const reason = args.required("reason").trim();
  if (reason === "") throw new Refusal("--reason must say why");
  return withProject(io, async (project) => {
    const subject = await subjectOf(project, spanChoiceOf(args));
    const gate = declaredGate(subject, args.operands[0] ?? "");
    if (gate === POLICY_APPROVAL) {
      throw new Refusal("a change of policy is approved, not waived; use `countersign attest policy`");
    }
    return stateInLedger(
      project,
      subject,
      gate,
      { kind: "waiver", reviewer, reason, major: 0, moderate: 0, minor: 0 },
      args,
      io,
    );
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
    if (subject && (args.has("range") || subject.policies.length > 0)) {
      const gate = declaredGate(subject, name);
      const kind = gate === POLICY_APPROVAL ? "policy" : "verdict";
      return stateInLedger(project, subject, gate, { kind, reviewer, ...countsFor(args, gate) }, args, io);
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
