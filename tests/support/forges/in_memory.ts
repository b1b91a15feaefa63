// A forge in memory, over a real bare repository. The stand-ins for GitHub and GitLab each put their API before it.

import { Project } from "../project.ts";
import { PEOPLE } from "./gitea.ts";

export class InMemory {
  repository = "owner/shop";
  token = "token-of-the-bot";
  ids = Object.fromEntries(PEOPLE.map((name, index) => [name, index + 1]));
  buttons = ["merge", "squash", "rebase"];
  /** Plain data, so that a test can put it back. */
  state = { requests: [], statuses: [], pushes: [], serial: 100, clock: 0 };

  constructor() {
    this.remote = new Project();
    this.remote.git("init", "-q", "--bare", "-b", "main");
    this.remote.git("config", "uploadpack.allowAnySHA1InWant", "true");
  }

  /** No two things happen at once. */
  now() {
    this.state.clock = Math.max(this.state.clock + 1, Date.now());
    return new Date(this.state.clock).toISOString();
  }

  canWrite = (who) => who !== "outsider";
  remoteOf = () => `file://${this.remote.dir}`;
  remoteForJobs = () => this.remoteOf();
  tip = (ref) => this.remote.exec("git", "rev-parse", "-q", "--verify", ref).stdout.trim() || null;
  request = (number) => this.state.requests[number - 1];
  protect() {}

  happen(number, type, who, more) {
    const event = { id: ++this.state.serial, type, who, at: this.now(), ...more };
    this.request(number).events.push(event);
    this.request(number).updated = event.at;
    return event.id;
  }

  #publish({ number, head }) {
    for (const kind of ["pull", "merge-requests"]) this.remote.git("update-ref", `refs/${kind}/${number}/head`, head);
  }

  /** A fork's branches lie where no clone fetches them. */
  push(work, who, head, branch, number) {
    const ref = `refs/${who === "outsider" ? "forks" : "heads"}/${branch}`;
    const before = this.tip(ref);
    work.git("push", "-qf", this.remoteOf(), `${head}:${ref}`);
    this.state.pushes.push({ branch, before, head, who, at: this.now() });
    if (!number) return;
    const isForced = this.remote.exec("git", "merge-base", "--is-ancestor", before, head).code !== 0;
    this.happen(number, "push", who, { before, head, isForced });
    this.#publish(Object.assign(this.request(number), { head }));
  }

  open(who, branch, target, isDraft) {
    const head = this.tip(`refs/${who === "outsider" ? "forks" : "heads"}/${branch}`);
    const request = {
      number: this.state.requests.length + 1,
      who,
      branch,
      target,
      isDraft,
      head,
      state: "open",
      events: [],
    };
    this.state.requests.push({ ...request, first: { head, at: this.now() }, updated: this.now() });
    this.#publish(request);
    return request.number;
  }

  ready(number) {
    this.request(number).isDraft = false;
    this.happen(number, "ready", "author");
  }

  retarget(number, target) {
    this.request(number).target = target;
    this.happen(number, "retarget", "author");
  }

  close(number) {
    this.request(number).state = "closed";
    this.happen(number, "close", "owner");
  }

  comment = (who, number, body) => this.happen(number, "comment", who, { body });
  order = this.comment;
  replyInline = (who, number, file, body) => this.happen(number, "inline", who, { file, line: 1, body });
  vote = (who, number, says, body = "") =>
    this.happen(number, "vote", who, { says, body, head: this.request(number).head });
  dismiss = (who, number, review) => this.happen(number, "dismiss", who, { review });
  event = (id) => this.state.requests.flatMap(({ events }) => events).find((event) => event.id === Number(id));

  edit(_number, id, body) {
    Object.assign(this.event(id), { body, editedAt: this.now() });
  }

  remove(id) {
    for (const request of this.state.requests) {
      request.events = request.events.filter((event) => event.id !== Number(id));
    }
  }

  merge(number, button, isForced) {
    const request = this.request(number);
    if (request.target === "main" && !isForced && this.status(request.head, "countersign") !== "success") return false;
    const work = this.remote.clone("--branch", request.target);
    work.git("fetch", "-q", "origin", request.head);
    const [tip, base] = [work.git("rev-parse", "HEAD"), work.git("merge-base", "HEAD", request.head)];
    if (button === "rebase") work.git("rebase", "-q", "--force-rebase", tip, request.head);
    else if (button === "merge") work.git("merge", "-q", "--no-ff", "-m", `Merge request ${number}`, request.head);
    else work.must("sh", "-c", `git merge -q --squash ${request.head} && git commit -qm 'Request ${number}'`);
    const [last, who] = [work.git("rev-parse", "HEAD"), isForced ? "owner" : "colleague"];
    this.push(work, who, last, request.target);
    Object.assign(request, { state: "merged", merged: { last, base, who, at: this.now() } });
    this.happen(number, "close", who);
    return true;
  }

  status(commit, context) {
    return this.state.statuses.findLast((one) => one.commit === commit && one.context === context)?.state ?? null;
  }

  merged() {
    const named = (who) => `@${who}#${this.ids[who]}`;
    return this.state.requests.filter(({ merged }) => merged).map((
      { number, target, who, merged },
    ) => [String(number), target, named(who), named(merged.who)]);
  }

  page(number) {
    const ours = (type) => this.request(number).events.filter((event) => event.type === type && event.who === "bot");
    return {
      comments: ours("comment").map(({ body }) => body),
      inline: ours("inline").map(({ file, line, body }) => ({ file, line, body })),
    };
  }

  /** The most that a page of a list holds, whatever the caller asks for. */
  pageSize = 3;

  /** A GraphQL list. */
  connection(all, { first, last, after } = {}) {
    const start = last ? Math.max(all.length - last, 0) : Number(after ?? 0);
    const end = last ? all.length : start + Math.min(first ?? Infinity, this.pageSize);
    return {
      totalCount: all.length,
      nodes: all.slice(start, end),
      pageInfo: { hasNextPage: end < all.length, endCursor: String(end) },
    };
  }

  /** A REST list, and the header that names its next page. */
  paged(all, url) {
    const page = Number(url.searchParams.get("page") ?? 1);
    const link = page * this.pageSize < all.length
      ? { link: `<${url.origin}${url.pathname}?page=${page + 1}>; rel="next"` }
      : {};
    return [200, all.slice((page - 1) * this.pageSize, page * this.pageSize), link];
  }

  /** `routes` has a function for each `METHOD /path/{name}`, which gives the status, the JSON and perhaps headers. */
  async route(routes, prefix, request) {
    const url = new URL(request.url);
    if (request.headers.get("authorization") !== `Bearer ${this.token}`) {
      return { reply: [401, { message: "Bad credentials" }] };
    }
    const body = request.body && await request.text();
    const json = body ? JSON.parse(body) : undefined;
    for (const [name, answer] of Object.entries(routes)) {
      const [method, path] = name.split(" ");
      const found = new RegExp(
        `^${path === "/graphql" ? "/api" : prefix}${path.replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`,
      ).exec(url.pathname);
      if (found && method === request.method) {
        return { name, url, json, reply: await answer({ ...found.groups, url, json }) };
      }
    }
    throw new Error(`the stand-in has no ${request.method} ${url.pathname}`);
  }
}
