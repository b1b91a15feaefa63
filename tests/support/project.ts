// A temporary project with real git, and the program to run in it. The user's and the system's config are shut out.

import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { once } from "../../lib/runtime/memoized.ts";
import { GIT_ENV } from "../../scripts/bench/site.ts";
import { ROOT } from "../../scripts/programs.ts";
import { forwardingScript, runInProcess } from "./in_process.ts";

export { ROOT };
export const BINARY = join(ROOT, "dist/countersign");
const BUNDLE = join(ROOT, "build/on-pinned-runtime/countersign");

for (const name of Object.keys(Deno.env.toObject())) {
  if (
    /^(GIT_|GITHUB_|GITLAB_|CI_|SSH_AUTH_SOCK)/.test(name) &&
    !/^GIT_(CONFIG_(GLOBAL|NOSYSTEM)|AUTHOR_|COMMITTER_)/.test(name)
  ) Deno.env.delete(name);
}
Deno.env.set("GIT_CONFIG_GLOBAL", "/dev/null");
Deno.env.set("GIT_CONFIG_NOSYSTEM", "1");

const SCRATCH = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "countersign-test-" }));
Deno.chmodSync(SCRATCH, 0o755);
addEventListener("unload", () => Deno.removeSync(SCRATCH, { recursive: true }));

export function scratch() {
  const dir = Deno.makeTempDirSync({ dir: SCRATCH });
  Deno.chmodSync(dir, 0o755);
  return dir;
}

// Upkeep would be one more process after each commit, fetch and push.
Deno.writeTextFileSync(
  join(SCRATCH, "gitconfig"),
  "[maintenance]\nauto=false\n[receive]\nautogc=false\n[core]\nfsync=none\n",
);

const ENV = {
  ...Deno.env.toObject(),
  ...GIT_ENV,
  GIT_CONFIG_GLOBAL: join(SCRATCH, "gitconfig"),
  GIT_EDITOR: "true",
  XDG_CACHE_HOME: join(SCRATCH, "cache"),
  PATH: `${dirname(Deno.execPath())}:${ROOT}build/tools:${Deno.env.get("PATH")}`,
};

/** The builds that a test can ask for, as it asks for any other program. */
const BUILDS = { binary: BINARY, bundle: BUNDLE };
/** The one that the running test asked for. With none, countersign runs in this process. */
let build = null;

const forwarder = once(() => {
  const folder = new Project({ countersign: forwardingScript() });
  Deno.chmodSync(folder.path("countersign"), 0o755);
  return folder.path("countersign");
});

export const programPath = (name) =>
  BUILDS[name] ?? ENV.PATH.split(":").map((dir) => new Project({}, dir)).find((dir) => dir.has(name))?.path(name);

/**
 * A test that drives outside programs or a build, and so is no part of `quick`. Without a program it says so and skips,
 * except in CI, where it fails.
 */
export function testWith(programs, name, fn) {
  if (Deno.env.get("QUICK")) return;
  if (Deno.env.get("NO_BUILDS") && programs.some((program) => program in BUILDS)) return;
  const lacking = Deno.env.get("CI") ? [] : programs.filter((program) => !programPath(program));
  Deno.test({
    name: lacking.length ? `${name} (skipped: no ${lacking})` : name,
    ignore: lacking.length > 0,
    async fn(context) {
      build = BUILDS[programs.find((program) => program in BUILDS)] ?? null;
      try {
        await fn(context);
      } finally {
        build = null;
      }
    },
  });
}

/** A sweep over many cases, or a test that has to wait. */
export const testSlow = (name, fn) => testWith([], name, fn);

export const testBinary = (name, fn) => testWith(["binary"], name, fn);

/** On the binary, and on the runtime that releases are compiled with. */
export function testBuilds(name, fn) {
  for (const build of Object.keys(BUILDS)) testWith([build], `${name}, by the ${build}`, fn);
}

const decode = (bytes) => new TextDecoder().decode(bytes);
const resultOf = ({ code, stdout, stderr }) => ({ code, stdout: decode(stdout), stderr: decode(stderr) });

function outputOf({ code, stdout, stderr }, words) {
  assert.equal(code, 0, `${words.join(" ")}\n${stdout}${stderr}`);
  return stdout.trimEnd();
}

export class Project {
  constructor(files = {}, dir = scratch()) {
    this.dir = dir;
    this.env = {};
    this.write(files);
  }

  /** A repository on `main`, with these files in its first commit if there are any. */
  static repo(files, ...initFlags) {
    const project = new Project();
    project.git("init", "-q", "-b", "main", ...initFlags);
    if (files) project.commit("Start", files);
    return project;
  }

  path(name) {
    return join(this.dir, name);
  }

  /** Null removes a file. */
  write(files) {
    for (const [name, content] of Object.entries(files)) {
      if (content === null) Deno.removeSync(this.path(name), { recursive: true });
      else {
        Deno.mkdirSync(dirname(this.path(name)), { recursive: true });
        Deno.writeFileSync(this.path(name), typeof content === "string" ? new TextEncoder().encode(content) : content);
      }
    }
    return this;
  }

  read(name) {
    return Deno.readTextFileSync(this.path(name));
  }

  has(name) {
    try {
      return Boolean(Deno.lstatSync(this.path(name)));
    } catch {
      return false;
    }
  }

  edit(name, from, to) {
    const text = this.read(name);
    const edited = text.replace(from, () => to);
    assert.notEqual(edited, text, `${name} has no ${from}`);
    return this.write({ [name]: edited });
  }

  /** What a program that starts here inherits. */
  get variables() {
    return { ...ENV, PATH: `${dirname(build ?? forwarder())}:${ENV.PATH}`, ...this.env };
  }

  command(program, args, options = {}) {
    return new Deno.Command(program, { args, cwd: this.dir, env: this.variables, ...options });
  }

  exec(program, ...args) {
    return resultOf(this.command(program, args).outputSync());
  }

  must(program, ...args) {
    return outputOf(this.exec(program, ...args), [program, ...args]);
  }

  git(...args) {
    return this.must("git", ...args);
  }

  sh(script) {
    return this.exec("sh", "-c", script);
  }

  stage(files = {}) {
    this.write(files).git("add", "-A");
    return this;
  }

  commit(message, files) {
    this.stage(files).git("commit", "-q", "--allow-empty", "--cleanup=verbatim", "-m", message);
    return this.git("rev-parse", "HEAD");
  }

  clone(...flags) {
    const clone = new Project();
    clone.git("clone", "-q", ...flags, `file://${this.dir}`, ".");
    return clone;
  }

  /** countersign. */
  run(...args) {
    return build ? this.exec(build, ...args) : this.runSource(...args);
  }

  /** In this process, whichever build the test asked for. */
  runSource(...args) {
    return runInProcess(args, this.dir, this.variables);
  }

  ok(...args) {
    return outputOf(this.run(...args), ["countersign", ...args]);
  }

  /** Asserts exit 2 with one sentence that matches. */
  refuses(pattern, ...args) {
    const { code, stderr } = this.run(...args);
    assert.equal(code, 2, stderr);
    assert.match(stderr, pattern);
    assert.doesNotMatch(stderr, /internal error|\n\s+at /);
  }

  /** Only in a test of a build. */
  start(...args) {
    const child = this.command(build, args, { stdin: "null", stdout: "piped", stderr: "piped" }).spawn();
    return { child, done: child.output().then(resultOf) };
  }

  /** `check`'s JSON. Its exit status must agree with it. */
  check(...args) {
    const { code, stdout, stderr } = this.run("check", "--format", "json", ...args);
    assert.ok(code < 2, stderr);
    const result = JSON.parse(stdout);
    assert.equal(code, result.ok ? 0 : 1);
    return result;
  }

  codes(...args) {
    return this.check(...args).findings.map(({ code }) => code);
  }

  /** How many git processes a command starts. */
  gitProcesses(...args) {
    const trace = join(scratch(), "trace");
    Object.assign(new Project({}, this.dir), { env: { GIT_TRACE: trace } }).run(...args);
    return Deno.readTextFileSync(trace).match(/trace: built-in: git .*/g);
  }
}

export const ACCEPT = JSON.stringify({ reviewer: "fixture-reviewer", report: "Fixture text.", requested_edits: [] });

/** Takes an anchor through start, any reads, and record. */
export function accept(project, anchor, ...reads) {
  const answer = new Project({ "answer.json": ACCEPT }).path("answer.json");
  project.ok("review", "start", anchor);
  for (const read of reads) project.ok("review", "read", anchor, ...read);
  project.ok("review", "record", anchor, answer);
  return project;
}

export const attest = (project, gate = "standards", ...flags) =>
  project.ok("attest", gate, "--reviewer", "bot", "--major", "0", "--moderate", "1", "--minor", "2", ...flags);

export const commitAttested = (project, subject, files, ...flags) =>
  project.commit(`${subject}\n\n${attest(project.stage(files), "standards", ...flags)}\n`);

/** A new key outside the project, and its public half as allowed_signers has it. */
export function newKey(type = "ed25519") {
  const home = new Project();
  home.must("ssh-keygen", "-q", "-t", type, "-N", "", "-C", "", "-f", "key");
  return { file: home.path("key"), public: home.read("key.pub").trim() };
}

export const numbered = (count, prefix = "line") =>
  Array.from({ length: count }, (_, index) => `${prefix} ${index + 1}\n`).join("");
