// Makes a request's page say what it should: the summary, the status, the inline comments and the answers.

import type { CommitStatus, Conversation, InlineComment, Post } from "../forge/forge.ts";
import { grouped } from "../runtime/grouped.ts";
import type { CommandAnswer } from "./answers.ts";
import type { Job } from "./job.ts";
import { marked, markOfPost, ownPosts, settledMark, SUMMARY } from "./marks.ts";

export interface Telling {
  readonly summary: string;
  /** Null for a request that is not open. */
  readonly status: CommitStatus | null;
  readonly inline: readonly (InlineComment & { readonly mark: string })[];
  readonly answers: readonly CommandAnswer[];
}

/** Two jobs that ran at once may each have posted one. The oldest stays. */
const repeated = (posts: readonly Post[]): Post[] =>
  [...grouped(posts, (post) => post.isOwn ? [markOfPost(post) ?? []].flat() : []).values()].flatMap((same) =>
    same.slice(1)
  );

const newAnswers = (posts: readonly Post[], answers: readonly CommandAnswer[]): string[] =>
  answers.flatMap(({ mark, text }) => text === null || ownPosts(posts, mark).length > 0 ? [] : marked(mark, text));

const withoutSettled = (body: string): string =>
  body.replace(/\r\n/g, "\n").replace(/<!-- settled \w+ -->\s*$/, "").trimEnd();

/**
 * Gives whether the request must be read again. The summary is marked as settled only by a call that finds nothing else
 * to write, and loses that mark before anything else is written. So whatever a killed job left, a sweep finds.
 */
export async function tell(
  job: Job,
  request: Conversation,
  { summary, status, inline, answers }: Telling,
): Promise<boolean> {
  const { forge } = job;
  const { number, posts } = request;
  const isNew = ({ mark }: { mark: string }): boolean => ownPosts(posts, mark).length === 0;
  const body = marked(SUMMARY, summary);
  const [own] = ownPosts(posts, SUMMARY);
  const newStatus = status && !await forge.hasStatus(status) ? status : null;
  const isAsTold = own !== undefined && withoutSettled(own.body) === body;

  if (isAsTold && !newStatus && newAnswers(posts, answers).length + repeated(posts).length === 0) {
    const isWaiting = answers.filter(isNew).length > 0;
    const settled = settledMark(job, request);
    if (request.state !== "open" || (settled && !isWaiting && own.body.trimEnd().endsWith(settled))) return false;
    if (await postInline(job, request, inline.filter(isNew))) return true;
    if (settled && !isWaiting) await forge.edit(number, own.id, `${body}\n\n${settled}`);
    return !settled && !isWaiting;
  }

  try {
    if (!own) await forge.comment(number, body);
    else if (own.body.trimEnd() !== body) await forge.edit(number, own.id, body);
  } finally {
    // A locked conversation must not keep an old status.
    if (newStatus) await forge.setStatus(newStatus);
  }
  await postInline(job, request, inline.filter(isNew));
  await postAnswers(job, request, answers);
  return true;
}

/** Gives whether it wrote anything. */
export async function postAnswers(
  { forge }: Job,
  { number, posts }: Conversation,
  answers: readonly CommandAnswer[],
): Promise<boolean> {
  const bodies = newAnswers(posts, answers);
  for (const body of bodies) await forge.comment(number, body);
  for (const post of repeated(posts)) await forge.remove(number, post);
  return bodies.length + repeated(posts).length > 0;
}

/** Gives whether the forge took any. */
async function postInline({ forge }: Job, { number }: Conversation, inline: Telling["inline"]): Promise<boolean> {
  let isPosted = false;
  for (const { mark, ...comment } of inline) {
    if (await forge.commentInline(number, { ...comment, body: marked(mark, comment.body) })) isPosted = true;
  }
  return isPosted;
}
