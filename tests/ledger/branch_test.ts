import assert from "node:assert/strict";
import { findRepository } from "../../lib/git/repository.ts";
import { LEDGER_BRANCH } from "../../lib/ledger/branch/refs.ts";
import { addToLedger, fetchLedger, pushLedger } from "../../lib/ledger/branch/sync.ts";
import { KEYS, pass, withLedger } from "../support/ledger.ts";
import { programPath, Project, ROOT, testBinary, testSlow, testWith } from "../support/project.ts";

function newRemote() {
  return Project.repo({ "a.txt": "a\n" }).clone("--bare");
}

async function inRepository(project, work) {
  const repository = await findRepository({ cwd: project.dir, env: Deno.env });
  try {
    return await work(repository);
  } finally {
    await repository.close();
  }
}

function add(project, name, text = `${name}\n`) {
  const files = new Map([[`verdicts/00/${name}.json`, text]]);
  return inRepository(project, (repository) => addToLedger(repository, files, `Add ${name}`));
}

const push = (project, remote = "origin") => inRepository(project, (repository) => pushLedger(repository, remote));
const fetch = (project, remote = "origin") => inRepository(project, (repository) => fetchLedger(repository, remote));

async function publish(project, name) {
  await add(project, name);
  assert.equal(await push(project), "pushed");
}

function namesIn(project) {
  const paths = project.git("ls-tree", "-r", "-z", "--name-only", LEDGER_BRANCH).split("\0").filter(Boolean);
  return paths.map((path) => path.slice("verdicts/00/".length, -".json".length));
}

function writeProgram(project, path, script) {
  project.write({ [path]: `#!/bin/sh\n${script}\n` });
  Deno.chmodSync(project.path(path), 0o755);
}

const TWENTY = Array.from({ length: 20 }, (_, index) => `job${index}`).sort();

testBinary("adding and pushing leave HEAD, the index and the work tree alone, and run no hook", async () => {
  const remote = newRemote();
  const clone = remote.clone().stage({ "staged.txt": "s\n" }).write({ "a.txt": "edited\n" });
  clone.git("config", "user.useConfigOnly", "true");
  for (const hook of ["pre-push", "reference-transaction"]) writeProgram(clone, `.git/hooks/${hook}`, "exit 1");
  const state = () => clone.git("status", "--porcelain=v2", "--branch");
  const before = state();
  assert.equal(await fetch(clone), "absent");
  assert.equal(await push(clone), "nothing");
  await publish(clone, "one");
  assert.equal(await push(clone), "nothing");
  assert.equal(state(), before);
  assert.deepEqual(namesIn(remote), ["one"]);
  remote.git("fsck", "--strict");
});

Deno.test("a new clone continues origin's ledger, and refuses while the branch is checked out", async () => {
  const remote = newRemote();
  await publish(remote.clone(), "one");
  const clone = remote.clone();
  await add(clone, "two");
  assert.deepEqual(namesIn(clone), ["one", "two"]);
  clone.git("worktree", "add", "-q", new Project().dir, LEDGER_BRANCH);
  await assert.rejects(add(clone, "three"), /is checked out in /);
});

Deno.test("two ledgers that were started apart are joined, by a remote's name or its URL", async () => {
  const remote = newRemote();
  const [first, second] = [remote.clone(), remote.clone()];
  await add(second, 'a "naïve"\nname');
  await publish(first, "one");
  assert.equal(await push(second, `file://${remote.dir}`), "pushed");
  assert.equal(remote.git("rev-list", "--count", "--max-parents=0", LEDGER_BRANCH), "2");
  assert.equal(await fetch(first, remote.dir), "fetched");
  assert.deepEqual(namesIn(first), ['a "naïve"\nname', "one"]);
});

testSlow("twenty jobs that push at once lose nothing, and force nothing", async () => {
  const remote = newRemote();
  remote.git("config", "receive.denyNonFastForwards", "true");
  const clones = TWENTY.map(() => remote.clone());
  await Promise.all(clones.map((clone, index) => publish(clone, TWENTY[index])));
  assert.deepEqual(namesIn(remote), TWENTY);
});

Deno.test("twenty writers in one clone take turns", async () => {
  const clone = newRemote().clone();
  await Promise.all(TWENTY.map((name) => add(clone, name)));
  assert.deepEqual(namesIn(clone), TWENTY);
});

for (const flags of [[], ["--depth=1"], ["--depth=1", "--no-single-branch"], ["--single-branch"]]) {
  Deno.test(`a clone [${flags}] puts back what a force push dropped`, async () => {
    const remote = newRemote();
    const [writer, apart] = [remote.clone(), remote.clone()];
    await publish(writer, "one");
    await publish(writer, "two");
    const clone = remote.clone(...flags);
    assert.equal(await fetch(clone), "fetched");
    // Only the tracking copy has the entries now.
    clone.git("branch", "-D", LEDGER_BRANCH);
    await add(apart, "forced");
    apart.git("push", "-q", "--force", "origin", LEDGER_BRANCH);
    assert.equal(await push(clone), "pushed");
    assert.deepEqual(namesIn(remote), ["forced", "one", "two"]);
    remote.git("fsck");
  });
}

Deno.test("a remote that refuses is asked once, and its reason is shown", async () => {
  const remote = newRemote();
  writeProgram(remote, "hooks/pre-receive", "echo asked >>asked; echo 'the branch is protected' >&2; exit 1");
  const clone = remote.clone();
  await add(clone, "one");
  await assert.rejects(push(clone), /cannot push countersign\/ledger to origin: remote: the branch is protected/);
  assert.equal(remote.read("asked"), "asked\n");
  assert.deepEqual(namesIn(clone), ["one"]);
});

Deno.test("a failure does not show the credentials in a URL", async () => {
  const clone = newRemote().clone();
  const url = `file://user:secret@localhost${clone.path("absent")}?token=secret`;
  await assert.rejects(push(clone, url), ({ message }) => {
    assert.match(message, /cannot fetch countersign\/ledger from file:\/\/localhost/);
    assert.doesNotMatch(message, /user:secret|localhost\S*token/);
    return true;
  });
});

testSlow("the lock that a killed git left on the branch is waited for, and then cleared", async () => {
  const clone = newRemote().clone();
  await add(clone, "one");
  clone.write({ [`.git/refs/heads/${LEDGER_BRANCH}.lock`]: "" });
  const started = Date.now();
  await add(clone, "two");
  assert.ok(Date.now() - started > 2000);
  assert.deepEqual(namesIn(clone), ["one", "two"]);
});

/**
 * Runs a job that has to join two ledgers, with `fault` in place of the `nth` git command that writes; then runs it again.
 * Returns how the first run ended.
 */
async function interrupted(template, nth, fault) {
  const site = new Project();
  site.must("cp", "-R", template.remote.dir, "remote");
  site.must("cp", "-R", template.clone.dir, "clone");
  const [remote, clone] = [new Project({}, site.path("remote")), new Project({}, site.path("clone"))];
  clone.git("remote", "set-url", "origin", remote.dir);
  site.write({ count: "" });
  writeProgram(
    site,
    "bin/git",
    `git=${programPath("git")}
case " $* " in *" fast-import "* | *" update-ref "* | *" fetch "* | *" push "*)
  echo >>${site.path("count")}
  if [ "$(wc -l <${site.path("count")})" -eq ${nth} ]; then ${fault}; fi
esac
exec "$git" "$@"`,
  );
  clone.env = {
    PATH: `${site.path("bin")}:${Deno.env.get("PATH")}`,
    XDG_CACHE_HOME: Deno.env.get("XDG_CACHE_HOME") ?? "",
  };
  const job = ["run", "-A", "--no-check", `--config=${ROOT}deno.json`, `${ROOT}tests/support/ledger_job.ts`, "new"];
  const { code } = clone.exec(Deno.execPath(), ...job);
  clone.env = {};
  clone.git("fsck");
  // Spares the wait for each lock to prove abandoned.
  clone.must("find", ".git/refs", "-name", "*.lock", "-exec", "touch", "-t", "200001010000", "{}", "+");
  await publish(clone, "new");
  assert.deepEqual(namesIn(remote), ["new", "ours", "theirs"], `${fault}, at command ${nth}`);
  return code;
}

async function diverged() {
  const remote = newRemote();
  const clone = remote.clone();
  await add(clone, "ours");
  await publish(remote.clone(), "theirs");
  return { remote, clone };
}

/** The commit, its ref, the fetch, the join, its ref, the tracking ref, and the push. */
const WRITING_COMMANDS = 7;

testSlow("a job that is killed after any write loses nothing, and can be run again", async () => {
  const template = await diverged();
  const fault = '"$git" "$@"; kill -KILL $PPID; exit';
  for (let nth = 1; nth <= WRITING_COMMANDS; nth++) assert.equal(await interrupted(template, nth, fault), 137);
  assert.equal(await interrupted(template, WRITING_COMMANDS + 1, fault), 0);
});

testWith(["strace"], "a git that is killed at any write loses nothing, and blocks no later job", async () => {
  const template = await diverged();
  for (let nth = 1; nth <= WRITING_COMMANDS; nth++) {
    let kills = 0;
    for (const calls of ["write", "?link,?linkat", "?rename,?renameat,?renameat2"]) {
      for (let when = 1;; when++) {
        const fault = `exec strace -o /dev/null -e 'inject=${calls}:signal=KILL:when=${when}' "$git" "$@"`;
        if (await interrupted(template, nth, fault) === 0) break;
        kills++;
      }
    }
    assert.ok(kills > 0, `command ${nth}`);
  }
});

testSlow("the ledger's commits have git's identity, and are signed where git signs", () => {
  const project = withLedger();
  project.commit("Change", { "b.txt": "b\n" });
  const last = (format) => project.git("log", "-1", `--format=${format}`, "countersign/ledger");
  project.env.GIT_COMMITTER_EMAIL = "ci@example.invalid";
  pass(project);
  assert.deepEqual([last("%ce"), last("%GK")], ["ci@example.invalid", ""]);
  const settings = {
    "gpg.format": "ssh",
    "user.signingKey": KEYS.ci.file,
    "commit.gpgSign": "yes",
    "gpg.ssh.allowedSignersFile": ".countersign/allowed_signers",
  };
  for (const setting of Object.entries(settings)) project.git("config", ...setting);
  pass(project, "main..topic", "lead");
  assert.deepEqual([last("%G?"), project.git("rev-list", "--count", "countersign/ledger")], ["G", "2"]);
  project.ok("ledger", "verify");
});
