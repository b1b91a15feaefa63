import assert from "node:assert/strict";
import { GOLDEN, openFixture } from "../support/fixture.ts";
import { accept, Project, testSlow } from "../support/project.ts";
import { fc, runs } from "../support/property.ts";
import { ruleFiles } from "../support/rules.ts";

function findings(project, ...flags) {
  const { code, stdout, stderr } = project.run(
    "check",
    "--only",
    "validations,intents",
    "--format",
    "json",
    ...flags,
  );
  assert.doesNotMatch(stderr, /internal error/);
  assert.equal(code === 2, stdout === "", stderr);
  return stdout ? JSON.parse(stdout).findings : stderr;
}

Deno.test("a record mended but not staged is red, and an unstaged edit does not make a good commit red", () => {
  const project = accept(Project.repo(ruleFiles("a")), "a");
  assert.deepEqual([project.codes(), project.codes("--staged")], [[], ["validation_missing"]]);
  project.commit("Review");
  project.edit("src/a.sql", "1", "2").write({ "spec/new.md": "{anchor}`b` Untracked.\n" });
  assert.deepEqual([project.codes("--staged"), project.codes("--rev", "HEAD")], [[], []]);
  assert.deepEqual(project.codes("--rev", "HEAD~"), ["validation_missing"]);
  project.git("add", "src");
  assert.deepEqual(project.edit("src/a.sql", "2", "1").codes("--staged"), ["validation_stale"]);
});

Deno.test("the config is the snapshot's too", () => {
  const project = Project.repo(ruleFiles("a")).write({ "countersign.yaml": "version: 1\n" }).stage();
  project.write({ "countersign.yaml": "levels: { validation_missing: off }\n" });
  assert.deepEqual([project.codes(), project.codes("--staged")], [[], ["validation_missing"]]);
});

Deno.test("the index and a commit take as many git processes for many records as for one", () => {
  const count = (names) => {
    const project = Project.repo(ruleFiles(...names));
    for (const name of names) accept(project, name).ok("intent", "new", name);
    project.commit("Records");
    return [["--staged"], ["--rev", "HEAD"]].map((flags) => project.gitProcesses("check", ...flags).length);
  };
  assert.deepEqual(count(["a"]), count(["a", "b", "c", "d"]));
});

testSlow("the work tree, the index and a commit agree on the same content", async () => {
  const cases = GOLDEN.filter((name) => /^(?:validations|intents)\//.test(name));
  await fc.assert(
    fc.property(fc.constantFrom(...cases), fc.constantFrom(...cases), (first, second) => {
      const { project } = openFixture(first);
      // Where the two cases clash, as with a file and a directory of one name, the copy leaves the first.
      project.exec("cp", "-RPn", `${openFixture(second).project.dir}/.`, ".");
      project.sh("rm -rf .git; find . -type d -empty -delete");
      project.git("init", "-q");
      project.commit("All");
      const onDisk = findings(project);
      assert.deepEqual([findings(project, "--staged"), findings(project, "--rev", "HEAD")], [
        onDisk,
        onDisk,
      ]);
    }),
    runs(25),
  );
});

testSlow("compared as text, any mutation of reviewed text turns the check red", async () => {
  const reviewed = {
    "spec.md": "{anchor}`a` At most *five* tries,\nthen stop.",
    "a.py": "# {anchor}`a`\n@cached\ndef tries(n):\n    return min(n, 5)  # capped",
    "test_a.py": "# {test}`a`\ndef test_tries():\n    assert tries(9) == 5",
    "a.sql": "-- {anchor}`a`<<\nselect 5;\n-- >>",
  };
  const project = accept(new Project({ ...reviewed, "countersign.yaml": "validations: { compare: text }\n" }), "a");
  assert.deepEqual(findings(project), []);
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...Object.entries(reviewed)),
      fc.nat(),
      fc.nat(2),
      fc.constantFrom("", " ", "\t", "\n", "x", "#", "'", "(", "\u00a0"),
      ([file, text], place, gone, added) => {
        // Neither a marker's comment nor the blank space around the text is part of it.
        const [body] = text.match(/(?<=`a`(?:<<)?\s)[^]*?(?=\n-- >>|$)/);
        const at = text.indexOf(body) + 1 + place % (body.length - 1);
        const mutated = text.slice(0, at) + added + text.slice(at + gone);
        fc.pre(!mutated.includes(body));
        const found = findings(project.write({ ...reviewed, [file]: mutated }));
        assert.ok(Array.isArray(found) && found.some(({ level }) => level === "error"), JSON.stringify(found));
      },
    ),
    runs(150),
  );
});

Deno.test("a config that is not staged yet still applies to --staged, with a note", () => {
  const project = Project.repo({ "plan/intents/a.yaml": "[" }).write({
    "countersign.yaml": "intents: { dir: plan }\n",
  });
  const { findings, notes } = project.check("--staged");
  assert.deepEqual([findings.map(({ code }) => code), /is not staged/.test(notes)], [["record_malformed"], true]);
});
