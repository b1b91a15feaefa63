// Whether a command may be carried out. Both jobs ask, and only the one that signs answers.

import { isOwner, nameOfAccount, type Person } from "../coverage/people.ts";
import type { Account, Conversation } from "../forge/forge.ts";
import { FINDING_ID, type OpenFinding, openFindingsOf } from "../recording/signed/answers.ts";
import type { GatedChange } from "../recording/signed/subject.ts";
import { isRuleId } from "../source/anchor_id.ts";
import { listed } from "../text/wording.ts";
import type { WrittenCommand } from "./commands.ts";
import type { Job } from "./job.ts";
import { asCode, nameInComment } from "./markdown.ts";

const USAGE: Record<string, string> = {
  dispute: "dispute F1 REASON",
  overrule: "overrule F1 REASON",
  waive: "waive COMMIT REASON",
  approve: "approve COMMIT",
  review: "review",
};

const OPERANDS: Record<string, RegExp> = { F1: FINDING_ID, COMMIT: /^[0-9a-f]{12,64}$/ };

const usageOf = (verb: string): string => `\`/countersign ${USAGE[verb]}\``;

function whyMalformed({ verb, operand, reason }: WrittenCommand): string | null {
  if (!Object.hasOwn(USAGE, verb)) {
    return `That is no command. The commands are ${Object.keys(USAGE).map(usageOf).join(", ")}.`;
  }
  const [, needed, needsReason] = USAGE[verb]?.split(" ") ?? [];
  const namesRule = verb === "overrule" && isRuleId(operand);
  if (needed && !namesRule && !OPERANDS[needed]?.test(operand)) {
    return `Write ${usageOf(verb)}, with ${needed === "F1" ? "the finding's id" : "at least 12 digits of the commit"}.`;
  }
  return needsReason && reason === "" ? `Say why: ${usageOf(verb)}.` : null;
}

async function whyNotTheirs(job: Job, request: Conversation, { verb, post }: WrittenCommand): Promise<string | null> {
  const { author } = post;
  if (verb === "dispute" || verb === "review") {
    const mayAsk = (verb === "dispute" && author.id === request.author.id) || await job.forge.canWrite(author);
    if (mayAsk) return null;
    return verb === "review"
      ? "Only someone with write access can ask for a review."
      : "Only the author, or someone with write access, can dispute a finding.";
  }
  const { owners } = job.policy;
  if (!isOwner(job.policy, accountAsPerson(author))) {
    const who = owners.length > 0 ? `The owners are ${listed(owners.map(nameInComment))}.` : "The config names none.";
    return `Only an owner can ${verb}, and \`ledger.owners\` does not list ${asCode(nameOfAccount(author))}. ${who}`;
  }
  if (post.edit === "unseen") {
    return "Others can edit a comment here, and leave no trace. So write an owner's command in a review: " +
      "open **Files Changed**, press **Review**, write it there, and press **Comment**.";
  }
  return post.isBeforeRetarget ? "The request got another target after that. Write it again if it still holds." : null;
}

/** Null if nothing in the command itself, or in who gave it, speaks against it. */
export async function whyRefused(job: Job, request: Conversation, command: WrittenCommand): Promise<string | null> {
  const { post, isQuoted } = command;
  if (post.author.isBot) return "A bot cannot give a command.";
  if (isQuoted) {
    return "A command in a quote, a list or code is not carried out. If you meant it, write it on a line of its own.";
  }
  if (post.edit === "edited") {
    return "That was edited, so there is no telling who wrote it. Write the command again, in a new comment.";
  }
  return whyMalformed(command) ?? await whyNotTheirs(job, request, command);
}

/** The open findings that a command names. It cannot mean one that was raised after it was written. */
export function findingsNamed(gates: readonly GatedChange[], { operand, post }: WrittenCommand): OpenFinding[] {
  return openFindingsOf(gates).filter(({ gated: { rounds, cover }, finding }) => {
    const raised = [...rounds, ...cover.entries].find(({ id }) => id === finding.entry)?.entry.time;
    // A forge cuts its times to the second.
    const isOlder = raised === undefined || Date.parse(raised) < Date.parse(post.at) + 1000;
    return finding.id.toLowerCase() === operand && isOlder;
  });
}

/** An account as an entry would name it, for the questions of who is among a list of people. */
export function accountAsPerson(account: Account, writes = false): Required<Person> {
  return { reviewer: nameOfAccount(account), witness: { name: "", link: "", writes, bot: account.isBot } };
}
