import assert from "node:assert/strict";
import { GOLDEN, openFixture } from "./support/fixture.ts";
import { accept, Project } from "./support/project.ts";
import { ruleFiles } from "./support/rules.ts";

const CACHE = ".git/countersign/cache";

Deno.test("warm gives what cold gives, with one cache carried through every fixture", async () => {
  const project = Project.repo();
  for (const name of GOLDEN.filter((name) => /^(?:validations|intents)\//.test(name))) {
    project.sh("find . -mindepth 1 -maxdepth 1 -not -name .git -exec rm -rf {} +");
    openFixture(name, project, { withCommits: false });
    const cold = await project.runSource("check", "--no-cache");
    assert.deepEqual([await project.runSource("check"), await project.runSource("check")], [cold, cold], name);
  }
  assert.ok(project.has(CACHE));
});

Deno.test("a cache that is deleted, damaged, unwritable or copied from elsewhere changes nothing", () => {
  const { project, args } = openFixture("example");
  const cold = project.run(...args, "--no-cache");
  assert.equal(project.has(CACHE), false);
  for (
    const damage of [
      `rm ${CACHE}`,
      `truncate -s 300 ${CACHE}`,
      `sed -i 's/"blocking":true/"blocking":false/' ${CACHE}`,
      `head -c 5000 /dev/urandom > ${CACHE}`,
      `rm ${CACHE}; mkfifo ${CACHE}`,
      `rm ${CACHE}; mkdir ${CACHE}`,
      "rm -r .git/countersign; touch .git/countersign",
    ]
  ) {
    project.run(...args);
    assert.equal(project.sh(damage).code, 0);
    assert.deepEqual(project.run(...args), cold, damage);
  }
});

Deno.test("a cache is believed only in the git directory that made it", () => {
  const project = Project.repo(ruleFiles("a"));
  project.run("check");
  const copy = new Project();
  copy.must("cp", "-R", `${project.dir}/.`, ".");
  copy.run("check");
  assert.notEqual(copy.read(CACHE), project.read(CACHE));
});

Deno.test("a warm cache hides no edit, even one that keeps a file's size and time", () => {
  const origin = accept(Project.repo({ ...ruleFiles("a"), "limits.txt": "1\n" }), "a", ["limits.txt"]);
  origin.commit("Review");
  for (const file of ["src/a.sql", "limits.txt", "validations/a/input.json"]) {
    const project = origin.clone();
    assert.deepEqual(project.codes(), []);
    const { mtime } = Deno.statSync(project.path(file));
    Deno.utimeSync(project.edit(file, /1(?=;|\n)/, "2").path(file), mtime, mtime);
    assert.equal(project.check().ok, false, file);
  }
});

Deno.test("run from source, it writes a cache, reads it, and gives the same result", async () => {
  const { project, args } = openFixture("example");
  const cold = await project.runSource(...args);
  const { ino } = Deno.statSync(project.path(CACHE));
  assert.deepEqual(await project.runSource(...args), cold);
  assert.equal(Deno.statSync(project.path(CACHE)).ino, ino, "nothing had to be parsed again");
});
