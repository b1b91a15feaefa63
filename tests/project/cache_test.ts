import assert from "node:assert/strict";
import { GOLDEN, openFixture } from "../support/fixture.ts";
import { accept, Project, testSlow } from "../support/project.ts";
import { ruleFiles } from "../support/rules.ts";

const CACHE = ".git/countersign/caches/outline";

testSlow("warm gives what cold gives, with one cache carried through every fixture", () => {
  const project = Project.repo();
  for (const name of GOLDEN.filter((name) => /^(?:validations|intents)\//.test(name))) {
    project.sh("find . -mindepth 1 -maxdepth 1 -not -name .git -exec rm -rf {} +");
    openFixture(name, project, { withCommits: false });
    const cold = project.run("check", "--no-cache");
    assert.deepEqual([project.run("check"), project.run("check")], [cold, cold], name);
  }
  assert.ok(project.has(CACHE));
});

testSlow("a cache that is deleted, damaged, unwritable or copied from elsewhere changes nothing", () => {
  const { project, args } = openFixture("example");
  const cold = project.run(...args, "--no-cache");
  assert.equal(project.has(CACHE), false);
  for (
    const damage of [
      `rm ${CACHE}`,
      `truncate -s 300 ${CACHE}`,
      `sed -i 's/"blocking":true/"blocking":false/; s/"isFresh":false/"isFresh":true/' .git/countersign/caches/*`,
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

/** A file has a version only once its last change is two seconds old. */
const settled = () => new Promise((resolve) => setTimeout(resolve, 3100));

testSlow(
  "a warm cache hides no edit, even one that keeps a file's size and time, or that git is told to miss",
  async () => {
    const plain = { "limits.txt": "1\n", "notes.md": "(anchor)`b` A second rule.\n" };
    const origin = accept(Project.repo({ ...ruleFiles("a"), ...plain }), "a", ["limits.txt"]);
    origin.commit("Review");
    const edits = [
      ["src/a.sql", "1", "2"],
      ["limits.txt", "1", "2"],
      ["validations/a/input.json", '"reach": 2', '"reach": 1'],
      ["notes.md", "(anchor)", "{anchor}"],
    ];
    const blinds = [
      "true",
      "git ls-files | xargs git update-index --assume-unchanged",
      "git ls-files | xargs git update-index --skip-worktree",
      "git config core.trustctime false; git config core.checkStat minimal",
      `git config core.fsmonitor 'printf "same\\0" #'; git status; git status`,
    ];
    const cases = blinds.flatMap((blind) => edits.map((edit) => ({ project: origin.clone(), blind, edit })));
    for (const { project } of cases) project.must("sh", "-c", "git ls-files | xargs touch -d 2020-01-01; git status");
    await settled();
    for (const { project, blind, edit: [file, from, to] } of cases) {
      assert.deepEqual(project.codes(), []);
      project.must("sh", "-c", blind);
      project.edit(file, from, to).must("touch", "-d", "2020-01-01", file);
      const warm = project.check();
      assert.equal(warm.ok, false, `${file} after ${blind}`);
      assert.deepEqual(warm, project.check("--no-cache"));
    }
  },
);

testSlow("a warm check searches only the files that changed", async () => {
  const project = Project.repo({ ...ruleFiles("a"), "notes.md": "Nothing yet.\n" });
  await settled();
  const searches = (...flags) => project.gitProcesses("check", ...flags).filter((line) => / grep /.test(line));
  for (const flags of [[], ["--staged"]]) {
    assert.notDeepEqual(searches(...flags), []);
    assert.deepEqual(searches(...flags), []);
  }
  project.stage({ "notes.md": "{anchor}`b` A second rule.\n" });
  assert.deepEqual(searches("--staged").map((line) => line.includes("notes.md")), [true]);
  assert.deepEqual(project.check("--staged"), project.check("--staged", "--no-cache"));
});

Deno.test("run from source, it writes a cache, reads it, and gives the same result", () => {
  const { project, args } = openFixture("example");
  const cold = project.run(...args);
  const { ino } = Deno.statSync(project.path(CACHE));
  assert.deepEqual(project.run(...args), cold);
  assert.equal(Deno.statSync(project.path(CACHE)).ino, ino, "nothing had to be parsed again");
});
