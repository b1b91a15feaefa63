import assert from "node:assert/strict";
import { parseYaml } from "../../lib/text/yaml.ts";
import { openFixture } from "../support/fixture.ts";
import { BINARY, Project, testBinary } from "../support/project.ts";
import { machineThatBuilds, newMachine, published, RELEASE, released, source } from "../support/release.ts";

const origin = released(published());
const version = () => source.must(BINARY, "--version");
const cloneOn = (env) => Object.assign(origin.clone(), { env });

/** A folder of programs that stand in for real ones. */
function programs(scripts) {
  const folder = new Project(scripts);
  folder.must("chmod", "+x", ...Object.keys(scripts));
  return folder;
}

testBinary("a revision with the released source takes the release once, whatever else has changed", () => {
  const clone = cloneOn(newMachine());
  clone.commit("Docs", { "README.md": "New words.\n" });
  // As in a hook, git's variables name another repository.
  clone.env.GIT_DIR = Project.repo().path(".git");
  assert.deepEqual(clone.exec("scripts/hook", "--version"), { code: 0, stdout: `${version()}\n`, stderr: "" });
  clone.env.COUNTERSIGN_RELEASE = clone.path("gone");
  assert.deepEqual(clone.exec("scripts/hook", "--version"), { code: 0, stdout: `${version()}\n`, stderr: "" });
});

testBinary("a release with a wrong sum is not kept, and nothing runs in its place", () => {
  const damaged = new Project();
  origin.must("cp", "-R", `${RELEASE}/.`, damaged.dir);
  damaged.sh("for archive in *.tar.gz; do echo >> $archive; done");
  const clone = cloneOn({ XDG_CACHE_HOME: new Project().dir, COUNTERSIGN_TOOLS: "", COUNTERSIGN_RELEASE: damaged.dir });
  const { code, stdout, stderr } = clone.exec("scripts/hook", "--version");
  assert.match(`${code} ${stdout}${stderr}`, /^2 install.sh: the SHA-256 sum/);
  assert.equal(clone.must("find", clone.env.XDG_CACHE_HOME, "-type", "f"), "");
  assert.equal(clone.exec("scripts/hook", "trailers", "--prepare", "message").code, 0);
});

testBinary("a revision whose source was not released is built, once", () => {
  const clone = cloneOn(machineThatBuilds());
  clone.edit("main.ts", /$/, "// Changed\n");
  const first = clone.exec("scripts/hook", "--version");
  assert.match(`${first.stdout}${first.stderr}`, /^countersign \d[^]*building it, once/);
  assert.deepEqual(clone.exec("scripts/hook", "--version"), { ...first, stderr: "" });
  assert.equal(clone.git("status", "--short"), " M main.ts");
});

testBinary("where it can be neither fetched nor built, the one on PATH runs, or the hook fails", () => {
  const clone = cloneOn(newMachine()).write({ "scripts/deno": "#!/bin/sh\necho no npm >&2; exit 2\n" });
  assert.deepEqual([clone.exec("scripts/hook", "--version").code], [2]);
  clone.env.PATH = `${source.path("dist")}:${clone.env.PATH}`;
  const { stdout, stderr } = clone.exec("scripts/hook", "--version");
  assert.deepEqual([stdout, stderr.includes(`running ${BINARY} instead`)], [`${version()}\n`, true]);
});

testBinary("the release is looked for on the site of the origin, however that is written", () => {
  const curl = programs({ curl: '#!/bin/sh\nfor url; do :; done; echo "$url" >"$(dirname "$0")/asked"; exit 22\n' });
  const clone = cloneOn(newMachine()).write({ "scripts/deno": "#!/bin/sh\nexit 2\n" });
  clone.env.PATH = `${curl.dir}:${clone.env.PATH}`;
  for (const url of ["https://forge.invalid/o/r/", "git@forge.invalid:o/r.git", "ssh://git@forge.invalid:22/o/r.git"]) {
    clone.git("remote", "set-url", "origin", url);
    assert.equal(clone.exec("scripts/binary").code, 3);
    assert.equal(curl.read("asked"), `https://forge.invalid/o/r/${RELEASE}/SOURCE\n`);
    curl.write({ asked: null });
  }
});

/** Runs the action's steps as a runner would, with a folder for its cache. The last step's result is the action's. */
function runAction(project, name, event, cache, { repository = origin.dir, binary = "" } = {}) {
  const { inputs, runs } = parseYaml(source.read("action.yml")).value;
  const runner = new Project({ event: JSON.stringify(event) });
  // A runner unpacks an action without its git directory.
  runner.must("sh", "-c", 'mkdir action && git -C "$0" archive HEAD | tar -xC action', origin.dir);
  const context = {
    inputs: { ...Object.fromEntries(Object.entries(inputs).map(([key, input]) => [key, input.default])), binary },
    github: { action_repository: repository.slice(1), event },
    steps: {},
  };
  const term = (text) => /^'(.*)'$/.exec(text)?.[1] ?? text.split(".").reduce((at, key) => at?.[key], context) ?? "";
  const filled = (text) => `${/^\$\{\{ (.*) \}\}$/.exec(text)[1].split(" || ").map(term).find(Boolean) ?? ""}`;
  const holds = (test) => {
    const [left, operator, right] = test.split(" ");
    return (term(left) === term(right)) === (operator === "==");
  };
  let result;
  for (const step of runs.steps) {
    if (step.if && !step.if.split(" && ").every(holds)) continue;
    assert.equal(result?.code ?? 0, 0, result?.stderr);
    runner.write({ output: "" });
    if (step.uses) {
      const [key, path] = [cache.path(filled(step.with.key)), filled(step.with.path)];
      const script = step.uses.includes("/save@")
        ? 'cp -R "$1" "$0"'
        : '[ ! -d "$0" ] || { mkdir -p "$1" && cp -R "$0/." "$1" && echo cache-hit=true >output; }';
      runner.must("sh", "-c", script, key, path);
    } else {
      project.env = {
        ...newMachine(),
        ...Object.fromEntries(Object.entries(step.env).map(([key, value]) => [key, filled(value)])),
        GITHUB_ACTIONS: "true",
        GITHUB_ACTION_PATH: runner.path("action"),
        GITHUB_EVENT_NAME: name,
        GITHUB_EVENT_PATH: runner.path("event"),
        GITHUB_OUTPUT: runner.path("output"),
        GITHUB_REF: `refs/heads/${project.git("branch", "--show-current")}`,
        GITHUB_SERVER_URL: "file://",
        RUNNER_TEMP: runner.dir,
      };
      result = project.exec("bash", "-eo", "pipefail", "-c", step.run);
    }
    const outputs = [...runner.read("output").matchAll(/^(.*?)=(.*)$/gm)].map((match) => match.slice(1));
    context.steps[step.id] = { outputs: Object.fromEntries(outputs) };
  }
  return `${result.code} ${result.stdout}${result.stderr}`;
}

testBinary("the action takes the release, then its cache, and judges the range of each event", () => {
  const example = openFixture("example").project;
  const [before, after] = example.git("rev-parse", "HEAD~3", "HEAD~2").split("\n");
  const cache = new Project();
  assert.match(
    runAction(example.clone(), "push", { before, after }, cache),
    /^1 ::error title=verdict_stale[^]*checked 1 commit, 4 anchors, 1 intent/,
  );

  const unreleased = { repository: cache.path("gone") };
  const repository = { default_branch: example.git("branch", "--show-current") };
  for (const [name, event] of [["schedule", {}], ["workflow_dispatch", { repository }], ["release", { repository }]]) {
    assert.match(runAction(example.clone(), name, event, cache, unreleased), /^1 [^]*the range is all history/);
  }

  const base = example.git("rev-parse", "HEAD");
  const head = example.commit("From a fork", { "src/new.ts": "export {};\n" });
  example.git("update-ref", "refs/pull/7/head", head);
  example.git("reset", "-q", "--hard", base);
  const event = { pull_request: { number: 7, base: { sha: base }, head: { sha: head } } };
  const unused = new Project();
  assert.match(
    runAction(example.clone(), "pull_request_target", event, unused, { binary: BINARY }),
    /checked 1 commit/,
  );
  assert.equal(unused.must("ls"), "");
});
