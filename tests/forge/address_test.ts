import assert from "node:assert/strict";
import { forgeAddress } from "../../lib/forge/address.ts";
import { hintIn } from "../../lib/forge/hint.ts";
import { DESCRIPTIONS, exampleEvents } from "../support/forges/github_description.ts";
import { Project, testWith } from "../support/project.ts";

const envOf = (variables) => ({ get: (name) => variables[name] });
const ACTIONS = {
  GITHUB_ACTIONS: "true",
  GITHUB_SERVER_URL: "https://github.com",
  GITHUB_REPOSITORY: "a/b",
  GITHUB_TOKEN: "own",
};

Deno.test("the forge is the CI's own unless flags name another, which never gets the CI's token", () => {
  const own = {
    kind: "github",
    url: "https://github.com",
    apiUrl: "https://api.github.com",
    repository: "a/b",
    token: "own",
  };
  assert.deepEqual(forgeAddress({}, envOf(ACTIONS)), own);
  const other = { kind: "gitea", url: "https://git.example.com/api/v1/", repository: "c/d" };
  assert.throws(() => forgeAddress(other, envOf(ACTIONS)), /set COUNTERSIGN_FORGE_TOKEN/);
  assert.throws(
    () => forgeAddress({ url: "https://example.com", repository: "c/d" }, envOf(ACTIONS)),
    /set COUNTERSIGN_FORGE_TOKEN/,
  );
  const { apiUrl, token } = forgeAddress(other, envOf({ ...ACTIONS, COUNTERSIGN_FORGE_TOKEN: "given\r\n" }));
  assert.deepEqual([apiUrl, token], ["https://git.example.com/api/v1", "given"]);
});

Deno.test("a job that cannot tell its forge says what is lacking", () => {
  const project = Project.repo();
  const sign = ["ci", "sign", "--key", "key"];
  project.refuses(/pass --forge, --forge-url and --repository/, ...sign);
  project.refuses(/--forge-url/, ...sign, "--forge", "gitea");
  project.refuses(/--repository OWNER\/NAME/, ...sign, "--forge", "github", "--repository", "a/../b");
  project.env.COUNTERSIGN_FORGE_TOKEN = "token";
  project.git("remote", "add", "origin", "git@example.invalid:team/locked.git");
  const forge = ["--forge", "gitea", "--forge-url", "http://127.0.0.1:1", "--repository", "team/shop"];
  project.refuses(/in a clone of team\/shop; this one is of team\/locked/, ...sign, ...forge);
  project.refuses(/a request's number/, ...sign, ...forge, "--request", "x");
});

const hintOf = (event, repository = event.repository?.full_name, variable = "GITHUB_EVENT_PATH") =>
  hintIn(envOf({ [variable]: new Project({ event: JSON.stringify(event) }).path("event") }), repository);

testWith(DESCRIPTIONS, "GitHub's example events say where to look", async () => {
  for (const name of ["pull_request", "pull_request_review", "pull_request_review_comment"]) {
    for (const event of exampleEvents(name)) {
      assert.deepEqual(await hintOf(event), { request: String(event.pull_request.number) });
    }
  }
  for (const event of exampleEvents("issue_comment")) {
    assert.equal((await hintOf(event)).request, event.issue.pull_request && String(event.issue.number));
  }
  for (const event of exampleEvents("push")) assert.deepEqual(await hintOf(event), { isWoken: true });
  for (const event of exampleEvents("workflow_run")) {
    const relayed = { ...event, workflow_run: { ...event.workflow_run, event: "pull_request_review" } };
    assert.equal((await hintOf(relayed)).head, event.workflow_run.head_sha);
    assert.deepEqual(await hintOf(relayed, "another/repository"), {});
  }
});

Deno.test("GitLab's webhooks say where to look, and an event that cannot be read says nothing", async () => {
  const hint = (event) => hintOf(event, "a/b", "TRIGGER_PAYLOAD");
  assert.deepEqual(await hint({ object_kind: "merge_request", object_attributes: { iid: 4 } }), { request: "4" });
  assert.deepEqual(await hint({ object_kind: "pipeline", object_attributes: { iid: 9 }, merge_request: { iid: 4 } }), {
    request: "4",
  });
  assert.equal((await hint("nonsense")).request, undefined);
});
