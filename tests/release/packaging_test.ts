import assert from "node:assert/strict";
import { parseYaml } from "../../lib/text/yaml.ts";
import { openFixture } from "../support/fixture.ts";
import { Project, ROOT, testBinary, testWith } from "../support/project.ts";

const source = new Project({}, ROOT);

testWith(["binary", "actionlint", "shellcheck"], "the workflows and the shell scripts pass their linters", () => {
  const workflows = [".github/workflows/ci.yml", ".github/workflows/release.yml", "docs/examples/github.yml"];
  assert.equal(source.must("actionlint", ...workflows), "");
  const scripts =
    "scripts/binary scripts/deno scripts/example scripts/hook scripts/ledger-from scripts/install.sh scripts/try-image .ci/run docs/examples/*.sh fixtures/reviewers/*";
  assert.deepEqual(source.sh(`shellcheck ${scripts}`), { code: 0, stdout: "", stderr: "" });
});

testBinary("the script of the GitLab example judges the range of its event", () => {
  const origin = openFixture("example").project;
  const [base, tip] = origin.git("rev-parse", "HEAD~3", "HEAD~2").split("\n");
  origin.git("branch", "target", base);
  const onGitLab = origin.clone("--single-branch");
  onGitLab.env = { GITLAB_CI: "true", CI_COMMIT_SHA: tip, CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "target" };
  const { script, artifacts } = parseYaml(source.read("docs/examples/gitlab.yml")).value.countersign;
  assert.match(onGitLab.sh(script.join(" && ")).stderr, /checked 1 commit/);
  assert.equal(JSON.parse(onGitLab.read(artifacts.reports.codequality))[0].check_name, "verdict_stale");
});

testBinary(
  "installed from a release archive or from a git URL, it runs its main job; a wrong sum installs nothing",
  () => {
    const checkout = Project.repo();
    source.must("cp", "-R", "LICENSE", "deno.json", "deno.lock", "main.ts", "lib", "scripts", checkout.dir);
    checkout.commit("Source");
    const home = new Project();
    // The build's tools are found where the real environment keeps them.
    checkout.env = home.env = { XDG_CACHE_HOME: Deno.env.get("XDG_CACHE_HOME") ?? `${Deno.env.get("HOME")}/.cache` };
    if (source.ok("--version").includes("1.41.0")) {
      const { code, stderr } = checkout.exec("scripts/deno", "task", "release");
      assert.deepEqual([code, stderr.includes("--older-runtime"), checkout.has("dist/release")], [1, true, false]);
    }
    checkout.must(
      "scripts/deno",
      "task",
      "release",
      "--older-runtime",
      "--url",
      `file://${checkout.path("dist/release")}`,
    );
    assert.equal(checkout.read("dist/release/SOURCE"), `${source.must("scripts/binary", "--digest")}\n`);
    const release = checkout.path("dist/release");
    const notices = checkout.must(
      "sh",
      "-c",
      "tar -xzOf dist/release/countersign-$(sh scripts/install.sh --target).tar.gz NOTICES",
    );
    assert.match(notices, /^=== js-yaml .*\n\n\(The MIT License\)/m);
    assert.match(notices, /^=== tree-sitter-scala /m);
    assert.match(notices, /^=== the grammar tree-sitter-ruby .*\n\nCopyright .*\n\nPermission is hereby/m);
    assert.doesNotMatch(notices, /^=== fast-check /m);
    home.must("sh", `${release}/install.sh`, release, "from archive");
    home.must("sh", `${release}/install.sh`, "--git", `file://${checkout.dir}`, "from git");
    const { project, args } = openFixture("example");
    for (const dir of ["from archive", "from git"]) {
      assert.deepEqual(project.exec(home.path(`${dir}/countersign`), ...args), project.run(...args));
    }
    // The workflow that a release writes installs that very binary, and no other.
    const adopter = Project.repo({});
    adopter.must(home.path("from archive/countersign"), "init", "--ledger");
    const { jobs } = parseYaml(adopter.read(".github/workflows/countersign.yml")).value;
    const { run } = jobs.sign.steps.find(({ name }) => name === "Install countersign");
    adopter.env = { RUNNER_TEMP: adopter.dir, GITHUB_PATH: "/dev/null" };
    adopter.must("bash", "-ec", run);
    adopter.must("cmp", "bin/countersign", home.path("from archive/countersign"));
    assert.notEqual(adopter.exec("bash", "-ec", run.replace(/[0-9a-f]{64}/, "0".repeat(64))).code, 0);

    checkout.sh("for archive in dist/release/*.tar.gz; do echo >> $archive; done");
    assert.match(home.exec("sh", `${release}/install.sh`, release, "tampered").stderr, /SHA-256 sum/);
    assert.equal(home.has("tampered"), false);
  },
);

testWith(["binary", "strip"], "the binary carries no symbols", () => {
  assert.ok(Deno.statSync(source.path("dist/countersign")).size < 120e6);
});
