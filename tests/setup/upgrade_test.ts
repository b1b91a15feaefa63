import assert from "node:assert/strict";
import { parseYaml } from "../../lib/text/yaml.ts";
import { Forge, passes, rangeOf } from "../support/forge.ts";
import { Project, testSlow } from "../support/project.ts";

const WORKFLOW = ".github/workflows/countersign.yml";

function landWithOwner(forge, change) {
  const request = forge.update(forge.open([]), change);
  forge.sign("lead", ["attest", "policy", ...rangeOf(request)]);
  return request;
}

/** With the config of 1b1a3bb too, and a step and a variable of the team's own. */
function released() {
  const forge = new Forge();
  const request = landWithOwner(forge, (work) => {
    work.edit("countersign.yaml", "version: 2", "version: 1").edit("countersign.yaml", /^ {2}witnesses:.*\n/m, "");
    work.edit(WORKFLOW, "# - run: npm install --global PACKAGE@VERSION", "- run: echo install our agent");
    work.edit(WORKFLOW, "GEMINI_API_KEY: ${{ secrets.GEMINI_API_KEY }}", "OUR_KEY: ${{ secrets.OUR_KEY }}");
    work.edit(WORKFLOW, "runs-on: ubuntu-latest", "runs-on: ours\n    timeout-minutes: 30");
    work.write({ ".github/workflows/countersign-relay.yml": null, ".git/countersign/ci_key": null }).commit(
      "As released",
    );
  });
  passes(forge.review(request));
  forge.merge(request);
  return forge;
}

const notFine = (project) =>
  JSON.parse(project.run("doctor", "--format", "json").stdout).checks.filter(({ state }) => state === "wrong").map((
    { id },
  ) => id);

testSlow("an upgrade takes two changes, the workflow and then the config, and history stays green", () => {
  const forge = released();
  forge.work.env.SCRIPT = forge.script.dir;
  assert.deepEqual(notFine(forge.work), ["config", "workflow"]);
  assert.match(forge.work.ok("init", "--ledger"), /which an older countersign wrote/);
  assert.equal(forge.work.git("status", "--porcelain"), "");

  const first = landWithOwner(forge, (work) => {
    for (const _ of [1, 2]) {
      assert.match(work.ok("init", "--ledger", "--upgrade"), /again: it then upgrades the config/);
    }
    assert.equal(work.git("diff", "countersign.yaml"), "");
    work.commit("Upgrade the workflow");
  });
  const { steps } = parseYaml(forge.work.read(WORKFLOW)).value.jobs.review;
  assert.ok(steps.some(({ run }) => run === "echo install our agent"));
  assert.equal(steps.find(({ name }) => name === "Review").env.OUR_KEY, "${{ secrets.OUR_KEY }}");
  assert.match(forge.work.read(WORKFLOW), /^ {4}runs-on: ours\n {4}timeout-minutes: 30$/m);
  passes(forge.review(first));
  forge.merge(first);

  const second = landWithOwner(forge, (work) => {
    work.ok("init", "--ledger", "--upgrade");
    assert.equal(work.git("status", "--porcelain"), " M countersign.yaml");
    work.commit("Upgrade the config");
  });
  const key = new Project({ key: forge.ciKey });
  Deno.chmodSync(key.path("key"), 0o600);
  forge.work.ok("run", "verdicts", ...rangeOf(second), "--key", key.path("key"));
  forge.work.ok("ledger", "push");
  forge.merge(second);
  passes(forge.audit());
  const { version, ledger } = parseYaml(forge.work.read("countersign.yaml")).value;
  assert.deepEqual([version, ledger.witnesses, notFine(forge.work)], ["2", ["ci-reviewer"], []]);
  forge.script.write({ answer: "no JSON" });
  assert.deepEqual(notFine(forge.work), ["reviewer"]);

  forge.work.edit(WORKFLOW, "name: Countersign", "name: Ours");
  forge.work.refuses(/commit them first/, "init", "--ledger", "--upgrade");
});
