// What each release wrote and printed, frozen by scripts/freeze.ts. Later releases may add to it, and change none of it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import * as library from "../lib/mod.ts";
import { FIXTURES } from "./support/fixture.ts";
import { Project, ROOT } from "./support/project.ts";

/** Sentences for people, which may be reworded. */
const PROSE = new Set(["help", "description"]);

function assertKeeps(now, then, path) {
  if (typeof then !== "object" || then === null) return assert.equal(now, then, path);
  if (Array.isArray(then)) assert.equal(now.length, then.length, `${path}: ${JSON.stringify(now)}`);
  for (const [key, value] of Object.entries(then)) {
    if (PROSE.has(key)) assert.equal(typeof now[key], typeof value, `${path}.${key}`);
    else if (key === "notes") assert.deepEqual(value.filter((note) => !now.notes.includes(note)), [], path);
    else assertKeeps(now[key], value, `${path}.${key}`);
  }
}

const releases = [...Deno.readDirSync(join(FIXTURES, "releases"))].filter(({ isDirectory }) => isDirectory);

for (const { name } of releases) {
  const frozen = new Project({}, join(FIXTURES, "releases", name));
  const surface = JSON.parse(frozen.read("surface.json"));

  const restored = () => {
    const project = Project.repo();
    project.must("sh", "-c", 'git fast-import --quiet <"$0"', frozen.path("history.txt"));
    project.git("reset", "-q", "--hard");
    project.git("apply", "--index", frozen.path("staged.patch"));
    return project.write({ ".git/countersign/diary.jsonl": frozen.read("diary.jsonl") });
  };

  Deno.test(`what ${name} stored gives the results that it printed`, () => {
    const project = restored();
    for (const { command, status, json } of JSON.parse(frozen.read("printed.json"))) {
      const { code, stdout, stderr } = project.run(...command.split(" "));
      assert.equal(code, status, `${command}\n${stdout}${stderr}`);
      assertKeeps(JSON.parse(stdout), json, command);
    }
  });

  Deno.test(`the hooks of ${name} commit the verdict in its diary, and refuse a change without one`, () => {
    const project = restored();
    project.must("sh", "-c", 'cp "$0"/* .git/hooks && chmod +x .git/hooks/*', frozen.path("hooks"));
    project.git("commit", "-qm", "Staged");
    const { token } = JSON.parse(frozen.read("diary.jsonl").trim().split("\n").at(-1)).verdict;
    assert.ok(project.git("log", "-1", "--format=%B").includes(token));
    assert.deepEqual(project.codes("--range", "HEAD~..HEAD"), []);
    assert.match(project.stage({ new: "1\n" }).exec("git", "commit", "-m", "New").stderr, /verdict_missing/);
  });

  Deno.test(`the commands, flags, codes, schemas and config of ${name} are all there`, () => {
    const project = new Project();
    for (const [command, flags] of Object.entries(surface.flags)) {
      const help = project.ok(...command.split(" "), "--help");
      assert.deepEqual(flags.filter((flag) => !help.includes(`\n  ${flag} `)), [], command);
    }
    assertKeeps(library.CODES, surface.codes, "codes");
    assertKeeps(library.parseConfig(""), surface.defaultConfig, "config");
    const kinds = project.ok("schema").split("\n");
    assert.deepEqual(surface.schemas.filter((kind) => !kinds.includes(kind)), []);
  });

  Deno.test(`a program written against the library of ${name} compiles and runs`, () => {
    for (const [key, type] of Object.entries(surface.exports)) assert.equal(typeof library[key], type, key);
    // In this process's environment, whose cache has the packages.
    const args = ["run", "-A", "--check", frozen.path("program.ts"), restored().dir];
    execFileSync(Deno.execPath(), args, { cwd: ROOT, stdio: "pipe" });
  });
}
