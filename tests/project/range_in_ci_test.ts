import assert from "node:assert/strict";
import { Project } from "../support/project.ts";

const NONE = "0".repeat(40);
const origin = Project.repo({ "countersign.yaml": "verdicts: { gates: [standards] }\n" });
const fork = origin.commit("Fork point");
origin.git("switch", "-qc", "topic");
const [one, two] = [origin.commit("One"), origin.commit("Two")];
origin.git("switch", "-q", "main");
const main = origin.commit("Meanwhile");

/** No commit has a verdict, so the findings name every commit that was judged. */
function judged(env, project = origin.clone()) {
  project.git("switch", "-q", "--detach", two);
  return Object.assign(project, { env }).check("--range", "auto").findings.map(({ commit }) => commit);
}

const github = (name, event) => ({
  GITHUB_ACTIONS: "true",
  GITHUB_EVENT_NAME: name,
  GITHUB_EVENT_PATH: new Project({ event: JSON.stringify({ repository: { default_branch: "main" }, ...event }) }).path(
    "event",
  ),
});
const push = (before, after = two, branch = "topic") => github("push", { before, after, ref: `refs/heads/${branch}` });
const PULL = { pull_request: { base: { sha: fork, ref: "main" }, head: { sha: two } } };
const gitlab = (env) => ({ GITLAB_CI: "true", CI_DEFAULT_BRANCH: "main", CI_COMMIT_SHA: two, ...env });
const MERGE_REQUEST = gitlab({ CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "main", CI_MERGE_REQUEST_DIFF_BASE_SHA: fork });

for (
  const [name, env, commits] of [
    ["a GitHub pull request", github("pull_request", PULL), [two, one]],
    ["a GitHub merge queue", github("merge_group", { merge_group: { base_sha: one, head_sha: two } }), [two]],
    ["a GitHub push", push(one), [two]],
    ["a new GitHub branch", push(NONE), [two, one]],
    ["a force push over a commit that is gone", push("f".repeat(40)), [two, one]],
    ["a force push over a commit that is still there", push(main), [two, one]],
    ["a force push of the default branch", push(two, main, "main"), [main, fork]],
    ["a deleted branch", push(two, NONE), []],
    ["a scheduled GitHub run", { ...github("schedule", {}), GITHUB_REF: "refs/heads/main", GITHUB_SHA: main }, [
      main,
      fork,
    ]],
    ["a GitHub run started by hand", github("workflow_dispatch", { ref: "refs/heads/topic" }), [two, one]],
    ["a scheduled GitLab pipeline", gitlab({ CI_PIPELINE_SOURCE: "schedule", CI_COMMIT_BRANCH: "topic" }), [two, one]],
    ["a GitLab merge request", MERGE_REQUEST, [two, one]],
    ["a GitLab push", gitlab({ CI_COMMIT_BRANCH: "topic", CI_COMMIT_BEFORE_SHA: one }), [two]],
    ["a new GitLab branch", gitlab({ CI_COMMIT_BRANCH: "topic", CI_COMMIT_BEFORE_SHA: NONE }), [two, one]],
  ]
) Deno.test(`--range auto judges the commits of ${name}`, () => assert.deepEqual(judged(env), commits));

Deno.test("a pull request is held to the target branch's newest rules", () => {
  const project = origin.clone();
  project.git(
    "update-ref",
    "refs/remotes/origin/main",
    project.commit("Gate", { "countersign.yaml": "verdicts: { gates: [a, b] }" }),
  );
  assert.deepEqual(judged(github("pull_request", PULL), project), [two, two, one, one]);
});

Deno.test("a fork's merge request is judged against the target project, and a request's head is fetched by its ref", () => {
  const inFork = { CI_PROJECT_ID: "2", CI_MERGE_REQUEST_PROJECT_ID: "1", CI_MERGE_REQUEST_PROJECT_URL: origin.dir };
  const project = Object.assign(origin.clone(), { env: { ...MERGE_REQUEST, ...inFork } });
  project.git("update-ref", "refs/remotes/origin/main", two);
  project.must("sh", "-c", /`(git fetch .*)`/.exec(project.run("check", "--range", "auto").stderr)[1]);
  assert.deepEqual(judged(project.env, project), [two, one]);
  project.env = github("pull_request_target", {
    pull_request: { ...PULL.pull_request, number: 7, head: { sha: "1".repeat(40) } },
  });
  project.refuses(/git fetch origin refs\/pull\/7\/head/, "check", "--range", "auto");
});

Deno.test("where it cannot tell the range, it says what to pass or fetch", () => {
  const shallow = origin.clone("--depth=1", "--branch=topic");
  for (
    const [remedy, env] of [
      [/--range origin\/main\.\.HEAD/, {}],
      [/cannot read the event/, { GITHUB_ACTIONS: "true" }],
      [/fetch-depth: 0/, github("pull_request", PULL)],
      [/fetch-depth: 0/, push(one)],
      [/git fetch origin main/, MERGE_REQUEST],
    ]
  ) Object.assign(shallow, { env }).refuses(remedy, "check", "--range", "auto");
});
