// A temporary project with real git, and the program to run in it. The user's and the system's config are shut out.

import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { main } from "../../lib/cli/main.ts";
import { GIT_ENV } from "../../scripts/bench/site.ts";
import { ROOT } from "../../scripts/programs.ts";

export { ROOT };
export const BINARY = join(ROOT, "dist/countersign");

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

const ENV = {
  ...GIT_ENV,
  GIT_EDITOR: "true",
  XDG_CACHE_HOME: join(SCRATCH, "cache"),
  PATH: `${dirname(BINARY)}:${dirname(Deno.execPath())}:${ROOT}build/tools:${Deno.env.get("PATH")}`,
};

export const programPath = (name) =>
  ENV.PATH.split(":").map((dir) => new Project({}, dir)).find((dir) => dir.has(name))?.path(name);

/** A test that drives outside programs. Without one it says so and skips, except in CI, where it fails. */
export function testWith(programs, name, fn) {
  const lacking = Deno.env.get("CI") ? [] : programs.filter((program) => !programPath(program));
  Deno.test({ name: lacking.length ? `${name} (skipped: no ${lacking})` : name, ignore: lacking.length > 0, fn });
}

const decode = (bytes) => new TextDecoder().decode(bytes);
const resultOf = ({ code, stdout, stderr }) => ({ code, stdout: decode(stdout), stderr: decode(stderr) });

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

  command(program, args, options = {}) {
    return new Deno.Command(program, { args, cwd: this.dir, env: { ...ENV, ...this.env }, ...options });
  }

  exec(program, ...args) {
    return resultOf(this.command(program, args).outputSync());
  }

  must(program, ...args) {
    const { code, stdout, stderr } = this.exec(program, ...args);
    assert.equal(code, 0, `${program} ${args.join(" ")}\n${stdout}${stderr}`);
    return stdout.trimEnd();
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

  /** The binary. */
  run(...args) {
    return this.exec(BINARY, ...args);
  }

  ok(...args) {
    return this.must(BINARY, ...args);
  }

  /** Asserts exit 2 with one sentence that matches. */
  refuses(pattern, ...args) {
    const { code, stderr } = this.run(...args);
    assert.equal(code, 2, stderr);
    assert.match(stderr, pattern);
    assert.doesNotMatch(stderr, /internal error|\n\s+at /);
  }

  start(...args) {
    const child = this.command(BINARY, args, { stdin: "null", stdout: "piped", stderr: "piped" }).spawn();
    return { child, done: child.output().then(resultOf) };
  }

  /** The source, in this process. */
  async runSource(...args) {
    const result = { stdout: "", stderr: "" };
    const code = await main(args, {
      cwd: this.dir,
      stdout: (text) => result.stdout += text,
      stderr: (text) => result.stderr += text,
      stdin: () => new Blob().stream(),
      env: {
        get: (name) => ({ ...Deno.env.toObject(), ...this.env })[name],
        toObject: () => ({ ...Deno.env.toObject(), ...this.env }),
      },
      terminal: false,
    });
    return { code, ...result };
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
    this.command(BINARY, args, { env: { ...ENV, GIT_TRACE: trace } }).outputSync();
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
