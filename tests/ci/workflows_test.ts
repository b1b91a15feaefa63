// The workflows that `init --ledger` writes, run with the binary.

import assert from "node:assert/strict";
import { parseYaml } from "../../lib/text/yaml.ts";
import { runWithAct } from "../support/act.ts";
import { OnGitea, startGitea } from "../support/forges/gitea.ts";
import { OnGitHub } from "../support/forges/github.ts";
import { DESCRIPTIONS, exampleEvents } from "../support/forges/github_description.ts";
import { OnGitLab } from "../support/forges/gitlab.ts";
import { Project, testBuilds, testWith } from "../support/project.ts";
import { harmless, unsafe, withTeam } from "../support/team.ts";

function written(team, path) {
  const project = Project.repo({ "countersign.yaml": team.config() });
  project.git("remote", "add", "origin", `https://example.invalid/${team.host.repository}.git`);
  project.ok("init", "--ledger", "--forge", team.host.kind);
  return project.read(path);
}

const keyText = (team) => Deno.readTextFileSync(team.key.file).trim();

testWith(
  ["binary", "act", ...DESCRIPTIONS],
  "GitHub's workflow reviews a fork, hears a command, and judges by today's main when run again",
  () =>
    withTeam(new OnGitHub(), async (team) => {
      const { host } = team;
      const old = team.tip("main");
      async function run(event, payload) {
        const { code, log } = await runWithAct({
          workflow: written(team, ".github/workflows/countersign.yml"),
          event,
          payload: { ...payload, repository: { ...payload.repository, full_name: host.repository } },
          // It sets origin/main back to the event's commit.
          checkout:
            `git clone -q ${host.remoteOf()} . && git reset -q --hard ${old} && git update-ref refs/remotes/origin/main ${old}`,
          env: {
            GITHUB_SERVER_URL: team.url,
            GITHUB_API_URL: `${team.url}/api/v3`,
            GITHUB_REPOSITORY: host.repository,
            SCRIPT: team.script.dir,
          },
          secrets: { GITHUB_TOKEN: host.token, COUNTERSIGN_SIGNING_KEY: keyText(team) },
        });
        assert.equal(code, 0, log);
        return log;
      }
      const [request, other] = [await team.open(unsafe(), { who: "outsider" }), await team.open(harmless("other"))];
      const [relayed] = exampleEvents("workflow_run");
      const woken = {
        ...relayed,
        workflow_run: { ...relayed.workflow_run, event: "pull_request", head_sha: request.head, pull_requests: [] },
      };
      await run("workflow_run", woken);
      await team.shows(request, "failure");
      await team.shows(other, null);

      const [example] = exampleEvents("issue_comment");
      const commented = (body) => ({
        ...example,
        comment: { ...example.comment, body },
        issue: { ...example.issue, number: 1, pull_request: {} },
      });
      assert.doesNotMatch(await run("issue_comment", commented("Thanks")), /countersign ci/);
      host.comment("outsider", 1, "/countersign dispute F1 It is trusted.");
      await run("issue_comment", commented("/countersign dispute F1 It is trusted."));
      await team.shows(request, "success");

      await team.pushTo("main", { "countersign.yaml": team.config().replace("paths: [auth]", "paths: [run.py]") });
      await run("workflow_run", woken);
      await team.shows(request, "pending", /an approval by/);
    }),
);

testWith(
  ["binary", "act", "gitea"],
  "Gitea's recipe serves a repository from a locked one, where an owner writes in a review",
  async () => {
    const server = await startGitea();
    try {
      await withTeam(await OnGitea.create(server), async (team) => {
        const request = await team.open(unsafe());
        const scopes = (access) => [`${access}:repository`, `${access}:issue`, "read:user"];
        const { code, log } = await runWithAct({
          workflow: written(team, ".countersign/gitea-jobs.yml"),
          event: "schedule",
          env: { GITHUB_SERVER_URL: server.url, GITHUB_REPOSITORY: "owner/locked", SCRIPT: team.script.dir },
          secrets: {
            COUNTERSIGN_READ_TOKEN: server.newToken("bot", scopes("read")),
            COUNTERSIGN_WRITE_TOKEN: server.newToken("bot", scopes("write")),
            COUNTERSIGN_SIGNING_KEY: keyText(team),
          },
        });
        assert.equal(code, 0, log);
        await team.host.comment("owner", request.number, "/countersign overrule F1 Fine.");
        await team.host.edit(
          request.number,
          await team.host.comment("author", request.number, "Hm."),
          "/countersign dispute F1 It is trusted.",
        );
        const review = await team.host.order("owner", request.number, "/countersign overrule F1 The wrong request.");
        const events = await team.host.api("owner", "GET", `issues/${request.number}/timeline`);
        await team.host.edit(request.number, events.find(({ review_id }) => review_id === review).id, "Never mind.");
        await team.ci();
        const { answers } = await team.shows(request, "failure", /submit a review .* `\/countersign overrule F1/);
        assert.match(answers[0], /write an owner's command in a review/);
        assert.match(answers[1], /That was edited/);
        assert.match(answers[2], /That was edited/);
        team.calls.length = 0;
        await team.ci();
        assert.deepEqual(team.calls.filter((call) => /\/\d+(?:\/|$)/.test(call)), [], "an idle sweep reads only lists");
      });
    } finally {
      await server.stop();
    }
  },
);

testBuilds("GitLab's jobs serve a project from a locked one", () =>
  withTeam(new OnGitLab(), async (team) => {
    const request = await team.open(unsafe());
    const pipeline = parseYaml(written(team, ".gitlab/countersign.yml")).value;
    const folder = new Project({
      payload: JSON.stringify({ object_kind: "merge_request", object_attributes: { iid: 1 } }),
    });
    folder.env = {
      ...{ ...pipeline.variables, FORGE_URL: team.url, TMPDIR: folder.dir, SCRIPT: team.script.dir },
      ...{ GITLAB_CI: "true", CI_SERVER_URL: team.url, CI_PROJECT_PATH: "owner/locked", CI_PROJECT_DIR: folder.dir },
      ...{
        CI_DEFAULT_BRANCH: "trunk",
        TRIGGER_PAYLOAD: folder.path("payload"),
        COUNTERSIGN_FORGE_TOKEN: team.host.token,
      },
      ...{
        GIT_CONFIG_COUNT: "1",
        GIT_CONFIG_KEY_0: `url.${team.host.remoteOf()}.insteadOf`,
        GIT_CONFIG_VALUE_0: `${team.url}/owner/shop.git`,
      },
    };
    for (const name of ["countersign-review", "countersign-sign"]) {
      if (name === "countersign-sign") folder.env.COUNTERSIGN_SIGNING_KEY = keyText(team).replaceAll("\n", "\r\n");
      const script = [...pipeline.default.before_script, ...pipeline[name].script].join("\n");
      const { code, stderr } = await folder.command("bash", ["-eo", "pipefail", "-c", script]).output();
      assert.equal(code, 0, new TextDecoder().decode(stderr));
    }
    await team.shows(request, "failure");
  }));
