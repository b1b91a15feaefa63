// What a bound token survives, and what it does not, judged in a fresh clone.

import assert from "node:assert/strict";
import { attest, commitAttested, numbered, Project, scratch, testSlow } from "../../support/project.ts";
import { fc, runs } from "../../support/property.ts";

const CONFIG = "verdicts:\n  tokens: bound\n  gates:\n    - name: standards\n      paths: [src]\n";
const TEXT = numbered(30);
const EDITED = TEXT.replace("line 20", "twenty");

function reviewed(...initFlags) {
  const project = Project.repo({ "countersign.yaml": CONFIG, "src/a": TEXT }, ...initFlags);
  project.git("switch", "-qc", "topic");
  commitAttested(project, "Change", { "src/a": EDITED });
  return project;
}

const inClone = (project) => project.clone().check("--range", "origin/main..HEAD");
const codes = (project) => inClone(project).findings.map(({ code }) => code);
const amend = (project, ...flags) => project.git("commit", "-q", "--amend", "--no-edit", ...flags);
const reword = (project, from, to) => amend(project, "-m", project.git("log", "-1", "--format=%B").replace(from, to));

function onMain(project, files) {
  project.git("switch", "-q", "main");
  commitAttested(project, "Elsewhere", files);
  project.git("switch", "-q", "topic");
  return project;
}

const GREEN = {
  "a reword": (project) => reword(project, "Change", "Better words"),
  "a rebase": (project) => onMain(project, { "src/b": "x" }).git("rebase", "-q", "main"),
  "an edit outside the gate's paths": (project) => amend(project.stage({ "docs/a": "x" })),
  "a clean merge": (project) => onMain(project, { "src/a": `top\n${TEXT}` }).git("merge", "-q", "main"),
  "a clean merge over a rename": (project) =>
    onMain(project, { "src/a": null, "src/b": TEXT }).git("merge", "-q", "main"),
  "a clean octopus": (project) => {
    project.git("switch", "-qc", "side", "main");
    commitAttested(project, "Side", { "src/s": "x" });
    onMain(project, { "src/b": "x" }).git("merge", "-q", "main", "side");
  },
};
for (const [name, act] of Object.entries(GREEN)) {
  Deno.test(`stays green after ${name}`, () => {
    const project = reviewed();
    act(project);
    assert.deepEqual(codes(project), []);
  });
}

for (const format of ["sha1", "sha256"]) {
  Deno.test(`a rebase, a cherry-pick and a merge over an edit elsewhere in the file stay green (${format})`, () => {
    const project = onMain(reviewed(`--object-format=${format}`), {
      "src/a": `top\n${TEXT.replace("line 30", "end")}`,
    });
    const commit = project.git("rev-parse", "HEAD");
    project.git("merge", "-q", "main");
    assert.deepEqual(codes(project), []);
    for (
      const steps of [[["reset", "--hard", commit], ["rebase", "main"]], [["reset", "--hard", "main"], [
        "cherry-pick",
        "-x",
        commit,
      ]]]
    ) {
      for (const step of steps) project.git(...step);
      const { findings, notes } = inClone(project);
      assert.deepEqual(findings, []);
      assert.match(notes.join(), /1 verdict accepted as rebased/);
    }
  });
}

const STALE = {
  "an edit of white space": (project) => amend(project.stage({ "src/a": EDITED.replace("twenty", "twenty ") })),
  "a lost final newline": (project) => amend(project.stage({ "src/a": EDITED.trimEnd() })),
  "a mode change": (project) => project.must("chmod", "+x", "src/a") + amend(project.stage()),
  "an added file": (project) => amend(project.stage({ "src/b": "" })),
  "lowered counts": (project) => reword(project, "minor=2", "minor=0"),
  "a made-up resets": (project) => reword(project, "minor=2", "minor=2 resets=1"),
  "another reviewer's name": (project) => reword(project, "=bot", "=someone"),
  "a token from another commit": (project) => project.commit(project.git("log", "-1", "--format=%B"), { "src/b": "x" }),
  "a token from another gate": (project) =>
    reword(project, /token=.*/, attest(project, "prose", "--amend").match(/token=.*/)[0]),
  "a rebase over an edit within its context": (project) =>
    onMain(project, { "src/a": TEXT.replace("line 17", "near") }).git("rebase", "-q", "main"),
  "a conflict resolved by hand": (project) => {
    assert.equal(onMain(project, { "src/a": TEXT.replace("line 20", "theirs") }).exec("git", "rebase", "main").code, 1);
    project.stage({ "src/a": EDITED }).git("rebase", "--continue");
  },
};
for (const [name, act] of Object.entries(STALE)) {
  Deno.test(`goes stale after ${name}`, () => {
    const project = reviewed();
    act(project);
    assert.deepEqual(codes(project), ["verdict_stale"]);
  });
}

Deno.test("a hunk moved to a place that looks the same goes stale", () => {
  const block = numbered(9, "same");
  const project = Project.repo({ "countersign.yaml": CONFIG, "src/a": block + block });
  project.git("switch", "-qc", "topic");
  commitAttested(project, "Change", { "src/a": block.replace("same 5", "five") + block });
  assert.deepEqual(codes(project), []);
  amend(project.stage({ "src/a": block + block.replace("same 5", "five") }));
  assert.deepEqual(codes(project), ["verdict_stale"]);
});

Deno.test("a changed submodule pointer goes stale, whatever .gitmodules says to ignore", () => {
  const project = reviewed();
  const point = (digit) => project.git("update-index", "--add", "--cacheinfo", `160000,${digit.repeat(40)},src/sub`);
  project.stage({ ".gitmodules": '[submodule "s"]\npath = src/sub\nurl = ./s\nignore = all\n' });
  point("1");
  project.git("commit", "-q", "--allow-empty", "-m", `Point\n\n${attest(project)}`);
  assert.deepEqual(codes(project), []);
  point("2");
  amend(project, "--allow-empty");
  assert.deepEqual(codes(project), ["verdict_stale"]);
});

testSlow("what a merge adds to git's own needs a verdict, and can have one", () => {
  const merges = {
    smuggled: [{ "src/b": "x" }, (project) => project.write({ "src/evil": "x" })],
    "dropping the other side": [{ "src/b": "x" }, (project) => project.write({ "src/b": null })],
    "a conflict": [{ "src/a": TEXT.replace("line 20", "theirs") }, (project) => project.write({ "src/a": EDITED })],
    "a conflict left as git left it": [{ "src/a": null }, () => {}],
  };
  for (const [name, [theirs, settle]] of Object.entries(merges)) {
    const project = onMain(reviewed(), theirs);
    project.exec("git", "merge", "--no-commit", "main");
    settle(project);
    const line = attest(project.stage());
    assert.deepEqual(project.write({ ".git/m": `Merge\n\n${line}\n` }).codes("--message", ".git/m"), [], name);
    project.commit("Merge main");
    assert.deepEqual(codes(project), ["verdict_missing"], name);
    assert.equal(attest(project, "standards", "--rev", "HEAD"), line, name);
    amend(project, "-m", `Merge main\n\n${line}`);
    assert.deepEqual(codes(project), [], name);
  }
});

Deno.test("a union merge is git's own, and checking a merge writes no object", () => {
  const project = Project.repo({
    "countersign.yaml": CONFIG,
    ".gitattributes": "src/log merge=union\n",
    "src/log": "a\n",
  });
  project.git("switch", "-qc", "topic");
  commitAttested(project, "Ours", { "src/log": "a\nours\n" });
  onMain(project, { "src/log": "a\ntheirs\n" }).git("merge", "-q", "main");
  amend(project.stage({ other: "x" }));
  const objects = project.git("count-objects");
  assert.deepEqual([project.codes("--range", "main..HEAD"), project.git("count-objects")], [[], objects]);
});

Deno.test("the root commit, odd file names and a linked work tree are bound like any other", () => {
  const project = Project.repo();
  project.sh(String.raw`mkdir src; printf x > "$(printf 'src/latin-\351')"`);
  const odd = {
    "src/a b": "x",
    'src/"q"': "x",
    "src/new\nline": "x",
    "src/ünï 😀": "x",
    "src/:colon": "x",
    "src/-dash": "x",
    "src/back\\slash": "x",
  };
  commitAttested(project, "Root", { "countersign.yaml": CONFIG, ...odd });
  const linked = new Project({}, scratch());
  project.git("worktree", "add", "-q", "-b", "side", linked.dir);
  commitAttested(linked, "Linked", { "src/ünï 😀": "y" });
  assert.deepEqual(linked.codes("--range", "HEAD"), []);
  project.sh(String.raw`git mv "$(printf 'src/latin-\351')" "$(printf 'src/latin-\352')"`);
  amend(project);
  assert.deepEqual(project.codes("--range", "HEAD"), ["verdict_stale"]);
});

Deno.test("no git setting moves a token", () => {
  const project = onMain(reviewed(), { "src/a": `top\n${TEXT}` });
  project.git("rebase", "-q", "main");
  const line = attest(project.stage({ "src/a": null, "src/é": EDITED, "src/b": "x\n" }));
  const settings = {
    "diff.renames": "copies",
    "diff.algorithm": "patience",
    "diff.context": "9",
    "diff.noprefix": "true",
    "diff.orderFile": "absent",
    "diff.relative": "true",
    "diff.ignoreSubmodules": "all",
    "diff.external": "false",
    "core.autocrlf": "true",
    "core.quotepath": "false",
    "core.abbrev": "5",
    "color.ui": "always",
    "color.diff": "always",
    "format.pretty": "oneline",
    "i18n.logOutputEncoding": "UTF-16",
    "log.showSignature": "true",
    "log.showRoot": "false",
    "log.follow": "true",
    "log.decorate": "full",
    "log.diffMerges": "combined",
    "trailer.separators": "=",
  };
  project.git("commit", "-q", "-m", `Rename\n\n${line}`);
  for (const [key, value] of Object.entries(settings)) project.git("config", key, value);
  assert.equal(attest(project, "standards", "--amend"), line);
  assert.deepEqual(project.codes("--range", "HEAD"), []);
});

testSlow("any mutation of a bound change turns the check red", async () => {
  const project = reviewed();
  const message = project.git("log", "-1", "--format=%B");
  await fc.assert(
    fc.property(
      fc.nat(EDITED.length),
      fc.nat(1),
      fc.constantFrom("", " ", "\n", "\r", "x", "\0"),
      (at, gone, added) => {
        const mutated = EDITED.slice(0, at) + added + EDITED.slice(at + gone);
        fc.pre(mutated !== EDITED);
        amend(project.stage({ "src/a": mutated }), "-m", message);
        assert.match(
          (project.run("check", "--range", "main..HEAD", "--only", "verdicts")).stderr,
          /verdict_stale/,
        );
      },
    ),
    runs(20),
  );
});
