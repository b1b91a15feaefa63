// A real Gitea on loopback, and what people do on it.

import assert from "node:assert/strict";
import { programPath, Project } from "../project.ts";
import { until } from "../reviewer.ts";

export const PEOPLE = ["owner", "author", "colleague", "outsider", "bot"];

function freePort() {
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  listener.close();
  return listener.addr.port;
}

export async function eventually(condition) {
  for (let tries = 0; !await condition(); tries++) {
    assert.ok(tries < 400, `never true: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}

/** Its lists have three items a page, so that every one of them is paged. */
export async function startGitea(pageSize = 3) {
  const [home, port] = [new Project(), freePort()];
  const url = `http://127.0.0.1:${port}`;
  home.write({
    "app.ini": `WORK_PATH=${home.dir}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT=true
[server]
HTTP_ADDR=127.0.0.1
HTTP_PORT=${port}
ROOT_URL=${url}/
DISABLE_SSH=true
OFFLINE_MODE=true
[api]
MAX_RESPONSE_ITEMS=${pageSize}
[database]
DB_TYPE=sqlite3
SQLITE_JOURNAL_MODE=WAL
[security]
INSTALL_LOCK=true
PASSWORD_HASH_ALGO=pbkdf2_v1
[cron.update_checker]
ENABLED=false
`,
  });
  home.env = { HOME: home.dir, GIT_CONFIG_GLOBAL: home.path("gitconfig") };
  const gitea = [programPath("gitea"), "-c", home.path("app.ini")];
  home.must(...gitea, "migrate");
  const tokens = {};
  for (const name of PEOPLE) {
    const account = ["--username", name, "--password", "a long password", "--email", `${name}@example.invalid`];
    const said = home.must(
      ...gitea,
      "admin",
      "user",
      "create",
      ...account,
      "--admin=false",
      "--must-change-password=false",
      "--access-token",
    );
    tokens[name] = /[0-9a-f]{40}/.exec(said)[0];
  }
  const server = home.command(gitea[0], [...gitea.slice(1), "web"], { stdout: "null", stderr: "null" }).spawn();
  await eventually(() => fetch(`${url}/api/healthz`).then((reply) => reply.text().then(() => reply.ok), () => false));
  let stopped;
  return {
    url,
    tokens,
    newToken: (name, scopes) =>
      home.must(
        ...gitea,
        "admin",
        "user",
        "generate-access-token",
        "-u",
        name,
        "-t",
        scopes[0],
        "--scopes",
        scopes.join(),
        "--raw",
      ).split("\n").at(-1),
    newAdministrator() {
      const account = ["--username", "root", "--random-password", "--email", "root@example.invalid"];
      return /[0-9a-f]{40}/.exec(
        home.must(
          ...gitea,
          "admin",
          "user",
          "create",
          ...account,
          "--admin",
          "--must-change-password=false",
          "--access-token",
        ),
      )[0];
    },
    stop() {
      if (!stopped) server.kill("SIGKILL");
      return stopped ??= server.status;
    },
    async call(who, method, path, json) {
      const headers = { authorization: `token ${tokens[who]}`, "content-type": "application/json" };
      const reply = await fetch(`${url}/api/v1/${path}`, { method, headers, body: json && JSON.stringify(json) });
      const text = await reply.text();
      return { status: reply.status, json: text === "" ? null : JSON.parse(text) };
    },
  };
}

export class OnGitea {
  kind = "gitea";
  ids = Object.fromEntries(PEOPLE.map((name, index) => [name, index + 1]));
  buttons = ["merge", "squash", "rebase", "rebase-merge", "fast-forward-only"];

  constructor(server, name) {
    Object.assign(this, { server, name, url: server.url, repository: `owner/${name}`, token: server.tokens.bot });
  }

  static async create(server, name = "shop") {
    const host = new OnGitea(server, name);
    await server.call("owner", "POST", "user/repos", { name, private: true });
    const rights = { author: "write", colleague: "write", bot: "write", outsider: "read" };
    for (const [who, permission] of Object.entries(rights)) {
      await host.api("owner", "PUT", `collaborators/${who}`, { permission });
    }
    return host;
  }

  async api(who, method, path, body) {
    const { status, json } = await this.server.call(who, method, `repos/${this.repository}${path && "/"}${path}`, body);
    assert.ok(status < 300, `${method} ${path}: ${status} ${JSON.stringify(json)}`);
    return json;
  }

  async list(path, query = "") {
    const all = [];
    for (let page = 1;; page++) {
      const items = await this.api("owner", "GET", `${path}?${query}page=${page}`);
      if (!items?.length) return all;
      all.push(...items);
    }
  }

  remoteOf = (who, owner = "owner") =>
    `${this.url.replace("//", `//${who}:${this.server.tokens[who]}@`)}/${owner}/${this.name}.git`;

  /** The jobs go through the proxy, with nothing but their token. */
  remoteForJobs = (proxy) => `${proxy}/${this.repository}.git`;

  async protect() {
    await this.api("owner", "PATCH", "", { allow_fast_forward_only_merge: true });
    const only = (who) => ({ enable_push: true, enable_push_whitelist: true, push_whitelist_usernames: [who] });
    await this.api("owner", "POST", "branch_protections", {
      rule_name: "countersign/ledger",
      ...only("bot"),
      enable_merge_whitelist: true,
    });
    await this.api("owner", "POST", "branch_protections", {
      rule_name: "main",
      ...only("owner"),
      enable_status_check: true,
      status_check_contexts: ["countersign"],
    });
  }

  async push(work, who, commit, branch, request) {
    const isFork = who === "outsider";
    if (isFork) await this.server.call(who, "POST", `repos/${this.repository}/forks`, {});
    work.git("push", "-qf", this.remoteOf(who, isFork ? who : "owner"), `${commit}:refs/heads/${branch}`);
    // Gitea tells of a push a moment later.
    const feed = () => this.server.call(who, "GET", `repos/${isFork ? who : "owner"}/${this.name}/activities/feeds`);
    if (request) {
      await eventually(async () =>
        JSON.stringify(await this.api("owner", "GET", `issues/${request}/timeline`)).includes(commit)
      );
    } else if (branch === "main") await eventually(async () => JSON.stringify(await feed()).includes(commit));
  }

  async open(who, branch, target, isDraft) {
    const head = who === "outsider" ? `${who}:${branch}` : branch;
    return (await this.api(who, "POST", "pulls", {
      head,
      base: target,
      title: `${isDraft ? "WIP: " : ""}Change ${branch}`,
    })).number;
  }

  ready = (request) => this.api("author", "PATCH", `pulls/${request}`, { title: "Ready" });
  retarget = (request, base) => this.api("author", "PATCH", `pulls/${request}`, { base });
  close = (request) => this.api("owner", "PATCH", `pulls/${request}`, { state: "closed" });
  comment = async (who, request, body) => (await this.api(who, "POST", `issues/${request}/comments`, { body })).id;
  /** As an owner gives a command. */
  order = (who, request, body) => this.vote(who, request, "comment", body);
  replyInline = (who, request, file, body) =>
    this.api(who, "POST", `pulls/${request}/reviews`, {
      event: "COMMENT",
      comments: [{ path: file, new_position: 1, body }],
    });

  async edit(_request, id, body) {
    const second = Math.floor(Date.now() / 1000);
    await until(() => Date.now() / 1000 >= second + 1);
    await this.api("colleague", "PATCH", `issues/comments/${id}`, { body });
  }

  async vote(who, request, says, body = "") {
    const event = { approve: "APPROVED", block: "REQUEST_CHANGES", comment: "COMMENT" }[says];
    return (await this.api(who, "POST", `pulls/${request}/reviews`, { event, body })).id;
  }

  dismiss = (who, request, id) => this.api(who, "POST", `pulls/${request}/reviews/${id}/dismissals`, { message: "No" });

  /** Gives whether the forge let it land. */
  async merge(request, button, isForced) {
    let reply;
    await eventually(async () => {
      const path = `repos/${this.repository}/pulls/${request}/merge`;
      reply = await this.server.call(isForced ? "owner" : "colleague", "POST", path, {
        Do: button,
        force_merge: isForced,
      });
      return !/try again later/i.test(reply.json?.message ?? "");
    });
    assert.ok(reply.status === 200 || /status checks/.test(reply.json.message), JSON.stringify(reply));
    return reply.status === 200;
  }

  async status(commit, context) {
    const all = (await this.list(`commits/${commit}/statuses`)).filter((one) => one.context === context);
    return all.sort((a, b) => a.id - b.id).at(-1)?.status ?? null;
  }

  /** Its own record: each merged request, its target, its author and who merged it. */
  async merged() {
    const record = [];
    for (const { number } of (await this.list("pulls", "state=closed&")).filter(({ merged }) => merged)) {
      // The list does not say who merged.
      const { base, user, merged_by } = await this.api("owner", "GET", `pulls/${number}`);
      record.push([String(number), base.ref, ...[user, merged_by].map(({ login, id }) => `@${login}#${id}`)]);
    }
    return record;
  }

  /** What CI's account has written. */
  async page(request) {
    const isOurs = ({ user }) => user.login === "bot";
    const inline = [];
    for (const { id } of (await this.list(`pulls/${request}/reviews`)).filter(isOurs)) {
      inline.push(...await this.api("owner", "GET", `pulls/${request}/reviews/${id}/comments`));
    }
    const comments = (await this.api("owner", "GET", `issues/${request}/comments`)).filter(isOurs);
    return {
      comments: comments.map(({ body }) => body),
      inline: inline.map(({ path, position, body }) => ({ file: path, line: position, body })),
    };
  }
}
