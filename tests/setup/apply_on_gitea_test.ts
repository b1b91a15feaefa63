import assert from "node:assert/strict";
import { withAdministrator } from "../support/administrator.ts";
import { OnGitea, startGitea } from "../support/forges/gitea.ts";
import { newKey, testWith } from "../support/project.ts";
import { harmless } from "../support/team.ts";

const LOCKED = "repos/owner/shop-countersign";

/** Gitea gives no secret back, so they are noted on their way there. */
function secretsSentBy(team, isCut = () => false) {
  const secrets = {};
  team.intercept = async (request, answer) => {
    if (request.method !== "GET" && isCut()) return new Response("cut off", { status: 400 });
    const name = request.method === "PUT" && /shop-countersign\/actions\/secrets\/(\w+)$/.exec(request.url)?.[1];
    if (name) secrets[name] = (await request.clone().json()).data;
    return answer();
  };
  return secrets;
}

async function adopt(admin, team, server) {
  const { host } = team;
  const theirs = {
    rule_name: "m*",
    enable_push: true,
    block_on_rejected_reviews: true,
    enable_status_check: false,
    status_check_contexts: ["stale"],
  };
  await host.api("owner", "POST", "branch_protections", theirs);
  admin.home.write({ ".ssh/id_ed25519.pub": `${newKey().public} owner@laptop\n` });
  const unasked = await admin.run("init", "--ledger", "--reviewer-agent", "claude", "--apply");
  assert.match(
    unasked.stdout,
    /^This will:\n.*name you as an owner: @owner#1, and your SSH key.*shop-countersign.*Go ahead/s,
  );
  assert.deepEqual([unasked.code, team.writes, admin.clone.git("status", "--porcelain")], [2, [], ""]);

  // Each run gets one call further than the last, or two where it has to repeat one.
  let [runs, allowed] = [0, 0];
  const secrets = secretsSentBy(team, () => allowed-- <= 0);
  const readToken = server.newToken("bot", ["read:repository", "read:issue", "read:user"]);
  const applyWith = (read, write) => {
    Object.assign(admin.clone.env, { COUNTERSIGN_READ_TOKEN: read, COUNTERSIGN_WRITE_TOKEN: write });
    return admin.run("init", "--ledger", "--reviewer-agent", "claude", "--apply", "--yes");
  };
  do allowed = ++runs > 2 ? runs - 1 : 1; while (
    (await applyWith(readToken, server.tokens.bot)).code !== 0 && runs < 12
  );
  assert.ok(runs > 3 && runs < 12, `${runs} runs`);
  allowed = Infinity;
  assert.match((await applyWith(server.tokens.bot, readToken)).stderr, /COUNTERSIGN_READ_TOKEN can write/);
  assert.match((await applyWith(readToken, readToken)).stderr, /COUNTERSIGN_WRITE_TOKEN lacks the scope/);
  assert.equal((await applyWith(readToken, server.tokens.bot)).code, 0);
  assert.equal(secrets.ANTHROPIC_API_KEY, "dummy-model-key");
  assert.equal(admin.clone.exec("grep", "-rl", "PRIVATE KEY", ".", admin.clone.env.TMPDIR, admin.home.dir).stdout, "");
  assert.match(admin.clone.read("countersign.yaml"), /^ {2}owners: \["@owner#1", owner\]$/m);
  assert.match((await admin.doctor()).ledger, /^wrong: main has no ledger/);

  await team.land(await admin.propose("adopt"));
  admin.pull();
  await admin.finds("required_check:main", /^wrong/);
  assert.match(await admin.apply(), /all is set/);
  assert.deepEqual(await admin.doctor(), {});
  const rules = await host.api("owner", "GET", "branch_protections");
  const [pattern, own] = ["m*", "main"].map((name) => rules.find(({ rule_name }) => rule_name === name));
  assert.deepEqual([pattern.enable_status_check, own.block_on_rejected_reviews, own.status_check_contexts], [
    false,
    true,
    ["countersign"],
  ]);
  team.calls.length = 0;
  await admin.apply();
  assert.deepEqual([team.writes, admin.clone.git("status", "--porcelain")], [[], ""]);
  return secrets;
}

async function breakEach(admin, { host }, server) {
  const rule = (name, change) => host.api("owner", "PATCH", `branch_protections/${encodeURIComponent(name)}`, change);
  const locked = (method, path, json) => server.call("owner", method, LOCKED + path, json);
  const mendable = [
    ["history:main", /force push/, () => rule("main", { enable_force_push: true })],
    [
      "ledger_history",
      /any writer can force-push/,
      () => host.api("owner", "DELETE", "branch_protections/countersign%2Fledger"),
    ],
    ["required_check:main", /without the check/, () => rule("main", { status_check_contexts: ["other"] })],
    [
      "required_check:main",
      /administrator can override/,
      () => rule("main", { block_admin_merge_override: false, status_check_contexts: ["countersign"] }),
    ],
    ["required_check:main", /push to main directly/, () => rule("main", { enable_push: true })],
    ["model_key", /ANTHROPIC_API_KEY is not in/, () => locked("DELETE", "/actions/secrets/ANTHROPIC_API_KEY")],
    ["ci_account", /lacks the tokens/, () => locked("DELETE", "/actions/secrets/COUNTERSIGN_READ_TOKEN")],
    ["ci_account", /bot, cannot write/, () => host.api("owner", "DELETE", "collaborators/bot")],
    ["ci_account", /not on the push allowlist/, () => rule("countersign/ledger", { enable_push: false })],
    ["key_readers", /is public/, () => locked("PATCH", "", { private: false })],
    ["jobs", /is disabled/, () => locked("PUT", "/actions/workflows/countersign.yml/disable")],
    ["jobs", /Actions are off/, () => locked("PATCH", "", { has_actions: false })],
  ];
  for (const [id, pattern, breakIt] of mendable) {
    await breakIt();
    await admin.finds(id, pattern);
    await admin.apply();
  }
  const pushers = (names) =>
    rule("main", { enable_push: names.length > 0, enable_push_whitelist: true, push_whitelist_usernames: names });
  const copy = "actions/secrets/COUNTERSIGN_SIGNING_KEY";
  const other = "/contents/.gitea/workflows/other.yml";
  const byHand = [
    [
      "key_readers",
      /the deploy key backup can write/,
      () => locked("POST", "/keys", { title: "backup", key: newKey().public, read_only: false }),
      () => locked("DELETE", "/keys/1"),
    ],
    [
      "key_readers",
      /the workflow other.yml/,
      () => locked("POST", other, { content: btoa("on: issues\njobs: {}\n") }),
      async () => locked("DELETE", other, { sha: (await locked("GET", other)).json.sha }),
    ],
    ["jobs", /archived/, () => locked("PATCH", "", { archived: true }), () => locked("PATCH", "", { archived: false })],
    [
      "key_readers",
      /author can write/,
      () => locked("PUT", "/collaborators/author", { permission: "write" }),
      () => locked("DELETE", "/collaborators/author"),
    ],
    [
      "key_copies",
      /any writer can read it/,
      () => host.api("owner", "PUT", copy, { data: "x" }),
      () => host.api("owner", "DELETE", copy),
    ],
    ["required_check:main", /author can push/, () => pushers(["author"]), () => pushers([])],
    [
      "required_check:main",
      /can push docs/,
      () => rule("main", { unprotected_file_patterns: "docs/**" }),
      () => rule("main", { unprotected_file_patterns: "" }),
    ],
  ];
  for (const [id, pattern, breakIt, mend] of byHand) {
    await breakIt();
    await admin.finds(id, pattern);
    await mend();
  }
  for (const token of [server.tokens.author, ""]) {
    admin.clone.env.COUNTERSIGN_FORGE_TOKEN = token;
    assert.deepEqual(Object.values(await admin.doctor()).map((line) => line.split(":")[0]), Array(4).fill("unknown"));
  }
  admin.clone.env.COUNTERSIGN_FORGE_TOKEN = server.tokens.owner;
}

testWith(["gitea"], "an administrator sets Gitea up", async (test) => {
  const server = await startGitea();
  try {
    await withAdministrator(await OnGitea.create(server), server.tokens.owner, async (admin, team) => {
      let secrets;
      await test.step("--apply asks first, survives being cut off, locks nobody out and weakens nothing", async () => {
        secrets = await adopt(admin, team, server);
      });
      await test.step("the doctor names each setting that is broken", () => breakEach(admin, team, server));
      await test.step("a request is signed, and stays green while the key is replaced", async () => {
        const request = await team.open(harmless("first"));
        assert.equal(await team.host.merge(request.number, "squash", false), false);
        await admin.ci(secrets, request);
        await admin.rotates(() => secrets, request, "rotate");
        await team.land(request);
        assert.deepEqual(team.clone().codes("--range", "HEAD"), []);
      });
      await test.step("the site's administrator gets an account made for CI", async () => {
        await server.call("owner", "DELETE", `${LOCKED}/actions/secrets/COUNTERSIGN_READ_TOKEN`);
        Object.assign(admin.clone.env, { COUNTERSIGN_READ_TOKEN: "", COUNTERSIGN_WRITE_TOKEN: "" });
        assert.match(await admin.apply(), /make an account for CI, set its tokens here/);
        admin.clone.env.COUNTERSIGN_FORGE_TOKEN = server.newAdministrator();
        await admin.apply();
        const request = await team.open(harmless("second"));
        await admin.ci(secrets, request);
        assert.notEqual(secrets.COUNTERSIGN_WRITE_TOKEN, server.tokens.bot);
        await team.land(request);
      });
    });
  } finally {
    await server.stop();
  }
});
