// Real records from the three original tools. They are other people's, so they live outside the project.

import assert from "node:assert/strict";
import { join } from "node:path";
import { Project, ROOT } from "../support/project.ts";

const shared = new Project({}, join(ROOT, "../shared"));
const ignore = !shared.has("samples/README.md");
const test = (name, fn) => Deno.test({ name: ignore ? `${name} (skipped: ../shared is absent)` : name, ignore, fn });

function sample(name) {
  const project = new Project();
  project.must("cp", "-R", `${shared.path(`samples/${name}`)}/.`, ".");
  project.must("chmod", "-R", "u+w", ".");
  return project;
}

const found = (project) => project.check().findings.map(({ code, subject }) => `${code} ${subject}`);

function checkMessage(project, ...flags) {
  return JSON.parse((project.run("check", "--format", "json", "--message", "MESSAGE", ...flags)).stdout);
}

test("each shared verdict case gives its result", () => {
  const project = Project.repo();
  for (
    const { name, message, expect, reason = "", commentChar = "#" } of JSON.parse(shared.read("cases/verdicts.json"))
  ) {
    project.write({ MESSAGE: message }).git("config", "core.commentChar", commentChar);
    const { findings } = checkMessage(project, "--gate", "standards");
    assert.deepEqual(findings.map(({ code }) => code), expect === "pass" ? [] : [`verdict_${expect}`], name);
    assert.ok(findings.every(({ message }) => message.includes(reason)), name);
  }
});

test("real trailers give each gate's result", () => {
  const project = new Project();
  for (const { from, message, expect } of JSON.parse(shared.read("samples/verdicts/trailers.json"))) {
    const { findings } = checkMessage(project.write({ MESSAGE: message }));
    const results = Object.fromEntries(findings.map(({ subject, code }) => [subject, code.replace("verdict_", "")]));
    assert.deepEqual(
      results,
      Object.fromEntries(Object.entries(expect).filter(([, result]) => result !== "pass")),
      from,
    );
  }
});

test("the Majordomus sample passes, until work starts without its critique", () => {
  const project = sample("majordomus");
  assert.deepEqual(found(project), []);
  project.edit(".ai/repo/project/issues/I1901.yaml", /$/, "started_at: 2026-09-16\n");
  assert.deepEqual(found(project.write({ ".ai/repo/project/critiques": null })), [
    "executing_without_critique intent-planning",
  ]);
});

test("the SAGE sample passes, and goes stale only where it should", () => {
  const project = sample("sage");
  assert.equal(project.check().checked.anchors, 2);
  assert.deepEqual(found(project.edit("md/design/message-queue.md", /^/, "A new line.\n\n")), []);
  assert.deepEqual(found(project.edit("src/limits.rs", "= 2", "= 3")), ["validation_stale message_queue.bounded"]);
});
