// Reads GitLab's merge requests. It takes GraphQL, since only that shows who edited a note.

import * as z from "zod/mini";
import {
  type Account,
  byAge,
  type Conversation,
  type ForgeRequest,
  GHOST,
  isBeforeAny,
  type ListedRequest,
  type Post,
  type Vote,
} from "./forge.ts";
import type { Api } from "./http.ts";
import { commitId, nodesOf, PAGE_INFO, pageOf, withLaterPages } from "./shapes.ts";

const USER = "{ id username bot }";
const user = z.nullable(z.object({ id: z.string(), username: z.string(), bot: z.boolean() }));

const REQUEST = `iid title description state draft diffHeadSha targetBranch author ${USER}
  headPipeline { id } latest: notes(last: 1) { nodes { id } }`;
const request = z.object({
  iid: z.string(),
  title: z.string(),
  description: z.nullable(z.string()),
  state: z.string(),
  draft: z.boolean(),
  diffHeadSha: z.nullable(commitId),
  targetBranch: z.string(),
  author: user,
  headPipeline: z.unknown(),
  latest: z.unknown(),
});

const note = z.object({
  id: z.string(),
  url: z.string(),
  body: z.string(),
  system: z.boolean(),
  createdAt: z.string(),
  author: user,
  lastEditedBy: z.nullable(z.object({ id: z.string() })),
  position: z.nullable(z.object({ filePath: z.string() })),
});

const version = z.object({ head_commit_sha: commitId, created_at: z.string() });

/** GitLab writes these notes itself, and nobody can edit or delete one. */
const VOTES: Record<string, Vote["says"]> = {
  "approved this merge request": "approve",
  "requested changes": "block",
  "unapproved this merge request": "nothing",
};
const RETARGETED = /^(?:changed target branch|deleted the `.*` branch\. This merge request now targets)/;
const PUSHED = /^added \d+ commit/;

/** Of `gid://gitlab/User/12`. */
const numberIn = (id: string): string => id.slice(id.lastIndexOf("/") + 1);

function accountOf(written: z.output<typeof user>, self: number): Account {
  if (!written) return GHOST;
  const id = Number(numberIn(written.id));
  return { login: written.username, id, isBot: written.bot || id === self };
}

const requestOf = (written: z.output<typeof request>, self: number): ForgeRequest => ({
  number: written.iid,
  title: written.title,
  description: written.description ?? "",
  author: accountOf(written.author, self),
  // One that is being merged is `locked`.
  state: written.state === "merged" ? "merged" : written.state === "closed" ? "closed" : "open",
  isDraft: written.draft,
  head: written.diffHeadSha ?? "",
  target: written.targetBranch,
  stamp: JSON.stringify([written.latest, written.headPipeline]),
});

export interface GitLabProject {
  readonly api: Api;
  /** `GROUP/NAME`, and the same as the REST API has it. */
  readonly path: string;
  readonly url: string;
  /** The id of the token's account. */
  self(): Promise<number>;
}

async function query<T>({ api, path }: GitLabProject, fields: string, schema: z.ZodMiniType<T>, after: string | null) {
  const text = `query($path: ID!, $after: String) { project(fullPath: $path) { ${fields} } }`;
  return (await api.graphql(text, { path, after }, z.object({ project: schema }))).project;
}

export async function openMergeRequests(project: GitLabProject): Promise<ListedRequest[]> {
  const notes = `notes(first: 30, filter: ONLY_COMMENTS) { nodes { body author ${USER} } }`;
  const fields =
    `mergeRequests(state: opened, first: 20, after: $after) { ${PAGE_INFO} nodes { ${REQUEST} ${notes} } }`;
  const listed = z.extend(request, { notes: nodesOf(z.pick(note, { body: true, author: true })) });
  const pageAfter = async (after: string | null) =>
    (await query(project, fields, z.object({ mergeRequests: pageOf(listed) }), after)).mergeRequests;
  const self = await project.self();
  return (await withLaterPages(await pageAfter(null), pageAfter)).map((one) => ({
    ...requestOf(one, self),
    comments: one.notes.nodes.map(({ author: written, body }) => {
      const author = accountOf(written, self);
      return { author, isOwn: author.id === self, body };
    }),
  }));
}

const secondOf = (time: string): number => Math.floor(Date.parse(time) / 1000);

/** A version names no pusher. The note that follows it does, and notes are timed only to the second. */
function pushesOf(
  versions: readonly z.output<typeof version>[],
  notes: readonly z.output<typeof note>[],
  self: number,
): Conversation["pushes"] {
  const inOrder = versions.map(({ head_commit_sha: head, created_at: at }) => ({ before: null, head, at })).sort(byAge);
  const taken = new Set<unknown>();
  return inOrder.map((push, index) => {
    // A change of target makes a version too.
    if (index === 0 || inOrder[index - 1]?.head === push.head) return { ...push, by: null };
    const later = notes.filter(({ createdAt }) => secondOf(createdAt) >= secondOf(push.at));
    const pushed = later.find((one) => !taken.has(one)) ?? later[0];
    taken.add(pushed);
    return { ...push, by: pushed ? accountOf(pushed.author, self) : null };
  });
}

export async function readMergeRequest(project: GitLabProject, number: string): Promise<Conversation> {
  const fields = `mergeRequest(iid: "${Number(number)}") { ${REQUEST} notes(first: 100, after: $after) { ${PAGE_INFO}
    nodes { id url body system createdAt author ${USER} lastEditedBy { id } position { filePath } } } }`;
  const schema = z.object({ mergeRequest: z.extend(request, { notes: pageOf(note) }) });
  const requestAfter = async (after: string | null) => (await query(project, fields, schema, after)).mergeRequest;
  const [self, found] = [await project.self(), await requestAfter(null)];
  const notes = await withLaterPages(found.notes, async (after) => (await requestAfter(after)).notes);
  const versions = await project.api.all(
    `${project.url}/merge_requests/${number}/versions?per_page=100`,
    version,
  );
  const said = (pattern: RegExp) => notes.filter(({ system, body }) => system && pattern.test(body));
  const retargets = said(RETARGETED).map(({ createdAt }) => createdAt);

  const pushes = pushesOf(versions, said(PUSHED), self);

  /** An approval names no commit, so it is for the last head that was pushed before it. */
  const headAt = (at: string): string | null => pushes.findLast((push) => !isBeforeAny(at, [push.at]))?.head ?? null;

  const posts = notes.flatMap((one): Post[] => {
    const says = one.system ? VOTES[one.body] : undefined;
    if (one.system && !says) return [];
    const author = accountOf(one.author, self);
    return [{
      kind: says ? "review" : one.position ? "inline" : "comment",
      id: numberIn(one.id),
      link: one.url,
      author,
      isOwn: author.id === self,
      body: says ? "" : one.body,
      at: one.createdAt,
      edit: one.lastEditedBy ? "edited" : "none",
      isBeforeRetarget: isBeforeAny(one.createdAt, retargets),
      vote: says && { says, head: headAt(one.createdAt), isOfficial: true },
    }];
  });
  return { ...requestOf(found, self), posts: posts.sort(byAge), pushes };
}
