// The hooks, in the cases that the model in hook_model_test.ts does not reach or may not draw.

import assert from "node:assert/strict";
import { parseInvocation } from "../../../lib/git/next_commit/invocation.ts";
import { Author } from "../../support/hook_model.ts";
import { Project, testBuilds } from "../../support/project.ts";

const counts = (major = 0) => ["--reviewer", "bot", "--major", `${major}`, "--moderate", "0", "--minor", "0"];
const authorWith = (settings) => new Author(settings, new Project().must("sh", "-c", "echo $PATH"));
const STEP = { what: "src/a", line: 0, form: ["-m", "Plain"], editor: "writes", review: "right", unstaged: false };

testBuilds("git's command line is read as git reads it", () => {
  const read = (...words) => {
    const { command, options } = parseInvocation(["git", ...words]);
    return [command, Object.fromEntries(options)];
  };
  assert.deepEqual(read("-c", "a=b", "commit", "-qm", "--amend", "--", "-e"), ["commit", {
    q: "",
    message: "--amend",
  }]);
  assert.deepEqual(read("commit", "--amen", "--no-edit", "-Sme", "--clean", "strip", "-tfile"), [
    "commit",
    { amend: "", edit: null, cleanup: "strip", template: "file" },
  ]);
});

testBuilds("a verdict goes on the commit that it is about, and on no other", () => {
  const author = authorWith({ gates: "src" });
  author.commit(STEP);
  const stamped = () => /Reviewed-/.test(author.project.git("log", "-1", "--format=%B"));
  author.commit({ ...STEP, what: "docs/a", form: ["-C", "HEAD"] });
  assert.equal(stamped(), false);
  author.commit(STEP);
  const reviewed = author.head;
  author.commit({ ...STEP, form: ["--amend", "--no-edit"], what: "src/b", review: "other" });
  assert.equal(author.head, reviewed);
  author.commit({ ...STEP, what: "nothing" });
  assert.deepEqual([author.head === reviewed, stamped()], [false, false]);
});

testBuilds("conflicts are settled under any comment character and encoding, and a clean merge can be reworded", () => {
  const author = authorWith({ gates: "all", "core.commentChar": ";", "i18n.commitEncoding": "ISO-8859-1" });
  author.commit({ ...STEP, form: ["-m", "; 12 Fix"] });
  author.rebase(STEP);
  author.merge({ ...STEP, line: 1 });
  author.merge({ ...STEP, what: "docs/a" });
  assert.ok(author.commits(["commit", "--amend", "-m", "Reworded"], { attested: true }));
  assert.equal(author.project.git("rev-list", "--count", "--merges", "HEAD"), "2");
  assert.deepEqual(author.project.codes("--range", "start..HEAD"), []);
});

testBuilds("an editor that is left as it was aborts the commit", () => {
  const author = authorWith({ gates: "all" });
  const before = author.head;
  for (const form of [[], ["-s"], ["-t", ".git/template"]]) author.commit({ ...STEP, form, editor: "quits" });
  assert.equal(author.head, before);
});

testBuilds("without git's command line, the author's date tells an empty commit from a reword", () => {
  const project = Project.repo({ "countersign.yaml": "verdicts: { gates: [{ name: src, paths: src }] }\n" });
  project.stage({ "src/a": "1\n" }).ok("attest", "src", ...counts());
  project.commit("Change");
  const stampedAt = (date) => {
    Object.assign(project.env, { GIT_INDEX_FILE: ".git/index", GIT_AUTHOR_DATE: `@${date} +0000` });
    project.write({ ".git/message": "Words\n" }).ok("trailers", ".git/message");
    return project.read(".git/message").includes("Reviewed-src");
  };
  assert.deepEqual([stampedAt(project.git("log", "-1", "--format=%at")), stampedAt(5)], [true, false]);
});

testBuilds("a branch with no config can be committed to", () => {
  const { project } = authorWith({ gates: "all" });
  project.git("switch", "-q", "--orphan", "pages");
  project.commit("Pages", { "index.html": "hi\n" });
  project.refuses(/nothing to check/, "check", "--staged");
});

testBuilds("reviewers that finish together each keep their line, and no damage or size wipes the diary", async () => {
  const project = Project.repo({ a: "0\n" }).stage({ a: "1\n" }).write({ ".git/message": "Change\n" });
  const gates = ["a", "b", "c", "d"];
  await Promise.all(gates.map((gate) => project.start("attest", gate, ...counts(), "--message", ".git/message").done));
  const linesIn = () => project.read(".git/message").match(/^Reviewed-/gm).length;
  assert.equal(linesIn(), 4);
  const diary = project.path(".git/countersign/diary.jsonl");
  Deno.writeFileSync(diary, new Uint8Array(65 * 1024 * 1024).fill(0xc3, 0, 1).fill(0x78, 1), { append: true });
  project.ok("attest", "e", ...counts());
  project.write({ ".git/message": "Change\n" }).ok("trailers", ".git/message");
  assert.equal(linesIn(), 5);
});

testBuilds("a blocking line for this change blocks wherever it stands; one for another change does not", () => {
  const project = Project.repo({ a: "0\n" }).stage({ a: "1\n" });
  const earlier = project.run("attest", "standards", ...counts(1)).stdout;
  const blocker = project.stage({ a: "2\n" }).run("attest", "standards", ...counts(1)).stdout;
  const pass = project.ok("attest", "standards", ...counts());
  const codesWith = (line) =>
    project.write({ ".git/message": `Change\n\n${line}\n\n${pass}` }).codes("--message", ".git/message");
  const older = "Reviewed-standards: reviewer=r major=2 moderate=0 minor=0 file=a";
  for (const line of [blocker, `    ${blocker}`, older]) assert.deepEqual(codesWith(line), ["verdict_blocked"], line);
  for (const line of [earlier, `> ${older}`]) assert.deepEqual(codesWith(line), [], line);
});

testBuilds(
  "older spellings are shown once, with the since that accepts them all, and a major among them is shown too",
  () => {
    const older = (major) => `Old\n\nReviewed-notes: reviewer=r major=${major} moderate=0 minor=0 file=a`;
    const project = Project.repo({ a: "0\n" });
    project.git("switch", "-qc", "side");
    project.commit(older(2));
    project.git("switch", "-q", "main");
    for (let count = 0; count < 3; count++) project.commit(older(0));
    project.git("merge", "-q", "--no-ff", "--no-edit", "side");
    const merge = project.git("rev-parse", "HEAD");
    project.commit("Later");
    const { stderr } = project.run("check", "--range", "HEAD");
    assert.ok(stderr.match(/error verdict_malformed/g).length <= 2 && stderr.includes("major=2"), stderr);
    const [, setting] = /help: to accept.*`(.*)`[^]*note: 4 trailers/.exec(stderr);
    assert.ok(setting.includes(merge));
    assert.match(
      project.write({ "countersign.yaml": setting }).run("check", "--range", "HEAD").stderr,
      /major=2[^]*^ok:/m,
    );
  },
);

testBuilds(
  "a branch that narrows a gate's paths, or softens a level, gains nothing at the hook that CI would refuse",
  () => {
    const author = authorWith({ gates: "src" });
    const { project } = author;
    project.edit("countersign.yaml", "paths: src", "paths: src/a").stage();
    author.commit({ ...STEP, what: "docs/a" });
    author.edit("src/b", 0);
    author.commit(STEP);
    assert.deepEqual(project.codes("--range", "main..HEAD"), ["policy_changed"]);
    author.edit("src/a", 5);
    project.write({ "countersign.yaml": `${project.read("countersign.yaml")}levels: { verdict_missing: off }\n` });
    assert.match(project.exec("git", "commit", "-m", "Unreviewed").stderr, /error verdict_missing/);
  },
);

testBuilds("a conflict that is settled in a rebase, and not attested, is warned of", () => {
  const author = authorWith({ gates: "src" });
  author.commit(STEP);
  author.elsewhere("main", "main", STEP);
  author.project.exec("git", "rebase", "main");
  author.resolve();
  assert.match(author.project.exec("git", "rebase", "--continue").stderr, /the range check will refuse this commit/);
});
