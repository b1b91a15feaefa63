// A stand-in for GitHub. It answers GraphQL by GitHub's own schema, and REST by its OpenAPI description.

import { graphql } from "graphql";
import { graphqlSchema, heldToDescription } from "./github_description.ts";
import { InMemory } from "./in_memory.ts";

const REPO = "/repos/{owner}/{repo}";
const STATES = { approve: "APPROVED", block: "CHANGES_REQUESTED", comment: "COMMENTED" };
const typeName = (name) => name.toLowerCase().replace(/(?:^|_)(.)/g, (_, letter) => letter.toUpperCase());

export class OnGitHub extends InMemory {
  kind = "github";

  #actor = (who) => ({ __typename: who === "bot" ? "Bot" : "User", login: who, databaseId: this.ids[who] });

  #text({ number }, { id, who, body, at, editedAt = null, type }) {
    const anchor = { comment: "issuecomment-", vote: "pullrequestreview-", inline: "discussion_r" }[type];
    const url = `https://github.invalid/${this.repository}/pull/${number}#${anchor}${id}`;
    return {
      id: `N${id}`,
      fullDatabaseId: String(id),
      url,
      body,
      createdAt: at,
      lastEditedAt: editedAt,
      viewerDidAuthor: who === "bot",
      author: this.#actor(who),
    };
  }

  /** A force push moves a review's commit along, as GitHub is reported to do. A comment on a line is a review too. */
  #review(request, event) {
    const isDismissed = request.events.some(({ review }) => review === event.id);
    const moved = request.events.findLast(({ isForced, id }) => isForced && id > event.id);
    return {
      ...this.#text(request, { ...event, type: "vote", ...event.type === "inline" && { body: "" } }),
      state: isDismissed ? "DISMISSED" : STATES[event.says ?? "comment"],
      submittedAt: event.at,
      commit: { oid: moved?.head ?? event.head ?? request.head },
      comments: (page) => this.connection(event.type === "inline" ? [this.#text(request, event)] : [], page),
    };
  }

  #item(request, event) {
    const { id, type, who, at, before, head, isForced, review } = event;
    const base = { id: `N${id}`, createdAt: at, actor: this.#actor(who) };
    if (type === "comment") return { __typename: "IssueComment", ...this.#text(request, event) };
    if (isForced) {
      return {
        __typename: "HeadRefForcePushedEvent",
        ...base,
        beforeCommit: { oid: before },
        afterCommit: { oid: head },
      };
    }
    if (type === "dismiss") {
      return {
        __typename: "ReviewDismissedEvent",
        ...base,
        review: { id: `N${review}` },
        previousReviewState: STATES[this.event(review).says],
      };
    }
    const names = {
      push: "PullRequestCommit",
      retarget: "BaseRefChangedEvent",
      ready: "ReadyForReviewEvent",
      close: "ClosedEvent",
    };
    return { __typename: names[type] ?? "PullRequestReview", ...base };
  }

  #pull(request) {
    const { number, branch, state, isDraft, head, target, who, events, merged } = request;
    const items = events.map((event) => this.#item(request, event));
    const ofTypes = (types) => items.filter(({ __typename }) => types?.map(typeName).includes(__typename) ?? true);
    const reviews = events.filter(({ type }) => type === "vote" || type === "inline");
    return {
      ...{ number, title: `Change ${branch}`, body: "", state: state.toUpperCase(), isDraft, author: this.#actor(who) },
      ...{ headRefOid: head, headRefName: branch, baseRefName: target, baseRefOid: merged?.base ?? head },
      url: `https://github.invalid/${this.repository}/pull/${number}`,
      headRepository: { nameWithOwner: who === "outsider" ? "outsider/shop" : this.repository },
      ...merged && { mergedAt: merged.at, mergeCommit: { oid: merged.last }, mergedBy: this.#actor(merged.who) },
      timelineItems: (page) => this.connection(ofTypes(page.itemTypes), page),
      comments: (page) => this.connection(ofTypes(["ISSUE_COMMENT"]), page),
      reviews: (page) => this.connection(reviews.map((event) => this.#review(request, event)), page),
    };
  }

  #root = {
    repository: () => ({
      pullRequest: ({ number }) => this.#pull(this.request(number)),
      pullRequests: (page) => {
        const all = this.state.requests.filter(({ state }) => page.states.includes(state.toUpperCase()));
        if (page.orderBy) all.sort((a, b) => b.updated.localeCompare(a.updated));
        return this.connection(all.map((request) => this.#pull(request)), page);
      },
      object: ({ oid }) => ({
        __typename: "Commit",
        associatedPullRequests: (page) =>
          this.connection(
            this.state.requests.filter(({ merged }) => merged?.last === oid).map((one) => this.#pull(one)),
            page,
          ),
      }),
    }),
  };

  #removeComment = ({ comment_id }) => {
    if (!this.event(comment_id)) return [404, { message: "Not Found" }];
    this.remove(comment_id);
    return [204];
  };

  routes = {
    "POST /graphql": async (
      { json },
    ) => [
      200,
      await graphql({
        schema: graphqlSchema(),
        source: json.query,
        variableValues: json.variables,
        rootValue: this.#root,
      }),
    ],
    [`GET ${REPO}`]: () => [200, { default_branch: "main" }],
    [`GET ${REPO}/activity`]: ({ owner, url }) => {
      if (owner === "outsider") return [404, { message: "Not Found" }];
      const pushes = this.state.pushes.filter(({ branch }) => `refs/heads/${branch}` === url.searchParams.get("ref"));
      return [
        200,
        pushes.toReversed().map(({ before, head, who, at }) => (
          {
            before: before ?? "0".repeat(40),
            after: head,
            timestamp: at,
            actor: { login: who, id: this.ids[who], type: "User" },
          }
        )),
      ];
    },
    [`GET ${REPO}/collaborators/{username}/permission`]: (
      { username },
    ) => [200, { permission: this.canWrite(username) ? "write" : "read" }],
    [`GET ${REPO}/commits/{ref}/statuses`]: ({ ref, url }) =>
      this.paged(
        this.state.statuses.filter(({ commit }) => commit === ref).toReversed().map(({ commit: _, ...status }) =>
          status
        ),
        url,
      ),
    [`POST ${REPO}/statuses/{sha}`]: ({ sha, json }) => {
      this.state.statuses.push({ commit: sha, ...json });
      return [201, json];
    },
    [`POST ${REPO}/issues/{issue_number}/comments`]: (
      { issue_number, json },
    ) => [201, { id: this.comment("bot", issue_number, json.body) }],
    [`PATCH ${REPO}/issues/comments/{comment_id}`]: ({ comment_id, json }) => {
      if (!this.event(comment_id)) return [404, { message: "Not Found" }];
      this.edit(null, comment_id, json.body);
      return [200, json];
    },
    [`DELETE ${REPO}/issues/comments/{comment_id}`]: this.#removeComment,
    [`DELETE ${REPO}/pulls/comments/{comment_id}`]: this.#removeComment,
    [`POST ${REPO}/pulls/{pull_number}/comments`]: ({ pull_number, json: { path, line, body } }) =>
      line > 100
        ? [422, { message: "Validation Failed" }]
        : [201, { id: this.happen(pull_number, "inline", "bot", { file: path, line, body }) }],
  };

  async answer(request) {
    const call = await this.route(this.routes, "/api/v3", request);
    const [status, json, headers] = call.reply;
    if (json?.errors) throw new Error(JSON.stringify(json.errors));
    const whole = call.name && call.name !== "POST /graphql" ? heldToDescription(call) : json;
    return whole === undefined ? new Response(null, { status }) : Response.json(whole, { status, headers });
  }
}
