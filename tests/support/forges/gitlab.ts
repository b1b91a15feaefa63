// A stand-in for GitLab, written from its documentation. Each head has a pipeline with a test and the waiting job.

import { buildSchema, graphql } from "graphql";
import { InMemory } from "./in_memory.ts";

const SCHEMA = buildSchema(`
  type Query { project(fullPath: ID!): Project }
  enum State { opened }
  enum NotesFilterType { ONLY_COMMENTS }
  type PageInfo { hasNextPage: Boolean!, endCursor: String }
  type User { id: ID!, username: String!, bot: Boolean! }
  type Pipeline { id: ID! }
  type Position { filePath: String! }
  type Note { id: ID!, url: String, body: String!, system: Boolean!, createdAt: String!, author: User, lastEditedBy: User, position: Position }
  type Notes { nodes: [Note], pageInfo: PageInfo! }
  type MergeRequest {
    iid: String!, title: String!, description: String, state: String!, draft: Boolean!, diffHeadSha: String, targetBranch: String!
    author: User, headPipeline: Pipeline, notes(first: Int, last: Int, after: String, filter: NotesFilterType): Notes!
  }
  type MergeRequests { nodes: [MergeRequest], pageInfo: PageInfo! }
  type Project { mergeRequest(iid: String!): MergeRequest, mergeRequests(state: State, first: Int, after: String): MergeRequests }
`);

const PROJECT = "/projects/owner%2Fshop";
const VOTES = { approve: "approved this merge request", block: "requested changes" };
const SAID = {
  push: "added 1 commit",
  retarget: "changed target branch from `a` to `b`",
  dismiss: "unapproved this merge request",
};

export class OnGitLab extends InMemory {
  kind = "gitlab";
  /** What a request's pipeline holds besides the waiting job. Null where none ran. */
  jobs = ["test"];

  #user = (who) => ({ id: `gid://gitlab/User/${this.ids[who]}`, username: who, bot: who === "bot" });
  #restUser = (who) => ({ id: this.ids[who], username: who });
  #pipelineOf = ({ head }) => this.jobs && { id: parseInt(head.slice(0, 7), 16), sha: head, project_id: 1 };
  isHeld = (commit) => !this.state.played?.includes(parseInt(commit.slice(0, 7), 16));

  /** Only the reviewer can take an approval back. */
  dismiss = (who, number, review) => who === this.event(review).who && this.happen(number, "dismiss", who, { review });

  #note({ number }, { id, type, who, at, body, says, file, editedAt }) {
    const system = type !== "comment" && type !== "inline";
    return {
      id: `gid://gitlab/Note/${id}`,
      url: `https://gitlab.invalid/${this.repository}/-/merge_requests/${number}#note_${id}`,
      ...{ system, body: system ? VOTES[says] ?? SAID[type] ?? type : body, createdAt: at, author: this.#user(who) },
      lastEditedBy: editedAt && this.#user("owner"),
      position: file && { filePath: file },
    };
  }

  #graphqlRequest(request) {
    const { number, branch, state, isDraft, head, target, who, events } = request;
    const notes = events.map((event) => this.#note(request, event));
    return {
      ...{ iid: String(number), title: `Change ${branch}`, state: state === "open" ? "opened" : state, draft: isDraft },
      ...{ diffHeadSha: head, targetBranch: target, author: this.#user(who), headPipeline: this.#pipelineOf(request) },
      notes: (page) => this.connection(notes.filter(({ system }) => !page.filter || !system), page),
    };
  }

  #restRequest(request) {
    const { number, who, head, target, merged } = request;
    return {
      ...{ iid: number, project_id: 1, author: this.#restUser(who), sha: head, target_branch: target },
      ...{ merge_commit_sha: merged?.last, merged_at: merged?.at, merge_user: merged && this.#restUser(merged.who) },
      title: `Change ${request.branch}`,
      web_url: `https://gitlab.invalid/${this.repository}/-/merge_requests/${number}`,
      diff_refs: { base_sha: merged?.base ?? head, start_sha: head, head_sha: head },
      head_pipeline: this.#pipelineOf(request),
    };
  }

  #root = {
    project: () => ({
      mergeRequest: ({ iid }) => this.#graphqlRequest(this.request(iid)),
      mergeRequests: (page) =>
        this.connection(
          this.state.requests.filter(({ state }) => state === "open").map((one) => this.#graphqlRequest(one)),
          page,
        ),
    }),
  };

  #merged = (wanted) =>
    this.state.requests.filter(({ merged }) => merged && wanted(merged)).map((one) => this.#restRequest(one));

  routes = {
    "POST /graphql": async (
      { json },
    ) => [
      200,
      await graphql({ schema: SCHEMA, source: json.query, variableValues: json.variables, rootValue: this.#root }),
    ],
    "GET /users/{id}": () => [200, this.#restUser("owner")],
    "GET /user": () => [200, this.#restUser("bot")],
    [`GET ${PROJECT}`]: () => [200, { default_branch: "main" }],
    [`GET ${PROJECT}/members/all/{id}`]: (
      { id },
    ) => [200, { access_level: Number(id) === this.ids.outsider ? 20 : 30 }],
    [`GET ${PROJECT}/events`]: () => [
      200,
      this.state.pushes.toReversed().map(({ branch, before, head, who, at }) => (
        {
          created_at: at,
          author: this.#restUser(who),
          push_data: { ref: branch, commit_from: before, commit_to: head },
        }
      )),
    ],
    [`GET ${PROJECT}/merge_requests`]: () => [200, this.#merged(() => true).reverse()],
    [`GET ${PROJECT}/merge_requests/{iid}`]: ({ iid }) => [200, this.#restRequest(this.request(iid))],
    [`GET ${PROJECT}/merge_requests/{iid}/versions`]: ({ iid, url }) => {
      const { first, events } = this.request(iid);
      const versions = [first, ...events.filter(({ type }) => type === "push")];
      return this.paged(versions.map(({ head, at }) => ({ head_commit_sha: head, created_at: at })).reverse(), url);
    },
    [`GET ${PROJECT}/repository/commits/{sha}/merge_requests`]: ({ sha, url }) =>
      this.paged(this.#merged(({ last }) => last === sha), url),
    [`GET ${PROJECT}/pipelines/{id}/jobs`]: ({ id, url }) => {
      const waiting = {
        id: Number(id),
        name: "countersign-wait",
        status: this.state.played?.includes(Number(id)) ? "success" : "manual",
      };
      return this.paged(this.jobs.flatMap((name) => [{ id: 1, name, status: "success" }, waiting]), url);
    },
    [`POST ${PROJECT}/jobs/{id}/play`]: ({ id }) => [200, this.state.played = [...this.state.played ?? [], Number(id)]],
    [`GET ${PROJECT}/repository/commits/{sha}/statuses`]: ({ sha, url }) => {
      const state = this.status(sha, url.searchParams.get("name"));
      return [
        200,
        state ? [{ id: 1, name: url.searchParams.get("name"), status: state.replace("failure", "failed") }] : [],
      ];
    },
    [`POST ${PROJECT}/statuses/{sha}`]: ({ sha, json: { name, state, pipeline_id } }) => {
      if (!pipeline_id) throw new Error("that status would make a pipeline of its own");
      if (state === "pending" && this.status(sha, name) === state) {
        return [400, { message: "Cannot transition status" }];
      }
      return [201, this.state.statuses.push({ commit: sha, context: name, state: state.replace("failed", "failure") })];
    },
    [`POST ${PROJECT}/merge_requests/{iid}/notes`]: (
      { iid, json },
    ) => [201, { id: this.comment("bot", iid, json.body) }],
    [`PUT ${PROJECT}/merge_requests/{iid}/notes/{id}`]: (
      { iid, id, json },
    ) => [200, this.edit(iid, id, json.body) ?? {}],
    [`DELETE ${PROJECT}/merge_requests/{iid}/notes/{id}`]: ({ id }) => [200, this.remove(id) ?? {}],
    [`POST ${PROJECT}/merge_requests/{iid}/discussions`]: ({ iid, json: { body, position: { new_path, new_line } } }) =>
      new_line > 100
        ? [400, { message: "line_code must be valid" }]
        : [201, this.happen(iid, "inline", "bot", { file: new_path, line: new_line, body })],
  };

  async answer(request) {
    const { reply: [status, json, headers] } = await this.route(this.routes, "/api/v4", request);
    if (json?.errors) throw new Error(JSON.stringify(json.errors));
    return Response.json(json, { status, headers });
  }
}
