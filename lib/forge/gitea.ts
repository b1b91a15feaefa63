// Gitea.

import * as z from "zod/mini";
import { once } from "../runtime/memoized.ts";
import { parseJson } from "../text/json.ts";
import { byText } from "../text/wording.ts";
import {
  type Account,
  type Conversation,
  type Forge,
  type ForgeAddress,
  type ForgeRequest,
  GHOST,
  LATELY_CLOSED,
  type Post,
  type Push,
} from "./forge.ts";
import { type Api, onStatus, openApi } from "./http.ts";
import { commitId } from "./shapes.ts";

const user = z.nullish(z.object({ id: z.int(), login: z.string() }));
const pull = z.object({
  number: z.int(),
  html_url: z.string(),
  title: z.string(),
  body: z.string(),
  user,
  state: z.string(),
  draft: z.boolean(),
  head: z.object({ sha: z.string() }),
  base: z.object({ ref: z.string() }),
  merge_base: z.string(),
  merged_at: z.nullable(z.string()),
  merged_by: user,
  created_at: z.string(),
  updated_at: z.string(),
});
const comment = z.object({
  id: z.int(),
  html_url: z.string(),
  user,
  body: z.string(),
  created_at: z.string(),
  updated_at: z.string(),
});
const event = z.extend(comment, { type: z.string(), review_id: z.int() });
const review = z.object({
  id: z.int(),
  html_url: z.string(),
  user,
  state: z.string(),
  body: z.string(),
  commit_id: z.string(),
  official: z.boolean(),
  comments_count: z.int(),
  submitted_at: z.string(),
});
const feedItem = z.object({
  op_type: z.string(),
  ref_name: z.string(),
  content: z.string(),
  created: z.string(),
  act_user: user,
});
const status = z.object({ context: z.string(), status: z.string(), description: z.string() });

const VOTES: Record<string, "approve" | "block"> = { APPROVED: "approve", REQUEST_CHANGES: "block" };

/** Gitea puts JSON into the text of some events. */
function jsonIn<T>(text: string, schema: z.ZodMiniType<T>): T | undefined {
  const json = parseJson(text);
  return schema.safeParse("value" in json && json.value).data;
}

/** The API marks no account as a bot but its own, which have negative ids. */
const accountOf = (written: z.output<typeof user>, self: number): Account =>
  written ? { login: written.login, id: written.id, isBot: written.id < 0 || written.id === self } : GHOST;

/** `updated_at` is cut to the second, so it says nothing until the second in which it was read is over. */
function requestOf(written: z.output<typeof pull>, self: number, readAt: number): ForgeRequest {
  const { number, title, body, state, draft, head, base, merged_at, updated_at } = written;
  return {
    number: String(number),
    title,
    description: body,
    author: accountOf(written.user, self),
    state: merged_at ? "merged" : state === "open" ? "open" : "closed",
    isDraft: draft,
    head: head.sha,
    target: base.ref,
    stamp: Date.parse(updated_at) >= readAt ? null : updated_at,
  };
}

function pushIn({ body, user, created_at }: z.output<typeof event>, self: number): Push[] {
  const push = jsonIn(body, z.object({ is_force_push: z.boolean(), commit_ids: z.array(commitId) }));
  const head = push?.commit_ids.at(-1);
  if (!push || !head) return [];
  const before = push.is_force_push ? push.commit_ids[0] ?? null : null;
  return [{ before, head, by: accountOf(user, self), at: created_at }];
}

async function conversationAt(api: Api, repo: string, number: string, self: number): Promise<Conversation> {
  const { value, headers } = await api.reply(`${repo}/pulls/${number}`, pull);
  // With no page named, this gives all. A page of it can be empty though more follow.
  const events = await api.get(`${repo}/issues/${number}/timeline`, z.nullable(z.array(event))) ?? [];
  const reviews = await api.all(`${repo}/pulls/${number}/reviews?limit=50`, review);
  // Comments and events share one sequence of ids, which tells their order within a second.
  const retargeted = Math.max(0, ...events.filter(({ type }) => type === "change_target_branch").map(({ id }) => id));
  const from = (written: z.output<typeof user>) => ({ author: accountOf(written, self), isOwn: written?.id === self });
  const postOf = (kind: Post["kind"], id: number, written: z.output<typeof comment>): [number, Post] => [written.id, {
    kind,
    id: String(id),
    link: written.html_url,
    ...from(written.user),
    body: written.body,
    at: written.created_at,
    edit: written.updated_at === written.created_at ? "unseen" : "edited",
    isBeforeRetarget: written.id < retargeted,
  }];

  const posts = events.filter(({ type }) => type === "comment").map((one) => postOf("comment", one.id, one));
  for (const one of reviews.filter(({ state }) => state !== "PENDING" && state !== "REQUEST_REVIEW")) {
    const ofReview = events.filter(({ review_id }) => review_id === one.id);
    const submitted = ofReview.find(({ type }) => type === "review");
    const isTakenBack = ofReview.some(({ type, user }) => type === "dismiss_review" && user?.id === one.user?.id);
    const says = VOTES[one.state];
    posts.push([submitted?.id ?? 0, {
      kind: "review",
      id: String(one.id),
      link: one.html_url || `${value.html_url}#review-${one.id}`,
      ...from(one.user),
      body: submitted?.body.includes("/countersign") ? submitted.body : one.body,
      at: submitted?.created_at ?? one.submitted_at,
      // An edit changes the event, which the page shows, and never the review.
      edit: (submitted?.body ?? "") === one.body ? "none" : "edited",
      isBeforeRetarget: (submitted?.id ?? 0) < retargeted,
      vote: says && { says: isTakenBack ? "nothing" : says, head: one.commit_id || null, isOfficial: one.official },
    }]);
    if (one.comments_count === 0) continue;
    const inline = await api.get(`${repo}/pulls/${number}/reviews/${one.id}/comments`, z.array(comment));
    // Only its whole review can be deleted.
    posts.push(...inline.map((written) => postOf("inline", one.id, written)));
  }
  return {
    ...requestOf(value, self, Date.parse(headers.get("date") ?? "")),
    posts: posts.sort(([a], [b]) => a - b).map(([, post]) => post),
    pushes: events.filter(({ type }) => type === "pull_push").flatMap((one) => pushIn(one, self)),
  };
}

export const giteaApi = ({ apiUrl, token }: ForgeAddress): Api =>
  openApi(apiUrl, null, { authorization: `token ${token}` });

export function openGitea(address: ForgeAddress): Forge {
  const api = giteaApi(address);
  const repo = `repos/${address.repository}`;
  const self = once(async () => (await api.get("user", z.object({ id: z.int() }))).id);
  // Only an administrator may ask for an account's permission. Those who can be assigned are the writers.
  const writers = once(() => api.get(`${repo}/assignees`, z.array(user)));
  const about = once(() => api.reply(repo, z.object({ default_branch: z.string() })));
  return {
    showsEdits: false,
    refOf: (request) => `refs/pull/${request}/head`,
    defaultBranch: async () => (await about()).value.default_branch,
    async openRequests() {
      const [own, readAt] = [await self(), Date.parse((await about()).headers.get("date") ?? "")];
      const pulls = await api.all(`${repo}/pulls?state=open&sort=oldest&limit=50`, pull);
      const [since] = pulls.map(({ created_at }) => new Date(created_at).toISOString()).sort(byText);
      const comments = since ? await api.get(`${repo}/issues/comments?since=${since}`, z.array(comment)) : [];
      return pulls.map((one) => ({
        ...requestOf(one, own, readAt),
        comments: comments.filter(({ html_url }) => html_url.includes(`/pulls/${one.number}#`)).map((
          { user, body },
        ) => ({ author: accountOf(user, own), isOwn: user?.id === own, body })),
      }));
    },
    async latelyClosed() {
      const pulls = await api.get(`${repo}/pulls?state=closed&sort=recentupdate&limit=${LATELY_CLOSED}`, z.array(pull));
      return pulls.map(({ number }) => String(number));
    },
    read: async (request) => conversationAt(api, repo, request, await self()),
    canWrite: async ({ id }) => (await writers()).some((writer) => writer?.id === id),
    async mergeAt(branch, commit) {
      const found = await api.get(`${repo}/commits/${commit}/pull`, pull).catch(onStatus([404], null));
      if (!found?.merged_at || found.base.ref !== branch) return null;
      return {
        request: String(found.number),
        title: found.title,
        link: found.html_url,
        author: accountOf(found.user, await self()),
        head: found.head.sha,
        base: found.merge_base || null,
        by: accountOf(found.merged_by, await self()),
        at: found.merged_at,
      };
    },
    async pushesTo(branch) {
      const [own, feed] = [await self(), await api.get(`${repo}/activities/feeds?limit=50`, z.array(feedItem))];
      const pushes = feed.filter(({ op_type, ref_name }) =>
        op_type === "commit_repo" && ref_name === `refs/heads/${branch}`
      );
      return pushes.reverse().flatMap(({ content, created, act_user }) => {
        const push = jsonIn(content, z.object({ HeadCommit: z.object({ Sha1: commitId }), CompareURL: z.string() }));
        const before = /(\w+)\.\.\.\w+$/.exec(push?.CompareURL ?? "")?.[1] ?? null;
        return push ? [{ before, head: push.HeadCommit.Sha1, by: accountOf(act_user, own), at: created }] : [];
      });
    },

    async hasStatus({ commit, context, state, description }) {
      const all = await api.all(`${repo}/commits/${commit}/statuses?limit=50`, z.extend(status, { id: z.int() }));
      const last = all.filter((one) => one.context === context).sort((a, b) => a.id - b.id).at(-1);
      return last?.status === state && last.description === description;
    },
    setStatus: ({ commit, request, context, state, description }) =>
      api.send("POST", `${repo}/statuses/${commit}`, {
        context,
        state,
        description,
        target_url: `${address.url}/${address.repository}/pulls/${request}`,
      }),
    comment: (request, body) => api.send("POST", `${repo}/issues/${request}/comments`, { body }),
    edit: (_request, id, body) => api.send("PATCH", `${repo}/issues/comments/${id}`, { body }),
    async commentInline(request, { commit, file, line, body }) {
      const json = { event: "COMMENT", commit_id: commit, comments: [{ path: file, new_position: line, body }] };
      await api.send("POST", `${repo}/pulls/${request}/reviews`, json);
      return true;
    },
    remove: (request, { kind, id }) =>
      api.send(
        "DELETE",
        kind === "comment" ? `${repo}/issues/comments/${id}` : `${repo}/pulls/${request}/reviews/${id}`,
      )
        .catch(onStatus([404], undefined)),
  };
}
