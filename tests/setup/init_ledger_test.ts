import assert from "node:assert/strict";
import { parseYaml } from "../../lib/text/yaml.ts";
import { withAgent } from "../support/administrator.ts";
import { newKey, Project, ROOT, testBinary, testWith } from "../support/project.ts";

const GITHUB = ".github/workflows/countersign.yml";
const GITLAB = ".gitlab/countersign.yml";

Deno.test("init --ledger leaves a policy that passes, no private key to commit, and nothing to do twice", () => {
  const project = Project.repo({ "a.txt": "a\n" });
  assert.match(project.ok("init", "--ledger"), /ci_key in countersign-sign, as the secret COUNTERSIGN_SIGNING_KEY/);
  project.commit("Adopt the ledger");
  assert.equal(project.exec("git", "grep", "PRIVATE KEY").code, 1);
  assert.equal(project.check("--range", "HEAD").ok, true);
  const ledger = project.git("rev-parse", "countersign/ledger");
  project.write({ ".git/countersign/ci_key": null });
  assert.match(project.ok("init", "--ledger"), /put the private key of ci-reviewer in/);
  assert.equal(project.git("status", "--porcelain"), "");
  assert.equal(project.git("rev-parse", "countersign/ledger"), ledger);
});

Deno.test("init --ledger keeps a config's bytes, and adds its namespace to the signers that have one", () => {
  const key = newKey().public;
  const config = "verdicts:\n  gates: [style] # ours\n  signers: keys\n";
  const keys = `one namespaces="countersign" ${key}\ntwo ${key}\n# three namespaces="git" ${key}`;
  const project = Project.repo({ "countersign.yaml": config, keys });
  project.ok("init", "--ledger");
  assert.ok(project.read("countersign.yaml").startsWith(config));
  const { ledger, verdicts, reviewer } = parseYaml(project.read("countersign.yaml")).value;
  assert.deepEqual([ledger.signers, verdicts.gates, reviewer.name], ["keys", ["style"], "ci-reviewer"]);
  assert.ok(project.read("keys").startsWith(`${keys.replace("countersign", "$&,countersign-ledger")}\nci-reviewer `));
});

Deno.test("the forge is told by origin's host, and then by its CI file", () => {
  const cases = [
    ["git@gitlab.example.com:team/github-tools.git", {}, GITLAB],
    ["https://github.example.com/team/app.git", { ".gitlab-ci.yml": "" }, GITHUB],
    ["https://example.com/team/app.git", { ".gitlab-ci.yml": "" }, GITLAB],
    ["https://example.com/team/gitlab.git", {}, GITHUB],
  ];
  for (const [url, files, expected] of cases) {
    const project = Project.repo(files);
    project.git("remote", "add", "origin", url);
    project.ok("init", "--ledger");
    assert.deepEqual([GITHUB, GITLAB].filter((path) => project.has(path)), [expected], url);
  }
  Project.repo().refuses(/--forge picks the workflow of --ledger/, "init", "--forge", "gitlab");
  new Project().refuses(/--ledger/, "init", "--ledger");
});

testWith(["binary", "actionlint", "shellcheck"], "the workflows that init writes pass their linters", () => {
  const project = Project.repo();
  project.write({
    "countersign.yaml": 'ledger: { branches: ["release/*"] }\n',
    ".countersign/allowed_signers": `a ${newKey().public}\n`,
  });
  for (const forge of ["github", "gitlab", "gitea"]) {
    project.ok("init", "--ledger", "--forge", forge, "--reviewer-agent", "claude");
  }
  const relay = ".github/workflows/countersign-relay.yml";
  assert.equal(project.must("actionlint", GITHUB, relay), "");
  assert.doesNotMatch(project.read(GITHUB) + project.read(relay), /pull_request_target/);
  assert.deepEqual(parseYaml(project.read(relay)).value.on.push.branches, ["release/**"]);
  assert.doesNotMatch(project.read(relay), /secrets\./);
  // Gitea has only that version of the artifact actions.
  assert.equal(project.must("actionlint", "-ignore", "artifact@v3.* is too old", ".countersign/gitea-jobs.yml"), "");
  const jobs = parseYaml(project.read(GITLAB)).value;
  for (const name of ["countersign-review", "countersign-sign"]) {
    project.write({ [name]: ["set -e", ...jobs.default.before_script, ...jobs[name].script].join("\n") });
    project.must("shellcheck", "--shell=sh", name);
  }
  const { stage, rules } = parseYaml(project.read(".gitlab/countersign-wait.yml")).value["countersign-wait"];
  assert.equal(stage, ".post");
  assert.ok(rules[0].if.endsWith(String.raw`$CI_DEFAULT_BRANCH || $CI_COMMIT_BRANCH =~ /^(release\/.*)$/`));
});

Deno.test("--reviewer-agent sets the reviewer in a config however it is written, and installs that at one version", () => {
  const configs = [
    null,
    "\uFEFFreviewer:\r\n    name: ours # kept\r\n",
    "reviewer: { name: ours }\n",
    "reviewer:\n  agent:\n    codex\n  name: ours\n",
  ];
  for (const config of configs) {
    const project = Project.repo(config ? { "countersign.yaml": config } : {});
    project.ok("init", "--ledger", "--reviewer-agent", "gemini");
    assert.deepEqual({ ...parseYaml(project.read("countersign.yaml")).value.reviewer }, {
      name: config ? "ours" : "ci-reviewer",
      agent: "gemini",
    });
    if (config?.includes("\r")) assert.doesNotMatch(project.read("countersign.yaml"), /[^\r]\n/);
    assert.match(project.read(GITHUB), /npm install --global @google\/gemini-cli@\d+\.\d+\.\d+\n[^]*GEMINI_API_KEY/);
    // No variable needs a value: the root's is set only after a key has leaked.
    assert.doesNotMatch(project.read(GITHUB), /ANTHROPIC|vars\.(?!COUNTERSIGN_ROOT\b)|PACKAGE/);
  }
  Project.repo({ "countersign.yaml": "reviewer: { command: [ours] }\n" }).refuses(
    /has a reviewer.command/,
    "init",
    "--ledger",
    "--reviewer-agent",
    "codex",
  );
});

Deno.test("init says what it guesses, what git ignores and what an agent must trust", () => {
  const project = Project.repo({ ".gitignore": ".agents\n.codex\n" });
  project.git("branch", "-m", "trunk");
  const said = project.ok("init", "--ledger", "--agent", "codex");
  for (
    const line of [
      /^took trunk for the default branch/m,
      /^took the forge for GitHub/m,
      /^git ignores .agents\/skills\/countersign-review/m,
      /^git ignores .codex\/hooks/m,
      /until you trust them/,
    ]
  ) {
    assert.match(said, line);
  }
  assert.match(project.read(GITHUB), /branches: \[trunk\]/);
  const unclear = Project.repo({});
  unclear.must("sh", "-c", "git branch -m one && git branch two");
  unclear.refuses(/which of one, two is the default branch/, "init", "--ledger");
  assert.equal(unclear.git("status", "--porcelain"), "");
});

Deno.test("a key that others can read, or that is damaged, is refused with that cause", () => {
  const project = Project.repo({ "a.txt": "a\n" });
  project.ok("init", "--ledger");
  const [path, signers] = [".git/countersign/ci_key", ".countersign/allowed_signers"];
  const attest = [
    "attest",
    "standards",
    "--reviewer",
    "a",
    "--major",
    "0",
    "--moderate",
    "0",
    "--minor",
    "0",
    "--key",
    path,
  ];
  function refusesBoth(pattern) {
    project.stage().refuses(pattern, ...attest);
    project.write({ [signers]: `other ${newKey().public}\n` }).refuses(pattern, "init", "--ledger");
  }
  Deno.chmodSync(project.path(path), 0o644);
  refusesBoth(/others can read it; run `chmod 600/);
  Deno.chmodSync(project.path(path), 0o600);
  project.write({ [path]: project.read(path).slice(0, 200) });
  refusesBoth(/it is damaged/);
});

Deno.test("with no config and no key, an agent reviews a commit, and says what it found and cost", () => {
  const project = Project.repo({ "a.txt": "a\n" });
  withAgent(project);
  const { code, stderr } = project.run("run", "verdicts", "--rev", "HEAD", "--reviewer-agent", "claude");
  assert.equal(code, 0, stderr);
  assert.match(stderr, /minor: A nit\.\n.*cost: \$0\.25/);
  assert.equal(project.git("status", "--porcelain"), "");
});

testBinary("a binary that was built from a clone pins its commit, which one job builds with no cache", () => {
  const project = Project.repo({});
  project.ok("init", "--ledger", "--source-url", "https://example.invalid/countersign.git");
  const [, commit] = /, from ([0-9a-f]{40})/.exec(project.ok("--version")) ?? [];
  if (!commit) return assert.ok(!new Project({}, ROOT).has(".git"));
  const { jobs } = parseYaml(project.read(GITHUB)).value;
  assert.match(
    jobs.build.steps[0].run,
    new RegExp(`commit=${commit}\\n.*fetch .* 'https://example.invalid/countersign.git'`, "s"),
  );
  assert.deepEqual([jobs.build.environment, /actions\/cache/.test(project.read(GITHUB))], [undefined, false]);
});
