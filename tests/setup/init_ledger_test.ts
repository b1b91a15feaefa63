import assert from "node:assert/strict";
import { parseYaml } from "../../lib/text/yaml.ts";
import { newKey, Project, testWith } from "../support/project.ts";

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

testWith(["actionlint", "shellcheck"], "the workflows that init writes pass their linters", () => {
  const project = Project.repo();
  project.write({
    "countersign.yaml": 'ledger: { branches: ["release/*"] }\n',
    ".countersign/allowed_signers": `a ${newKey().public}\n`,
  });
  for (const forge of ["github", "gitlab", "gitea"]) project.ok("init", "--ledger", "--forge", forge);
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
