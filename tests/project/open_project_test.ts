// A project that stays open, as a server would hold it.

import assert from "node:assert/strict";
import { openCache } from "../../lib/project/cache/cache.ts";
import { withProject } from "../../lib/project/project.ts";
import { runChecks } from "../../lib/project/run_checks.ts";
import { accept, Project } from "../support/project.ts";
import { ruleFiles } from "../support/rules.ts";

const codesOf = async (open, options = {}) => (await runChecks(open, options)).findings.map(({ code }) => code);

Deno.test("an open project judges unsaved text, new files too, and goes back to the disk", async () => {
  const project = accept(Project.repo(ruleFiles("a")), "a");
  await withProject({ cwd: project.dir, env: Deno.env }, async (open) => {
    open.setBuffer("src/a.sql", "-- {anchor}`a`\nselect 2;\n");
    open.setBuffer("new/b.sql", "-- {anchor}`b`\n");
    assert.deepEqual(await codesOf(open), ["anchor_unknown", "validation_stale"]);
    for (const path of ["src/a.sql", "new/b.sql"]) open.setBuffer(path, null);
    assert.deepEqual(await codesOf(open), []);
  });
});

Deno.test("an open project notices a commit, a checkout and a changed config", async () => {
  const project = Project.repo({ "countersign.yaml": "verdicts: { gates: [standards] }\n" });
  project.git("branch", "base");
  await withProject({ cwd: project.dir, env: Deno.env }, async (open) => {
    const options = { range: "base..HEAD" };
    assert.deepEqual(await codesOf(open, options), []);
    project.commit("Unreviewed", ruleFiles("a"));
    assert.deepEqual(await codesOf(open, options), ["verdict_missing", "validation_missing"]);
    project.write({ "countersign.yaml": "levels: { validation_missing: off }\n" });
    assert.deepEqual(await codesOf(open, { only: ["validations"] }), []);
    project.git("switch", "-qf", "base");
    assert.deepEqual(await codesOf(open, options), []);
  });
});

Deno.test("a check can be cancelled, and the project goes on", async () => {
  await withProject({ cwd: Project.repo(ruleFiles("a")).dir, env: Deno.env }, async (open) => {
    const controller = new AbortController();
    const running = runChecks(open, { signal: controller.signal });
    controller.abort(new Error("superseded"));
    await assert.rejects(running, /superseded/);
    assert.deepEqual(await codesOf(open), ["validation_missing"]);
  });
});

Deno.test("the cache answers from its new entries, and keeps only a file's latest versions", async () => {
  const cache = openCache(null);
  const parsed = [];
  const parse = (path, content) => cache.through("kind", path, content, () => parsed.push(`${path} ${content}`));
  await parse("other", "1");
  for (const content of ["1", "1", "2", "3", "4", "5", "5", "1"]) await parse("a", content);
  await parse("other", "1");
  assert.deepEqual(parsed, ["other 1", "a 1", "a 2", "a 3", "a 4", "a 5", "a 1"]);
});
