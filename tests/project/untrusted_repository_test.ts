// Auditing a repository that somebody else prepared.

import assert from "node:assert/strict";
import { openFixture } from "../support/fixture.ts";
import { accept, BINARY, numbered, Project, testBinary, testWith } from "../support/project.ts";
import { ruleFiles } from "../support/rules.ts";

const SECRET = "outside-the-root";

function audits(project) {
  const home = new Project({ message: "Subject\n" });
  return [[], ["--staged"], ["--rev", "HEAD"], ["--range", "HEAD"], ["--range", "HEAD~..HEAD"], [
    "--message",
    home.path("message"),
  ]]
    .flatMap((flags) => [["check", ...flags], ["report", "--output", "-", ...flags]]).map((args) =>
      project.run(...args)
    );
}

testBinary("no git setting makes `check` or `report` run a program", () => {
  const { project } = openFixture("example");
  project.commit("Attributes", { ".gitattributes": "* diff=x merge=x filter=x\n", "src/both": numbered(30) });
  project.git("switch", "-qc", "side");
  project.edit("src/both", "line 2\n", "two\n").commit("Side");
  project.git("switch", "-q", "main");
  project.edit("src/both", "line 28\n", "later\n").commit("Main");
  project.git("merge", "-q", "side");
  project.sh("touch src/* docs/spec/*");
  const before = audits(project);

  const home = new Project({ trap: '#!/bin/sh\necho "$0" >> "$(dirname "$0")/sprung"\ncat\n' });
  home.sh("chmod +x trap; for hook in post-index-change reference-transaction pre-auto-gc; do ln -s trap $hook; done");
  const programs = "core.fsmonitor core.pager pager.log pager.grep core.editor core.askPass core.sshCommand " +
    "core.alternateRefsCommand diff.external diff.x.command diff.x.textconv merge.x.driver filter.x.clean " +
    "filter.x.smudge filter.x.process gpg.program gpg.ssh.program credential.helper trailer.Reviewed-standards.cmd";
  for (const key of programs.split(" ")) project.git("config", key, home.path("trap"));
  const switches = {
    "core.hooksPath": home.dir,
    "log.showSignature": "true",
    "merge.default": "x",
    "merge.renormalize": "true",
  };
  for (const [key, value] of Object.entries(switches)) project.git("config", key, value);
  project.write({ ".git/info/attributes": "* diff=x merge=x filter=x\n" });

  assert.deepEqual(audits(project), before);
  assert.equal(home.has("sprung"), false);
  project.sh("git ls-files >/dev/null </dev/null; git log -p -1 HEAD^ </dev/null");
  assert.ok(home.has("sprung"), "git itself does run them");
});

testWith(
  ["binary", "strace"],
  "checking starts only git, opens no socket, and writes only under the git directory",
  () => {
    const { project, args } = openFixture("example");
    const home = new Project();
    project.exec(
      "strace",
      "-f",
      "-z",
      "-o",
      home.path("trace"),
      "-e",
      "trace=execve,socket,connect,openat,mkdir,rename",
      BINARY,
      ...args,
    );
    const trace = home.read("trace");
    assert.deepEqual(new Set(trace.match(/(?<=execve\("[^"]*\/)[^/"]+(?=")/g)), new Set(["countersign", "git"]));
    assert.doesNotMatch(trace, /AF_INET/);
    const written = trace.match(/^.*(?:O_WRONLY|O_RDWR|mkdir\(|rename\().*/gm).filter((line) =>
      line.includes(project.dir)
    );
    assert.deepEqual(written.filter((line) => !line.includes("/.git/countersign")), []);
  },
);

const READ = [
  "countersign.yaml",
  ".countersign/baseline.json",
  "allowed",
  "spec/a.md",
  "src/a.sql",
  "limits.txt",
  "validations/a/input.json",
  "validations/a",
  "validations",
  "plan/issues/x-1.yaml",
  "plan/issues",
];

function green() {
  const config = "verdicts: { signers: allowed }\nvalidations: { specs: spec }\nintents: { dir: plan }\n";
  const project = Project.repo({ ...ruleFiles("a"), "countersign.yaml": config, allowed: "", "limits.txt": "10\n" });
  accept(project, "a", ["limits.txt"]).ok("intent", "new", "x");
  project.ok("check", "--write-baseline");
  project.commit("Records");
  return project;
}

testBinary(
  "a FIFO or a link out of the root, in place of anything that is read, is never opened and never a pass",
  () => {
    const origin = green();
    for (const path of READ) {
      for (const fifo of [true, false]) {
        const [project, outside] = [origin.clone(), new Project()];
        project.git("remote", "remove", "origin");
        project.must("mv", path, outside.path(SECRET));
        project.must(...fifo ? ["mkfifo", path] : ["ln", "-s", outside.path(SECRET), path]);
        // The signers that count are those of the commit before.
        const flags = path === "allowed" ? ["--message", "limits.txt"] : [];
        const { code, stderr } = project.exec("timeout", "60", BINARY, "check", ...flags);
        assert.ok([1, 2].includes(code) && !/internal error/.test(stderr), `${path}: ${code} ${stderr}`);
      }
    }
  },
);

testBinary("no path in a record or the config leads outside the root", () => {
  const outside = new Project({ secret: `${SECRET}\n`, "spec.md": `{anchor}\`x\` ${SECRET}\n` });
  const name = outside.dir.split("/").at(-1);
  for (const path of [outside.path("secret"), `../${name}/secret`, "link/secret", ".git/config", "src/../../x"]) {
    const { project } = openFixture("validations/clean--frozen-sage-4");
    project.must("ln", "-s", outside.dir, "link");
    const [input] = project.sh("ls validations/*/input.json").stdout.split("\n");
    const record = JSON.parse(project.read(input));
    record.fragments.push({ path, selector: { kind: "whole_file" }, contents: ["guess", ""] });
    const results = [project.write({ [input]: JSON.stringify(record) }).run("check")];
    project.git("init", "-q");
    for (const config of ["validations: { specs: PATH }", "intents: { dir: PATH }", "verdicts: { signers: PATH }"]) {
      project.write({ "countersign.yaml": config.replace("PATH", path) }).commit("Config");
      results.push(project.run("check"));
    }
    for (const { code, stderr } of results) assert.ok(code > 0 && !/outside-the-root|internal/.test(stderr), stderr);
  }
});

testBinary("a revision that looks like an option is refused, wherever it is written", () => {
  const project = green();
  for (const option of ["--output=written", "--all", "HEAD --output=written", "^--output=written"]) {
    for (const flag of ["--range", "--rev"]) {
      project.refuses(/bad revision|needs a value/, "check", `${flag}=${option}`);
    }
  }
  project.write({ "plan/gaps/x.yaml": "intent: x\nobserved_at: --output=written\n" });
  assert.ok(project.codes().includes("record_unknown_commit"));
  project.write({ "countersign.yaml": "verdicts: { since: --output=written }\n" }).refuses(
    /no commit id/,
    "check",
    "--range",
    "HEAD",
  );
  assert.equal(project.has("written"), false);
});
