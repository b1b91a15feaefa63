// Every parser we wrote, on damaged copies of the fixtures: a finding or a refusal, never a crash or an escape code.

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { damage, damaged, place, SIGNS_OF_A_CRASH } from "../support/damage.ts";
import { FIXTURES, GOLDEN, openFixture } from "../support/fixture.ts";
import { Project, testSlow } from "../support/project.ts";
import { fc, runs } from "../support/property.ts";

const COMMANDS = { validations: ["review", "status"], intents: ["intent", "status"], verdicts: ["check"] };

for (const [group, command] of Object.entries(COMMANDS)) {
  testSlow(`a damaged file among the ${group} never crashes a command`, () => {
    const names = GOLDEN.filter((name) => name.startsWith(group));
    const opened = new Map();
    function open(name) {
      const { project, args } = openFixture(name, undefined, { withCommits: false });
      return { project, args, files: project.sh("find . -type f | sort").stdout.split("\n").filter(Boolean) };
    }
    fc.assert(
      fc.property(fc.noBias(fc.constantFrom(...names)), place, damage, (name, choice, edits) => {
        const { project, args, files } = opened.getOrInsertComputed(name, open);
        fc.pre(files.length > 0);
        const file = files[choice % files.length];
        const bytes = Deno.readFileSync(project.path(file));
        project.write({ [file]: Buffer.from(damaged(Buffer.from(bytes).toString("latin1"), edits), "latin1") });
        const results = [project.run(...args), project.run(...command)];
        project.write({ [file]: bytes });
        for (const { stdout, stderr } of results) {
          assert.doesNotMatch(stdout + stderr, SIGNS_OF_A_CRASH, file);
        }
      }),
      runs(150),
    );
  });
}

testSlow("a damaged message of a commit never crashes the check of its range", () => {
  const names = GOLDEN.filter((name) =>
    name.startsWith("verdicts") && new Project({}, FIXTURES).has(`${name}/commits`)
  );
  const opened = new Map();
  fc.assert(
    fc.property(fc.noBias(fc.constantFrom(...names)), damage, (name, edits) => {
      const { project, args } = opened.getOrInsertComputed(name, (name) => openFixture(name));
      const head = project.git("rev-parse", "HEAD");
      const commit = Buffer.from(project.command("git", ["cat-file", "commit", head]).outputSync().stdout).toString(
        "latin1",
      );
      const start = commit.indexOf("\n\n") + 2;
      project.write({
        ".git/damaged": Buffer.from(commit.slice(0, start) + damaged(commit.slice(start), edits), "latin1"),
      });
      const id = project.git("hash-object", "-w", "--literally", "-t", "commit", ".git/damaged");
      project.git("update-ref", "HEAD", id);
      const { stdout, stderr } = project.run(...args);
      project.git("update-ref", "HEAD", head);
      assert.doesNotMatch(stdout + stderr, SIGNS_OF_A_CRASH);
      assert.match(stderr, /^(?:ok|failed): checked \d+ commit/m);
    }),
    runs(100),
  );
});
