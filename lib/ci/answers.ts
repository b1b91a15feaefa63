// Carries out the commands on a request, and says what each is answered.

import { OWNERS_KINDS } from "../coverage/people.ts";
import type { Conversation } from "../forge/forge.ts";
import { WouldNotCount } from "../recording/signed/trial.ts";
import { commandsIn } from "./commands.ts";
import { answerDispute } from "./dispute_command.ts";
import { asProse, withoutAccountIds } from "./markdown.ts";
import { imitatesOurs, ownPosts } from "./marks.ts";
import type { Order } from "./order.ts";
import { approvePolicy, overruleFinding, waiveCommit } from "./owner_commands.ts";
import { whyRefused } from "./permission.ts";
import type { RequestView } from "./request_view.ts";
import { NO_WITNESS, type SigningJob, witnessed } from "./signer.ts";

export interface CommandAnswer {
  readonly mark: string;
  /** Null while the reviewer has yet to look. */
  readonly text: string | null;
}

function answerReview({ job, request, post }: Order): string | null {
  if (request.state !== "open") return "This request is closed, so nothing is asked.";
  return job.file.asked?.includes(post.link)
    ? "Whatever still needed a review went to the reviewer. The main comment has the result. No change is reviewed twice."
    : null;
}

async function carryOut(order: Order): Promise<string | null> {
  const refusal = await whyRefused(order.job, order.request, order);
  if (refusal) return refusal;
  if (order.verb === "review") return answerReview(order);
  if (order.verb === "dispute") return answerDispute(order);
  if (!order.job.witness) return `That cannot be recorded: ${NO_WITNESS}.`;
  if (order.verb === "overrule") return overruleFinding(order);
  return order.verb === "waive" ? waiveCommit(order) : approvePolicy(order);
}

function refusedFor(error: unknown): string {
  if (error instanceof WouldNotCount) {
    return `That would count for nothing: ${asProse(withoutAccountIds(error.reason))}.`;
  }
  throw error;
}

/** A command is carried out until it has its answer, and once more if its witness has been replaced since. */
export async function obeyCommands(
  job: SigningJob,
  request: Conversation,
  view: RequestView | null,
): Promise<CommandAnswer[]> {
  const answers = [];
  for (const post of request.posts) {
    const to = `${post.author.isBot ? "" : `@${post.author.login} `}`;
    const where = `\n\n<sub>In answer to [this ${post.kind === "review" ? "review" : "comment"}](${post.link}).</sub>`;
    if (imitatesOurs(post)) {
      const text =
        `${to}That comment looks like countersign's, but somebody else wrote it. It changes nothing.${where}`;
      answers.push({ mark: `imitation ${post.kind} ${post.id}`, text });
      continue;
    }
    for (const command of commandsIn(post)) {
      const mark = `answer ${command.id}`;
      if (ownPosts(request.posts, mark).length > 0) {
        const { entries, isSigned } = await witnessed(job, post, OWNERS_KINDS);
        if (entries.length === 0 || isSigned) continue;
      }
      const text = await carryOut({ ...command, job, request, view }).catch(refusedFor);
      answers.push({ mark, text: text && `${to}${text}${where}` });
    }
  }
  return answers;
}
