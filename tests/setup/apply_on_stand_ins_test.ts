import assert from "node:assert/strict";
import { withAdministrator } from "../support/administrator.ts";
import { DESCRIPTIONS } from "../support/forges/github_description.ts";
import { WithSettings } from "../support/forges/github_settings.ts";
import { OnGitLab } from "../support/forges/gitlab.ts";
import { Project, testSlow, testWith } from "../support/project.ts";
import { harmless } from "../support/team.ts";

function onGitHub(name, work, programs = []) {
  testWith([...DESCRIPTIONS, ...programs], name, () => {
    const host = new WithSettings();
    return withAdministrator(host, host.token, (admin, team) => work(admin, team, host.settings));
  });
}

async function adopt(admin, team) {
  await admin.apply();
  await team.land(await admin.propose("adopt"), "squash", true);
  admin.pull();
  await admin.apply();
}

onGitHub(
  "on GitHub --apply keeps the keys in two environments, and the key can be replaced twice",
  async (admin, team, settings) => {
    settings.environments["countersign-sign"] = {
      wait_timer: 5,
      deployment_branch_policy: null,
      branches: [],
      secrets: {},
      variables: {},
    };
    await admin.apply();
    assert.ok(settings.rulesets.every(({ rules }) => rules.every(({ type }) => type !== "required_status_checks")));
    await adopt(admin, team);
    const { "countersign-sign": sign, "countersign-review": review } = settings.environments;
    assert.deepEqual([sign.wait_timer, sign.branches, review.secrets], [5, [{ name: "main", type: "branch" }], {
      ANTHROPIC_API_KEY: "dummy-model-key",
    }]);
    assert.deepEqual(await admin.doctor(), {});

    const request = await team.open(harmless("first"));
    await admin.ci(sign.secrets, request);
    const first = sign.secrets.COUNTERSIGN_SIGNING_KEY;
    await admin.rotates(() => sign.secrets, request, "rotate");
    assert.equal(sign.secrets.COUNTERSIGN_SIGNING_KEY, first);
    await admin.rotates(() => sign.secrets, request, "rotate-again");
    assert.notEqual(sign.secrets.COUNTERSIGN_SIGNING_KEY, first);
    await team.land(request);
    assert.deepEqual(team.clone().codes("--range", "HEAD"), []);
  },
);

onGitHub("the doctor names each of GitHub's settings that is broken", async (admin, team, settings) => {
  await adopt(admin, team);
  const sound = structuredClone(settings);
  const sign = () => settings.environments["countersign-sign"];
  const ruleset = (name) => settings.rulesets.find((one) => one.name === `countersign: ${name}`);
  const bypass = [{ actor_id: 5, actor_type: "RepositoryRole" }];
  const cases = [
    [
      "key_readers",
      /other branches can read/,
      () => sign().deployment_branch_policy = { protected_branches: true, custom_branch_policies: false },
    ],
    ["key_readers", /push to main can read/, () => sign().branches.push({ name: "main", type: "tag" })],
    ["key_copies", /repository's secrets/, () => settings.secrets.COUNTERSIGN_SIGNING_KEY = "x"],
    ["key", /^wrong: .* no key that/, () => sign().secrets = {}],
    ["key", /^unknown: .* by hand/, () => sign().variables = {}],
    [
      "model_key_readers",
      /push to topic-\*/,
      () => settings.environments["countersign-review"].branches.push({ name: "topic-*" }),
    ],
    ["ledger_history", /any writer/, () => ruleset("history of countersign/ledger").enforcement = "disabled"],
    ["history:main", /may bypass/, () => ruleset("history of main").bypass_actors = bypass],
    ["required_check:main", /may bypass/, () => ruleset("check countersign").bypass_actors = bypass],
  ];
  for (const [id, pattern, breakIt] of cases) {
    breakIt();
    await admin.finds(id, pattern);
    Object.assign(settings, structuredClone(sound));
  }
  for (const name of ["history of main", "check countersign"]) ruleset(name).enforcement = "disabled";
  settings.classic.main = { enforce_admins: { enabled: false }, required_status_checks: { contexts: ["countersign"] } };
  await admin.finds("required_check:main", /an administrator can merge/);
  await admin.apply();
  assert.deepEqual([await admin.doctor(), settings.rulesets.length], [{}, sound.rulesets.length]);
});

onGitHub("no key is made where authors could read it, and `gh` can give the token", async (admin, team, settings) => {
  const bin = new Project({ gh: `#!/bin/sh\n[ "$1 $2" = "auth token" ] && echo ${team.host.token}\n` });
  Deno.chmodSync(bin.path("gh"), 0o755);
  Object.assign(admin.clone.env, { COUNTERSIGN_FORGE_TOKEN: "", PATH: `${bin.dir}:${admin.clone.env.PATH}` });
  const refusal = async () => (await admin.run("init", "--ledger", "--apply", "--yes")).stderr;
  settings.isAdmin = false;
  assert.match(await refusal(), /not that of an administrator/);
  Object.assign(settings, { isAdmin: true, hasPlan: false });
  assert.match(await refusal(), /any writer could read CI's key.*Any other CI/);
  assert.deepEqual(team.writes, []);
  settings.hasPlan = true;
  const policy = { protected_branches: false, custom_branch_policies: true };
  settings.environments["countersign-sign"] = {
    deployment_branch_policy: policy,
    branches: [{ name: "*" }],
    secrets: {},
    variables: {},
  };
  assert.match(await refusal(), /no key was stored, since whoever can push to \*/);
  assert.deepEqual([settings.environments["countersign-sign"].secrets, admin.clone.git("status", "--porcelain")], [
    {},
    "",
  ]);
});

onGitHub(
  "the binary asks, takes a typed yes, and moves a key that was left on disk",
  async (admin, _team, settings) => {
    admin.clone.ok("init", "--ledger", "--forge", "github");
    const key = admin.clone.read(".git/countersign/ci_key");
    const { code, stderr } = await admin.clone.command("sh", [
      "-c",
      'echo Y | countersign init --ledger --apply "$@"',
      "sh",
      ...admin.flags,
    ]).output();
    assert.equal(code, 0, new TextDecoder().decode(stderr));
    assert.deepEqual([
      settings.environments["countersign-sign"].secrets.COUNTERSIGN_SIGNING_KEY,
      admin.clone.has(".git/countersign/ci_key"),
    ], [key, false]);
  },
  ["binary"],
);

testSlow("on GitLab the steps are printed, and the doctor reads the settings", () => {
  const host = new OnGitLab();
  const project = {
    default_branch: "main",
    only_allow_merge_if_pipeline_succeeds: true,
    permissions: { project_access: { access_level: 40 } },
  };
  const rules = ["main", "countersign/*"].map((name) => ({
    name,
    allow_force_push: false,
    push_access_levels: [{ access_level: 0 }],
  }));
  Object.assign(host.routes, {
    "GET /projects/owner%2Fshop": () => [200, project],
    "GET /projects/owner%2Fshop/protected_branches": () => [200, rules],
    "GET /projects/owner%2Fshop/variables": () => [200, []],
  });
  return withAdministrator(host, host.token, async (admin, team) => {
    assert.match(await admin.apply(), /changes nothing on GitLab.*Pipelines must succeed/s);
    assert.deepEqual(team.calls, []);
    admin.clone.ok("ledger", "push");
    await team.land(await admin.propose("adopt"), "squash", true);
    assert.deepEqual(Object.keys(await admin.doctor()), ["owners", "key_on_disk", "key_readers", "key"]);
    project.allow_merge_on_skipped_pipeline = rules[1].allow_force_push = true;
    assert.deepEqual(Object.keys(await admin.doctor()).slice(4), ["ledger_history", "required_check:main"]);
  });
});
