// A team that has the workflows of 1b1a3bb: a local bare remote that has adopted the ledger, its requests, and its merge buttons.

import assert from "node:assert/strict";
import { join } from "node:path";
import { FIXTURES } from "./fixture.ts";
import { AFTER_ANY_REVIEW } from "./ledger.ts";
import { newKey, numbered, Project } from "./project.ts";
import { callsIn } from "./reviewer.ts";
import { runOnGitHub } from "./workflow.ts";

export const SIGNERS = ".countersign/allowed_signers";
const LEDGER = "countersign/ledger";
export const UNSAFE = { "run.py": "eval(input())\n" };
export const NO_FINDINGS = ["--major", "0", "--moderate", "0", "--minor", "0"];

export const signerLine = (name, key) => `${name} namespaces="countersign-ledger" ${key.public}\n`;

/** `app.txt` with some of its forty lines edited. */
export function appWith(...lines) {
  return { "app.txt": lines.reduce((text, line) => text.replace(`line ${line}\n`, `edited ${line}\n`), numbered(40)) };
}

export function passes({ ok, log }) {
  assert.ok(ok, log);
}

export function fails({ ok, log }, pattern) {
  assert.ok(!ok, log);
  assert.match(log, pattern);
}

export class Forge {
  #requests = 0;

  /** Follows what `init --ledger` prints. `gate` is more YAML for the one gate. */
  constructor({ forge = "github", gate = "" } = {}) {
    this.remote = new Project({}, new Project().path("project.git"));
    Project.repo(appWith()).git("clone", "-q", "--bare", ".", this.remote.dir);
    this.script = new Project({ calls: "" });
    this.keys = { lead: newKey(), second: newKey() };
    const work = this.work = this.remote.clone();
    work.env.GIT_COMMITTER_DATE = AFTER_ANY_REVIEW;
    work.ok("init", "--ledger", "--forge", forge);
    const workflow = { github: ".github/workflows/countersign.yml", gitlab: ".gitlab/countersign.yml" }[forge];
    work.write({ [workflow]: Deno.readTextFileSync(join(FIXTURES, "releases/1b1a3bb/workflows", `${forge}.yml`)) });
    const command = JSON.stringify([join(FIXTURES, "reviewers", "scripted-eval-finder")]);
    work.edit("countersign.yaml", "# command: [my-agent, --print]", `command: ${command}`);
    work.edit("countersign.yaml", /# owners: .*/, "owners: [lead]");
    work.edit("countersign.yaml", "- name: standards\n", `- name: standards\n      ${gate}\n`);
    const people = Object.entries(this.keys).map(([name, key]) => signerLine(name, key));
    work.write({ [SIGNERS]: work.read(SIGNERS) + people.join("") });
    this.ciKey = work.read(".git/countersign/ci_key");
    work.ok("ledger", "push");
    this.adoption = this.push("main", () => work.commit("Adopt the ledger"));
  }

  /** How many times the reviewer has been asked. */
  get reviews() {
    return callsIn(this.script).length;
  }

  get runner() {
    return { remote: this.remote, key: this.ciKey, env: { SCRIPT: this.script.dir } };
  }

  tip(ref) {
    return this.remote.git("rev-parse", ref);
  }

  /** Has `change` make commits on top of `from`, and returns the last. */
  #build(from, change) {
    this.work.git("checkout", "-q", "--detach", from);
    change(this.work);
    return this.work.git("rev-parse", "HEAD");
  }

  /** Pushes straight to a branch, and returns the event. */
  push(branch, change) {
    const before = this.tip(branch);
    const after = this.#build(before, change);
    this.work.git("push", "-q", "origin", `${after}:refs/heads/${branch}`);
    return { ref: `refs/heads/${branch}`, before, after };
  }

  branch(name) {
    this.remote.git("branch", name, "main");
  }

  /** Opens a request with a commit for each set of files. One from a fork has no branch here. */
  open(commits, { target = "main", fork = false } = {}) {
    const number = ++this.#requests;
    const request = { number, target, branch: fork ? null : `topic-${number}`, head: this.tip(target) };
    return this.update(request, (work) => {
      for (const [index, files] of commits.entries()) work.commit(`Step ${index + 1} of request ${number}`, files);
    });
  }

  update(request, change) {
    request.head = this.#build(request.head, change);
    const refs = [`refs/pull/${request.number}/head`, `refs/merge-requests/${request.number}/head`];
    if (request.branch) refs.push(`refs/heads/${request.branch}`);
    this.work.git("push", "-q", "--force", "origin", ...refs.map((ref) => `${request.head}:${ref}`));
    return request;
  }

  /** The workflow's run for a request. */
  review({ number, target, head, state = "open" }) {
    const event = {
      pull_request: { number, state, base: { ref: target, sha: this.tip(target) }, head: { sha: head } },
    };
    return runOnGitHub({ ...this.runner, commit: this.tip("main"), name: "pull_request_target", event });
  }

  /** The workflow's run for a push to main. */
  afterPush(event) {
    return runOnGitHub({ ...this.runner, commit: event.after, name: "push", event });
  }

  #land(work, request, button) {
    const base = work.git("rev-parse", "HEAD");
    if (button === "rebase") work.git("rebase", "-q", "--force-rebase", base, request.head);
    else if (button === "merge") work.git("merge", "-q", "--no-ff", "-m", `Merge #${request.number}`, request.head);
    else {
      work.git("merge", "-q", "--squash", request.head);
      work.commit(`Request (#${request.number})`);
    }
  }

  /** Presses a merge button and deletes the branch. `added` are files slipped into the last commit. */
  merge(request, button = "squash", added = null) {
    const event = this.push(request.target, (work) => {
      this.#land(work, request, button);
      if (added) work.stage(added).git("commit", "-q", "--amend", "--no-edit");
    });
    if (request.branch) this.remote.git("branch", "-D", request.branch);
    return event;
  }

  /** Squashes the requests in a merge queue, which moves main if the check passes. */
  queue(...requests) {
    const base = this.tip("main");
    const head = this.#build(base, (work) => requests.forEach((request) => this.#land(work, request, "squash")));
    this.work.git("push", "-q", "--force", "origin", `${head}:refs/heads/gh-readonly-queue/main/group`);
    const event = { merge_group: { base_sha: base, head_sha: head } };
    const result = runOnGitHub({ ...this.runner, commit: head, name: "merge_group", event });
    if (result.ok) this.remote.git("update-ref", "refs/heads/main", head);
    return result;
  }

  /** Opens a request, sees it pass, and merges it. */
  land(commits, button = "squash", options = {}) {
    const request = this.open(commits, options);
    passes(this.review(request));
    return this.merge(request, button);
  }

  /** A person runs a command that signs, in a clone of their own, and pushes the ledger. */
  sign(name, args, key = this.keys[name]) {
    const clone = this.remote.clone();
    clone.ok(...args, "--reviewer", name, "--key", key.file);
    clone.ok("ledger", "push");
  }

  /** Commits to the ledger's branch with git alone. `change` is given the clone and the entries' files. */
  editLedger(change) {
    const clone = this.remote.clone("--branch", LEDGER);
    change(clone, clone.git("ls-files").split("\n"));
    clone.commit("Edit by hand");
    clone.git("push", "-q", "origin", LEDGER);
  }

  /** What anyone learns from a plain clone. */
  audit(branch = "main") {
    const result = this.remote.clone("--branch", branch).check("--range", "HEAD");
    return { ...result, log: JSON.stringify(result.findings, null, 1) };
  }
}

export const rangeOf = ({ target, head }) => ["--range", `origin/${target}..${head}`];
