// Reads GitHub's pull requests. It takes GraphQL, since the REST API shows no edit of a review, and lists no comments
// with the requests.

import * as z from "zod/mini";
import {
  type Account,
  byAge,
  type Conversation,
  type ForgeRequest,
  GHOST,
  isBeforeAny,
  LATELY_CLOSED,
  type ListedRequest,
  type Merge,
  type Post,
  type Push,
} from "./forge.ts";
import { type Api, onStatus } from "./http.ts";
import { commitId, nodesOf, PAGE_INFO, pageOf, withLaterPages } from "./shapes.ts";

const ACTOR = "{ __typename login ... on User { databaseId } ... on Bot { databaseId } }";
const actor = z.nullable(z.object({ __typename: z.string(), login: z.string(), databaseId: z.nullish(z.int()) }));
const commit = z.nullable(z.object({ oid: commitId }));

const REQUEST = `number title body state isDraft headRefOid baseRefName author ${ACTOR} reviews { totalCount }
  latest: timelineItems(last: 1) { totalCount nodes { ... on Node { id } } }`;
const request = z.object({
  number: z.int(),
  title: z.string(),
  body: z.string(),
  state: z.enum(["OPEN", "MERGED", "CLOSED"]),
  isDraft: z.boolean(),
  headRefOid: commitId,
  baseRefName: z.string(),
  author: actor,
  reviews: z.unknown(),
  latest: z.unknown(),
});

const TEXT = `id fullDatabaseId url body createdAt lastEditedAt viewerDidAuthor author ${ACTOR}`;
const text = z.object({
  id: z.string(),
  fullDatabaseId: z.string(),
  url: z.string(),
  body: z.string(),
  createdAt: z.string(),
  lastEditedAt: z.nullable(z.string()),
  viewerDidAuthor: z.boolean(),
  author: actor,
});
const review = z.extend(text, {
  state: z.string(),
  submittedAt: z.nullable(z.string()),
  commit,
  comments: pageOf(text),
});

const EVENTS = `timelineItems(first: 100, after: $after, itemTypes: [ISSUE_COMMENT, HEAD_REF_FORCE_PUSHED_EVENT,
  BASE_REF_CHANGED_EVENT, AUTOMATIC_BASE_CHANGE_SUCCEEDED_EVENT, REVIEW_DISMISSED_EVENT]) { ${PAGE_INFO} nodes {
    __typename
    ... on IssueComment { ${TEXT} }
    ... on HeadRefForcePushedEvent { createdAt actor ${ACTOR} beforeCommit { oid } afterCommit { oid } }
    ... on BaseRefChangedEvent { createdAt }
    ... on AutomaticBaseChangeSucceededEvent { createdAt }
    ... on ReviewDismissedEvent { actor ${ACTOR} previousReviewState review { id } }
  } }`;
const event = z.discriminatedUnion("__typename", [
  z.extend(text, { __typename: z.literal("IssueComment") }),
  z.object({
    __typename: z.literal("HeadRefForcePushedEvent"),
    createdAt: z.string(),
    actor,
    beforeCommit: commit,
    afterCommit: commit,
  }),
  z.object({ __typename: z.enum(["BaseRefChangedEvent", "AutomaticBaseChangeSucceededEvent"]), createdAt: z.string() }),
  z.object({
    __typename: z.literal("ReviewDismissedEvent"),
    actor,
    previousReviewState: z.string(),
    review: z.nullable(z.object({ id: z.string() })),
  }),
]);

const activity = z.object({
  before: z.string(),
  after: z.string(),
  timestamp: z.string(),
  actor: z.nullable(z.object({ login: z.string(), id: z.int(), type: z.string() })),
});

const VOTES: Record<string, "approve" | "block"> = { APPROVED: "approve", CHANGES_REQUESTED: "block" };
const STATES = { OPEN: "open", MERGED: "merged", CLOSED: "closed" } as const;

const accountOf = (written: z.output<typeof actor>, isOwn = false): Account =>
  written?.databaseId
    ? { login: written.login, id: written.databaseId, isBot: isOwn || written.__typename !== "User" }
    : GHOST;

const requestOf = (written: z.output<typeof request>): ForgeRequest => ({
  number: String(written.number),
  title: written.title,
  description: written.body,
  author: accountOf(written.author),
  state: STATES[written.state],
  isDraft: written.isDraft,
  head: written.headRefOid,
  target: written.baseRefName,
  stamp: JSON.stringify([written.reviews, written.latest]),
});

export interface GitHubRepository {
  readonly api: Api;
  /** `OWNER/NAME`. */
  readonly path: string;
}

/** `fields` may use `$after`. */
async function query<T>(
  { api, path }: GitHubRepository,
  fields: string,
  schema: z.ZodMiniType<T>,
  after: string | null = null,
) {
  const [owner, name] = path.split("/");
  const cursor = fields.includes("$after") ? ", $after: String" : "";
  const text =
    `query($owner: String!, $name: String!${cursor}) { repository(owner: $owner, name: $name) { ${fields} } }`;
  return (await api.graphql(text, { owner, name, ...cursor && { after } }, z.object({ repository: schema })))
    .repository;
}

export async function openPulls(repository: GitHubRepository): Promise<ListedRequest[]> {
  const comments = `comments(first: 30) { nodes { body viewerDidAuthor author ${ACTOR} } }`;
  const fields =
    `pullRequests(states: OPEN, first: 25, after: $after) { ${PAGE_INFO} nodes { ${REQUEST} ${comments} } }`;
  const listed = z.extend(request, {
    comments: nodesOf(z.pick(text, { body: true, viewerDidAuthor: true, author: true })),
  });
  const pageAfter = async (after: string | null) =>
    (await query(repository, fields, z.object({ pullRequests: pageOf(listed) }), after)).pullRequests;
  return (await withLaterPages(await pageAfter(null), pageAfter)).map((one) => ({
    ...requestOf(one),
    comments: one.comments.nodes.map(({ author, viewerDidAuthor: isOwn, body }) => ({
      author: accountOf(author, isOwn),
      isOwn,
      body,
    })),
  }));
}

export async function closedPulls(repository: GitHubRepository): Promise<string[]> {
  const order = "orderBy: { field: UPDATED_AT, direction: DESC }";
  const fields = `pullRequests(states: [MERGED, CLOSED], first: ${LATELY_CLOSED}, ${order}) { nodes { number } }`;
  const { pullRequests } = await query(
    repository,
    fields,
    z.object({ pullRequests: nodesOf(z.object({ number: z.int() })) }),
  );
  return pullRequests.nodes.map(({ number }) => String(number));
}

/** The token may not see into a private fork. */
export async function pushesOnGitHub({ api, path }: GitHubRepository, branch: string): Promise<Push[]> {
  const url = `repos/${path}/activity?ref=${encodeURIComponent(`refs/heads/${branch}`)}&per_page=100`;
  const all = await api.get(url, z.array(activity)).catch(onStatus([403, 404], []));
  return all.reverse().filter(({ after }) => !/^0+$/.test(after)).map(({ before, after, actor, timestamp }) => ({
    before: /^0+$/.test(before) ? null : before,
    head: after,
    by: actor && { login: actor.login, id: actor.id, isBot: actor.type !== "User" },
    at: timestamp,
  }));
}

async function reviewsOn(repository: GitHubRepository, number: number) {
  const comments = (after: string): string => `comments(first: 50${after}) { ${PAGE_INFO} nodes { ${TEXT} } }`;
  const fields = `pullRequest(number: ${number}) { reviews(first: 50, after: $after) { ${PAGE_INFO}
    nodes { ${TEXT} state submittedAt commit { oid } ${comments("")} } } }`;
  const schema = z.object({ pullRequest: z.object({ reviews: pageOf(review) }) });
  const pageAfter = async (after: string | null) =>
    (await query(repository, fields, schema, after)).pullRequest.reviews;
  const ofReview = `query($id: ID!, $after: String) { node(id: $id) { ... on PullRequestReview { ${
    comments(", after: $after")
  } } } }`;
  const commentsAfter = (id: string) => async (after: string | null) =>
    (await repository.api.graphql(ofReview, { id, after }, z.object({ node: z.object({ comments: pageOf(text) }) })))
      .node.comments;
  const reviews = [];
  for (const one of await withLaterPages(await pageAfter(null), pageAfter)) {
    if (one.submittedAt === null) continue;
    reviews.push({
      ...one,
      createdAt: one.submittedAt,
      inline: await withLaterPages(one.comments, commentsAfter(one.id)),
    });
  }
  return reviews;
}

export async function readPull(repository: GitHubRepository, written: string): Promise<Conversation> {
  const number = Number(written);
  const fields = `pullRequest(number: ${number}) { ${REQUEST} headRefName headRepository { nameWithOwner } ${EVENTS} }`;
  const schema = z.object({
    pullRequest: z.extend(request, {
      headRefName: z.string(),
      headRepository: z.nullable(z.object({ nameWithOwner: z.string() })),
      timelineItems: pageOf(event),
    }),
  });
  const pullAfter = async (after: string | null) => (await query(repository, fields, schema, after)).pullRequest;
  const pull = await pullAfter(null);
  const events = await withLaterPages(pull.timelineItems, async (after) => (await pullAfter(after)).timelineItems);
  const forced = events.filter((one) => one.__typename === "HeadRefForcePushedEvent");
  const dismissals = events.filter((one) => one.__typename === "ReviewDismissedEvent");
  const retargets = events.flatMap((one) =>
    one.__typename === "BaseRefChangedEvent" || one.__typename === "AutomaticBaseChangeSucceededEvent"
      ? one.createdAt
      : []
  );
  const postOf = (kind: Post["kind"], one: z.output<typeof text>): Post => ({
    kind,
    id: one.fullDatabaseId,
    link: one.url,
    author: accountOf(one.author, one.viewerDidAuthor),
    isOwn: one.viewerDidAuthor,
    body: one.body,
    at: one.createdAt,
    edit: one.lastEditedAt === null ? "none" : "edited",
    isBeforeRetarget: isBeforeAny(one.createdAt, retargets),
  });

  const posts = events.flatMap((one) => one.__typename === "IssueComment" ? postOf("comment", one) : []);
  for (const one of await reviewsOn(repository, number)) {
    const dismissal = dismissals.find(({ review }) => review?.id === one.id);
    const says = VOTES[dismissal?.previousReviewState ?? one.state];
    const isTakenBack = dismissal && dismissal.actor?.databaseId === one.author?.databaseId;
    // GitHub can move a review's commit to a head that was force-pushed later.
    const mayHaveMoved = isBeforeAny(one.createdAt, forced.map(({ createdAt }) => createdAt));
    const head = mayHaveMoved ? null : one.commit?.oid ?? null;
    posts.push(
      { ...postOf("review", one), vote: says && { says: isTakenBack ? "nothing" : says, head, isOfficial: true } },
      ...one.inline.map((comment) => postOf("inline", comment)),
    );
  }

  const source = pull.headRepository && { api: repository.api, path: pull.headRepository.nameWithOwner };
  const pushes = [
    ...source ? await pushesOnGitHub(source, pull.headRefName) : [],
    ...forced.flatMap(({ beforeCommit, afterCommit, actor, createdAt: at }) =>
      afterCommit ? [{ before: beforeCommit?.oid ?? null, head: afterCommit.oid, by: accountOf(actor), at }] : []
    ),
  ];
  return { ...requestOf(pull), posts: posts.sort(byAge), pushes: pushes.sort(byAge) };
}

export async function pullMergedAt(repository: GitHubRepository, branch: string, last: string): Promise<Merge | null> {
  const fields = `object(oid: "${last}") { ... on Commit { associatedPullRequests(first: 20) { nodes {
    number title url headRefOid baseRefName baseRefOid mergedAt mergeCommit { oid } author ${ACTOR} mergedBy ${ACTOR} } } } }`;
  const merged = z.extend(z.pick(request, { number: true, headRefOid: true, baseRefName: true, author: true }), {
    title: z.string(),
    url: z.string(),
    baseRefOid: commitId,
    mergedAt: z.nullable(z.string()),
    mergeCommit: commit,
    mergedBy: actor,
  });
  const { object } = await query(
    repository,
    fields,
    z.object({ object: z.object({ associatedPullRequests: nodesOf(merged) }) }),
  );
  const found = object.associatedPullRequests.nodes.find(({ baseRefName, mergeCommit, mergedAt }) =>
    baseRefName === branch && mergeCommit?.oid === last && mergedAt
  );
  if (!found?.mergedAt) return null;
  return {
    request: String(found.number),
    title: found.title,
    link: found.url,
    author: accountOf(found.author),
    head: found.headRefOid,
    base: found.baseRefOid,
    by: found.mergedBy && accountOf(found.mergedBy),
    at: found.mergedAt,
  };
}
