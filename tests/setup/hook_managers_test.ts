import assert from "node:assert/strict";
import { attest, Project, testWith } from "../support/project.ts";
import { newMachine, published, released, source } from "../support/release.ts";
import { ruleFiles } from "../support/rules.ts";

const origin = released(published());
const gated = (files) =>
  Project.repo({ "countersign.yaml": "verdicts: { gates: [standards], tokens: bound }\n", ...files });
const recipe = (name) =>
  source.read(`docs/examples/${name}`).replace("COUNTERSIGN_GIT_URL", `file://${origin.dir}`)
    .replace("COMMIT_OR_TAG", `"${origin.git("rev-parse", "HEAD")}"`);

function outcomeOf(project, ...args) {
  const { code, stdout, stderr } = project.exec("git", ...args);
  return code === 0 ? "committed" : stdout + stderr;
}

function holdsCommits(project) {
  const commit = () => outcomeOf(project, "commit", "-m", "Change");
  project.stage({ a: "1\n" });
  assert.match(commit(), /verdict_missing/);
  const line = attest(project);
  assert.equal(commit(), "committed");
  assert.equal(project.git("log", "-1", "--format=%B"), `Change\n\n${line}`);
  attest(project.stage(ruleFiles("a")));
  assert.match(commit(), /validation_missing/);
  project.git("reset", "-q", "--hard");
}

/** `rebase --continue` runs prepare-commit-msg and no commit-msg. */
function keepsVerdictsInARebase(project) {
  for (const branch of ["ours", "theirs"]) {
    project.git("switch", "-qc", branch, "main");
    attest(project.stage({ conflict: `${branch}\n` }));
    project.git("commit", "-qm", branch);
  }
  assert.match(outcomeOf(project, "rebase", "ours"), /CONFLICT/);
  attest(project.stage({ conflict: "both\n" }));
  project.git("rebase", "--continue");
  assert.deepEqual(project.codes("--range", "ours..theirs"), []);
}

function holdsEveryHook(project) {
  holdsCommits(project);
  keepsVerdictsInARebase(project);
}

for (const program of ["pre-commit", "prek"]) {
  for (const name of ["pre-commit-pinned.yaml", "pre-commit.yaml"]) {
    testWith(
      ["binary", program],
      `${program} runs the hooks of ${name}, though the config filters out the message's file`,
      () => {
        const project = gated({ ".pre-commit-config.yaml": `${recipe(name)}files: ^src/\n` });
        if (name.includes("pinned")) project.env = newMachine();
        project.must(program, "install");
        assert.doesNotMatch(project.ok("init", "--hooks"), /does not run|no \S+ hook|wrote \.git/);
        project.git("clean", "-fdq");
        holdsEveryHook(project);

        // A merge's message is in another file than the last commit's, which has a trailer.
        project.git("switch", "-q", "main");
        project.write({ ".git/COMMIT_EDITMSG": "Left over\n\nReviewed-standards: nonsense\n" });
        assert.equal(outcomeOf(project, "merge", "--no-ff", "--no-edit", "theirs"), "committed");
      },
    );
  }

  testWith(["binary", program], `under ${program}, init names the config and the ids that it lacks`, () => {
    const config = recipe("pre-commit-pinned.yaml");
    const project = gated({ ".pre-commit-config.yaml": config.replace("- id: countersign-message", "# $&") });
    project.env = newMachine();
    project.must(program, "install", "--hook-type", "pre-commit", "--hook-type", "commit-msg");
    const said = project.ok("init", "--hooks");
    assert.match(said, /kept \.pre-commit-config\.yaml, .* at commit-msg yet; .*add: \{ id: countersign-message \}\n/);
    assert.match(said, /install --hook-type prepare-commit-msg`/);
    assert.doesNotMatch(said, /\.git\/hooks/);
    project.git("clean", "-fdq");
    project.stage({ ".pre-commit-config.yaml": config }).must(program, "install");
    holdsCommits(project);
  });

  testWith(["binary", program], `the hooks that init wrote go on running once ${program} is installed`, () => {
    const theirs = "{ id: lint, name: lint, entry: 'true', language: system }";
    const project = gated({ ".pre-commit-config.yaml": `repos: [{ repo: local, hooks: [${theirs}] }]\n` });
    assert.match(project.ok("init", "--hooks"), /wrote \.git\/hooks\/pre-commit/);
    project.must(program, "install");
    assert.match(project.ok("init", "--hooks"), /kept \.git\/hooks\/pre-commit\.legacy\n/);
    holdsCommits(project);
  });
}

testWith(["binary", "lefthook"], "the lefthook recipe works on a real commit", () => {
  const project = gated({ "lefthook.yml": recipe("lefthook.yml") });
  project.must("lefthook", "install");
  assert.doesNotMatch(project.ok("init", "--hooks"), /does not run|lefthook install/);
  holdsEveryHook(project);
});

testWith(["binary", "lefthook"], "under lefthook, what init says to do makes the hooks run", () => {
  const project = gated({ ".lefthook.yaml": "pre-push: { commands: { test: { run: 'true' } } }\n" });
  const said = project.ok("init", "--hooks");
  assert.match(said, /run `lefthook install`/);
  const settings = [...said.matchAll(/^kept \.lefthook\.yaml.*set (\S+)\.commands\.countersign\.run to: (.*)/gm)]
    .map(([, hook, run]) => `${hook}:\n  commands:\n    countersign:\n      run: ${run}\n`);
  project.write({ ".lefthook.yaml": settings.join("") }).must("lefthook", "install");
  holdsEveryHook(project);
});

testWith(["binary", "husky"], "the husky recipe works on a real commit", () => {
  const project = gated();
  project.must("husky");
  project.must("sh", source.path("docs/examples/husky.sh"));
  assert.doesNotMatch(project.ok("init", "--hooks"), /does not run|wrote \.husky/);
  holdsEveryHook(project);
});

testWith(
  ["binary", "husky"],
  "under husky, init writes or names the hooks that husky calls, before it is set up too",
  () => {
    const project = gated({ ".husky/pre-commit": "true\n# countersign check --staged\n" });
    assert.match(project.ok("init", "--hooks"), /wrote \.husky\/commit-msg\n.*run `npx husky`/);
    project.must("husky");
    const said = project.ok("init", "--hooks");
    assert.doesNotMatch(said, /npx|\.husky\/_/);
    const [, file, line] = /kept (\S+), which does not run countersign yet; add: (.*)/.exec(said);
    project.write({ [file]: `${project.read(file)}${line}\n` });
    holdsEveryHook(project);
  },
);
