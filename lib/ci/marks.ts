// The hidden marks by which our own posts are found again.

import type { ForgeRequest, ListedRequest, Post } from "../forge/forge.ts";
import { sha256 } from "../text/digest.ts";
import type { Job } from "./job.ts";

type Marked = Pick<Post, "body">;

export const SUMMARY = "summary";

/** A mark is a post's first line, where no text of a finding can stand. */
export const marked = (mark: string, text: string): string => `<!-- countersign: ${mark} -->\n${text}`;

export const markOfPost = ({ body }: Marked): string | null => /^<!-- countersign: (.*?) -->/.exec(body)?.[1] ?? null;

export const imitatesOurs = ({ body, isOwn }: Post): boolean => !isOwn && /^<!--\s*countersign\b/im.test(body);

export const ownPosts = (posts: readonly Post[], mark: string): Post[] =>
  posts.filter((post) => post.isOwn && markOfPost(post) === mark);

/**
 * The summary's last line, once nothing is left to do. While it fits the request, nobody has acted there since, and a
 * sweep need not read it. With other people in the policy, old acts may count differently.
 */
export function settledMark({ policy }: Job, { stamp, head, target, isDraft }: ForgeRequest): string | null {
  return stamp &&
    `<!-- settled ${sha256(JSON.stringify([stamp, head, target, isDraft, policy.people])).slice(0, 20)} -->`;
}

/** The summaries among a request's comments that say it is settled. Anyone can have written them. */
export function settledSummaries(job: Job, request: ListedRequest): ListedRequest["comments"] {
  const settled = settledMark(job, request);
  return request.comments.filter((comment) =>
    markOfPost(comment) === SUMMARY && settled && comment.body.trimEnd().endsWith(settled)
  );
}
