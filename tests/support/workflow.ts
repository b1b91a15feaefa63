// Runs the workflows that `init --ledger` wrote at 1b1a3bb, as each forge documents it. Every job has a fresh clone.

import assert from "node:assert/strict";
import { parseYaml } from "../../lib/text/yaml.ts";
import { Project } from "./project.ts";

/** The workflow's expressions are JavaScript too, but for what a missing property gives. */
function evaluate(expression, context) {
  const source = expression.replace(/(?<=\w)\.(?=\w)/g, "?.");
  return new Function(...Object.keys(context), `return ${source}`)(...Object.values(context)) ?? "";
}

const expand = (text, context) => text.replace(/\$\{\{(.*?)\}\}/g, (_, expression) => evaluate(expression, context));

function checkout(remote, commit) {
  const job = new Project();
  job.git("init", "-q");
  job.git("remote", "add", "origin", `file://${remote.dir}`);
  job.git("fetch", "-q", "origin", commit);
  job.git("checkout", "-q", "--detach", commit);
  return job;
}

function githubJob({ steps, environment }, run) {
  const { remote, commit, github, artifacts } = run;
  const temp = new Project({ "event.json": JSON.stringify(github.event) });
  const always = () => true;
  const secrets = run.environments[expand(environment, { github })] ?? {};
  const context = { github, secrets, vars: {}, runner: { temp: temp.dir }, always };
  const env = {
    ...run.env,
    GITHUB_ACTIONS: "true",
    GITHUB_EVENT_NAME: github.event_name,
    GITHUB_EVENT_PATH: temp.path("event.json"),
    GITHUB_SHA: commit,
    RUNNER_TEMP: temp.dir,
  };
  const result = { ok: true, log: "", secrets };
  let job;
  for (const step of steps) {
    const mayRun = result.ok || step.if?.includes("always()");
    if (!mayRun || (step.if && !evaluate(step.if, context))) continue;
    const path = expand(step.with?.path ?? "", context).slice(temp.dir.length + 1);
    if (step.uses?.startsWith("actions/checkout@")) {
      assert.equal(step.with.ref, undefined);
      job = checkout(remote, commit);
      job.git("fetch", "-q", "origin");
    } else if (step.uses?.startsWith("actions/upload-artifact@")) {
      if (temp.has(path)) artifacts[step.with.name] = { [path]: temp.read(path) };
    } else if (step.uses?.startsWith("actions/download-artifact@")) {
      new Project(artifacts[step.with.name], temp.path(path));
    } else {
      assert.doesNotMatch(step.run, /\$\{\{/);
      const own = Object.entries(step.env ?? {}).map(([name, value]) => [name, expand(value, context)]);
      job.env = { ...env, ...Object.fromEntries(own) };
      const { code, stdout, stderr } = job.exec("bash", "-e", "-c", step.run);
      result.log += stdout + stderr;
      result.ok &&= code === 0;
    }
  }
  return result;
}

/** Runs the workflow at `commit` for an event, and returns the required check's result with the log of all jobs. */
export function runOnGitHub({ remote, commit, name, event, key, env }) {
  const workflow = parseYaml(remote.git("show", `${commit}:.github/workflows/countersign.yml`)).value;
  assert.ok(name in workflow.on);
  const github = { event_name: name, token: "token", event: { ...event, repository: { default_branch: "main" } } };
  const environments = { "countersign-sign": { COUNTERSIGN_SIGNING_KEY: key.trim() } };
  const run = { remote, commit, github, env, environments, artifacts: {} };
  const results = {};
  for (const [id, job] of Object.entries(workflow.jobs)) {
    if (evaluate(job.if, { github, always: () => true })) results[id] = githubJob(job, run);
  }
  assert.deepEqual(results.review?.secrets ?? {}, {});
  if (name === "merge_group") assert.deepEqual(results.countersign.secrets, {});
  return { ok: results.countersign.ok, log: Object.values(results).map(({ log }) => log).join("") };
}

function extended(jobs, job) {
  return job.extends ? { ...extended(jobs, jobs[job.extends]), ...job } : job;
}

function isInPipeline({ rules }, variables) {
  const holds = (rule) => new Function("variables", `return ${rule.if.replaceAll("$", "variables.")}`)(variables);
  const rule = rules.find(holds);
  return rule !== undefined && rule.when !== "never";
}

/** Runs a pipeline at `commit`. It is `ok` when all of its jobs are. */
export function runOnGitLab({ remote, commit, variables, key, env }) {
  const jobs = parseYaml(remote.git("show", `${commit}:.gitlab/countersign.yml`)).value;
  const predefined = {
    GITLAB_CI: "true",
    CI_COMMIT_SHA: commit,
    CI_DEFAULT_BRANCH: "main",
    CI_PROJECT_ID: "1",
    // Git ignores the user and the host of a file URL.
    CI_SERVER_PROTOCOL: "file",
    CI_SERVER_FQDN: "localhost",
    CI_PROJECT_PATH: remote.dir.slice(1, -".git".length),
    ...variables,
  };
  const signing = {
    COUNTERSIGN_SIGNING_KEY: new Project({ key: key.trim() }).path("key"),
    COUNTERSIGN_PUSH_TOKEN: "t",
  };
  const result = { ok: true, log: "", jobs: [], artifacts: {} };
  for (const id of Object.keys(jobs).filter((id) => !id.startsWith("."))) {
    const definition = extended(jobs, jobs[id]);
    if (!isInPipeline(definition, predefined)) continue;
    const job = checkout(remote, commit).write(result.artifacts);
    const isSigning = definition.environment?.name === "countersign-sign";
    job.env = { ...env, ...predefined, ...isSigning ? signing : {}, TMPDIR: new Project().dir };
    const script = [...definition.before_script, ...definition.script].join("\n");
    const { code, stdout, stderr } = job.exec("bash", "-e", "-o", "pipefail", "-c", script);
    result.ok &&= code === 0;
    result.log += stdout + stderr;
    result.jobs.push(id);
    const { paths = [], reports = {} } = definition.artifacts ?? {};
    for (const path of [...paths, ...Object.values(reports)]) {
      if (job.has(path)) result.artifacts[path] = job.read(path);
    }
  }
  return result;
}
