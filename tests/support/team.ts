// A team on a forge, with the two CI jobs. The jobs reach the forge through a proxy, which counts and can fail calls.

import assert from "node:assert/strict";
import { join } from "node:path";
import { main } from "../../lib/cli/main.ts";
import { FIXTURES } from "./fixture.ts";
import { newKey, numbered, Project } from "./project.ts";
import { callsIn } from "./reviewer.ts";

export const unsafe = (number = "") => ({ [`run${number}.py`]: "eval(input())\n" });
export const harmless = (name) => ({ [`${name}.txt`]: `${name}\n` });

/** On this thread, which must stay free to serve the proxy. */
export async function runBeside(project, args, env = {}) {
  const [printed, variables] = [{ stdout: "", stderr: "" }, { ...project.variables, COUNTERSIGN_DEBUG: "1", ...env }];
  const code = await main(args, {
    cwd: project.dir,
    env: { get: (name) => variables[name], toObject: () => ({ ...variables }) },
    stdout: (text) => printed.stdout += text,
    stderr: (text) => printed.stderr += text,
    stdin: () => new Blob().stream(),
    terminal: false,
    signal: new AbortController().signal,
  });
  return { code, ...printed };
}

async function forwarded(request, to) {
  const { pathname, search } = new URL(request.url);
  const body = request.body && await request.arrayBuffer();
  const headers = new Headers(request.headers);
  headers.delete("transfer-encoding");
  return fetch(to + pathname + search, { method: request.method, headers, body, redirect: "manual" });
}

export class Team {
  /** The API's calls. */
  calls = [];
  /** Is given each of them, and what makes the forge answer it. */
  intercept = (_request, answer) => answer();
  faults = [];
  script = new Project({ calls: "" });
  key = newKey();
  #branches = 0;

  constructor(host) {
    this.host = host;
    const onError = (error) => new Response(String(this.faults.push(error)), { status: 418 });
    this.proxy = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {}, onError }, (request) => {
      const answer = () => host.answer?.(request) ?? forwarded(request, host.url);
      const { pathname } = new URL(request.url);
      if (!pathname.startsWith("/api/")) return answer();
      this.calls.push(`${request.method} ${pathname}`);
      return this.intercept(request, answer);
    });
    this.url = `http://127.0.0.1:${this.proxy.addr.port}`;
  }

  /** The model reviews everything, and `auth/` needs a person too. */
  config = (more = "") =>
    `version: 2
verdicts:
  gates:
    - { name: standards, reviewers: [ci] }
    - { name: security, paths: [auth], reviewers: ["@colleague", "@owner", "@author", "@outsider", "@bot"] }
reviewer: { name: ci, command: [${JSON.stringify(join(FIXTURES, "reviewers/scripted-on-requests"))}] }
ledger:
  owners: ["@owner#${this.host.ids.owner}"]
  witnesses: [ci]
  branches: ["release/*"]
${more}`;

  async adopt(files = {}) {
    const signers = { ".countersign/allowed_signers": `ci ${this.key.public}\n` };
    this.work = Project.repo({ "app.txt": numbered(40), "countersign.yaml": this.config(), ...signers, ...files });
    await this.host.push(this.work, "owner", this.work.git("rev-parse", "HEAD"), "main");
    await this.host.protect();
    return this;
  }

  get reviews() {
    return callsIn(this.script).length;
  }

  get writes() {
    return this.calls.filter((call) => !/^GET |graphql$/.test(call));
  }

  tip(branch) {
    this.work.git("fetch", "-q", this.host.remoteOf("owner"), branch);
    return this.work.git("rev-parse", "FETCH_HEAD");
  }

  /** A commit for each set of files. */
  commits(from, changes) {
    this.work.git("checkout", "-q", "--detach", from);
    return [changes].flat().map((files) => this.work.commit(`Change ${Object.keys(files)}`, files)).at(-1) ?? from;
  }

  async open(changes, { who = "author", target = "main", from = this.tip(target), isDraft = false } = {}) {
    const [branch, head] = [`topic-${++this.#branches}`, this.commits(from, changes)];
    await this.host.push(this.work, who, head, branch);
    return { number: await this.host.open(who, branch, target, isDraft), branch, head, target, who };
  }

  async push(request, changes, { who = request.who, from = request.head } = {}) {
    request.head = this.commits(from, changes);
    await this.host.push(this.work, who, request.head, request.branch, request.number);
  }

  async pushTo(branch, changes, from = this.tip(branch)) {
    const commit = this.commits(from, changes);
    await this.host.push(this.work, "owner", commit, branch);
    return commit;
  }

  /** Each job starts in an empty repository, as a locked project's does. */
  jobFolder() {
    const folder = Project.repo();
    folder.git("remote", "add", "origin", this.host.remoteForJobs(this.url));
    folder.env = { SCRIPT: this.script.dir, COUNTERSIGN_FORGE_TOKEN: this.host.token };
    return folder;
  }

  flags(name, entries, request) {
    const forge = ["--forge", this.host.kind, "--forge-url", this.url, "--repository", this.host.repository];
    const key = name === "sign" ? ["--key", this.key.file] : [];
    return [
      "ci",
      name,
      "--entries",
      entries,
      ...key,
      ...forge,
      ...request ? ["--request", String(request.number)] : [],
    ];
  }

  async job(name, entries, request) {
    const result = await runBeside(this.jobFolder(), this.flags(name, entries, request));
    assert.deepEqual(this.faults, []);
    return result;
  }

  /** Both jobs, for one request or as a sweep. `codes` are their exit statuses. */
  async ci(request, codes = [0, 0]) {
    const entries = new Project().path("entries.json");
    const results = [await this.job("review", entries, request), await this.job("sign", entries, request)];
    const log = results.map(({ stderr }) => stderr).join("");
    assert.deepEqual(results.map(({ code }) => code), codes, log);
    return log;
  }

  /** The job that signs, after a run that asked no model. */
  async sign(request, code = 0) {
    const result = await this.job("sign", new Project().path("absent.json"), request);
    assert.equal(result.code, code, result.stderr);
  }

  async page({ number, head, target }) {
    const { comments, inline } = await this.host.page(number);
    const summaries = comments.filter((body) => body.startsWith("<!-- countersign: summary"));
    assert.ok(summaries.length <= 1, "one summary");
    const status = await this.host.status(head, target === "main" ? "countersign" : `countersign/${target}`);
    return {
      status,
      summary: summaries[0] ?? "",
      answers: comments.filter((body) => !summaries.includes(body)),
      inline,
    };
  }

  /** Asserts the status, and what the summary says. */
  async shows(request, status, ...patterns) {
    const page = await this.page(request);
    assert.equal(page.status, status, page.summary);
    for (const pattern of patterns) assert.match(page.summary, pattern);
    return page;
  }

  async land(request, button = "squash", isForced = false) {
    assert.ok(await this.host.merge(request.number, button, isForced), "the forge let it land");
  }

  clone(branch = "main") {
    const clone = new Project();
    clone.git("clone", "-q", "--branch", branch, this.host.remoteOf("owner"), ".");
    return clone;
  }

  /** The predicate of every entry in the ledger. */
  entries() {
    const clone = this.clone("countersign/ledger");
    return clone.git("ls-files").split("\n").map((file) =>
      JSON.parse(atob(JSON.parse(clone.read(file)).payload)).predicate
    );
  }
}

export async function withTeam(host, work, files) {
  const team = new Team(host);
  try {
    await work(await team.adopt(files));
  } finally {
    await team.proxy.shutdown();
  }
}
