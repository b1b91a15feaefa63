import assert from "node:assert/strict";
import { commitAttested, newKey, Project } from "../../support/project.ts";

const GATE = "verdicts:\n  gates: [standards]\n";
const TYPED = "Reviewed-standards: reviewer=bot major=0 moderate=0 minor=0 token=1";

function onBranch(config = GATE, files = {}) {
  const project = Project.repo({ "countersign.yaml": config, ...files });
  project.git("switch", "-qc", "topic");
  return project;
}

const errors = (project, range = "main..HEAD") =>
  project.check("--range", range).findings.filter(({ level }) => level === "error").map(({ code }) => code);

Deno.test("one git process reads a range, however long", () => {
  const project = onBranch();
  const after = (count) => {
    for (let index = 0; index < count; index++) commitAttested(project, "Change", { [`f${count}-${index}`]: "x" });
    return project.gitProcesses("check", "--range", "main..HEAD", "--only", "verdicts");
  };
  const [few, many] = [after(1), after(8)];
  assert.equal(many.length, few.length);
  assert.equal(many.filter((line) => line.includes("git log")).length, 1);
});

Deno.test("a shallow clone that cuts the range says how to fetch the rest", () => {
  const project = onBranch();
  for (const name of ["a", "b", "c"]) project.commit(`Add\n\n${TYPED}`, { [name]: "x" });
  const clone = project.clone("--depth=2");
  clone.refuses(/shallow clone.*git fetch --unshallow/, "check", "--range", "HEAD");
  clone.refuses(/shallow clone.*git fetch --unshallow/, "check", "--range", "HEAD~3..HEAD");
  assert.deepEqual(clone.codes("--range", "HEAD~1..HEAD"), []);
  const detached = project.clone("--depth=1");
  detached.git("switch", "-q", "--detach");
  detached.refuses(/git fetch --unshallow/, "check");
});

Deno.test("a shallow clone is no obstacle when no verdict is asked for", () => {
  const project = Project.repo({ "countersign.yaml": "version: 1\n" });
  project.commit("More");
  assert.deepEqual(project.clone("--depth=1").codes(), []);
});

Deno.test("ends that share no ancestor are refused", () => {
  const project = onBranch();
  project.git("switch", "-q", "--orphan", "other");
  project.commit(`Unrelated\n\n${TYPED}`, { a: "x" });
  project.refuses(/share no ancestor.*fetch/, "check", "--range", "main..other");
});

Deno.test("a partial clone that lacks the base's config is refused, and fetches nothing", () => {
  const project = onBranch();
  project.commit("Drop the rules", { "countersign.yaml": "version: 1\n" });
  project.git("config", "uploadpack.allowFilter", "true");
  const clone = project.clone("--filter=blob:none");
  clone.refuses(/partial clone|--filter/, "check", "--range", "origin/main..HEAD");
});

Deno.test("by default the commits ahead of the upstream are judged, from any subfolder", () => {
  const clone = onBranch(GATE, { "src/a": "x" }).clone();
  assert.equal(clone.check().checked.commits, 0);
  clone.commit("One", { b: "x" });
  clone.commit(`Two\n\n${TYPED}`, { c: "x" });
  const { checked, findings } = new Project({}, clone.path("src")).check();
  assert.deepEqual([checked.commits, findings.map(({ commit }) => commit)], [2, [clone.git("rev-parse", "HEAD~")]]);
  assert.deepEqual(clone.codes("--staged"), []);
});

Deno.test("a range cannot remove its own gate, lower its level, move since or accept itself", () => {
  const loosenings = [
    (project) => project.write({ "countersign.yaml": null }),
    (project) => project.write({ "countersign.yaml": `${GATE}levels:\n  verdict_missing: off\n` }),
    (project) => project.write({ "countersign.yaml": `${GATE}  since: "${project.git("rev-parse", "HEAD")}"\n` }),
    (project) => project.ok("check", "--range", "main..HEAD", "--write-baseline"),
  ];
  for (const loosen of loosenings) {
    const project = onBranch();
    project.commit("Unreviewed", { a: "x" });
    loosen(project);
    project.commit(`Loosen\n\n${TYPED}`);
    const removal = project.has("countersign.yaml") ? [] : ["gate_removed"];
    assert.deepEqual(project.codes("--range", "main..HEAD"), ["verdict_missing", ...removal, "policy_changed"]);
  }
});

Deno.test("a key added in the same range signs nothing", () => {
  const [trusted, added] = [newKey(), newKey()];
  const project = onBranch(`${GATE}  signers: keys\n`, { keys: `bot ${trusted.public}\n` });
  commitAttested(project, "Add my key", { keys: `bot ${trusted.public}\nbot ${added.public}\n` }, "--key", added.file);
  assert.deepEqual(project.codes("--range", "main..HEAD"), ["verdict_bad_signature", "policy_changed"]);
});

Deno.test("a branch from before a gate is held to the base's gate", () => {
  const project = onBranch("version: 1\n");
  project.commit("Unreviewed", { a: "x" });
  project.git("switch", "-q", "main");
  project.commit(`Add a gate\n\n${TYPED}`, { "countersign.yaml": GATE });
  project.git("switch", "-q", "topic");
  assert.deepEqual([errors(project), errors(project, "main...HEAD")], [["verdict_missing"], ["verdict_missing"]]);
});

Deno.test("over all history, a gate re-scoped or a key retired later leaves old commits green", () => {
  const [old, next] = [newKey(), newKey()];
  const config = (paths) => `verdicts:\n  signers: keys\n  gates:\n    - name: standards\n      paths: [${paths}]\n`;
  const project = Project.repo({ "countersign.yaml": config("src"), keys: `bot ${old.public}\n` });
  commitAttested(project, "Both", { "src/a": "x", "lib/a": "x" }, "--key", old.file);
  project.commit("Only lib", { "lib/b": "x" });
  project.commit("Re-scope", { "countersign.yaml": config("src, lib") });
  project.commit("Replace the key", { keys: `bot ${next.public}\n` });
  commitAttested(project, "Lib", { "lib/c": "x" }, "--key", next.file);
  assert.deepEqual(errors(project, "HEAD"), []);
  commitAttested(project, "Old key", { "lib/d": "x" }, "--key", old.file);
  project.commit("Unreviewed", { "lib/e": "x" });
  assert.deepEqual(errors(project, "HEAD"), ["verdict_missing", "verdict_bad_signature"]);
});

Deno.test("a token holds under other paths only if it covers the files that the base requires", () => {
  const config = (paths) => `verdicts:\n  gates:\n    - name: standards\n      paths: [${paths}]\n`;
  const change = { "src/a": "x", "lib/a": "x", "docs/a": "x" };
  for (
    const [base, own, expected] of [[config("src"), "src, lib", []], ["version: 1\n", "src", []], [
      config("src, lib"),
      "src",
      ["verdict_stale"],
    ], [config("src"), "lib, docs", ["verdict_stale"]]]
  ) {
    const project = onBranch(base);
    const start = project.git("rev-parse", "main");
    project.git("branch", "-f", "main", project.commit("Re-scope", { "countersign.yaml": config(own) }));
    const attested = commitAttested(project, "Change", change);
    project.git("branch", "-f", "main", start);
    project.git("reset", "-q", "--soft", "main");
    project.git("commit", "-q", "-C", attested);
    assert.deepEqual(errors(project), expected, own);
  }
});

Deno.test("a replace ref or a graft hides no commit", () => {
  const project = onBranch();
  const bad = project.commit("Unreviewed", { a: "x" });
  const tip = commitAttested(project, "Reviewed", { b: "x" });
  project.write({ ".git/info/grafts": `${tip} ${project.git("rev-parse", "main")}\n` });
  project.git("replace", bad, project.git("commit-tree", "-p", "main", "-m", `Fine\n\n${TYPED}`, `${bad}^{tree}`));
  assert.deepEqual(project.check("--range", "main..HEAD").findings.map(({ commit }) => commit), [bad]);
});

Deno.test("no subject exempts a commit", () => {
  const project = onBranch();
  for (const subject of ["Merge branch 'x'", "fixup! Start", 'Revert "Start"']) project.commit(subject, { a: subject });
  assert.deepEqual(errors(project), Array(3).fill("verdict_missing"));
});

Deno.test("under squash merges each pull request is checked, and main's squashed commits do not weigh on the next", () => {
  const project = onBranch(`${GATE}  tokens: bound\n`);
  commitAttested(project, "One", { a: "x" });
  commitAttested(project, "Two", { b: "x" });
  assert.deepEqual(errors(project), []);
  const messages = project.git("log", "--format=* %B", "main..topic");
  project.git("switch", "-q", "main");
  project.git("merge", "-q", "--squash", "topic");
  project.commit(`One and two\n\n${messages}`);
  assert.deepEqual(errors(project, "HEAD~..HEAD"), ["verdict_stale"]);
  assert.deepEqual(project.codes("--only", "validations,intents"), []);
  project.git("switch", "-qc", "next");
  commitAttested(project, "Three", { c: "x" });
  assert.deepEqual(errors(project), []);
});

Deno.test("a token or a signature that is cut short or respelled is refused", () => {
  const key = newKey();
  const project = onBranch(`${GATE}  signers: allowed\n`, { allowed: `bot ${key.public}\n` });
  commitAttested(project, "Change", { a: "1" }, "--key", key.file);
  const message = project.git("log", "-1", "--format=%B");
  const codesWith = (text) => {
    project.git("commit", "-q", "--amend", "-m", text);
    return project.codes("--range", "main..HEAD");
  };
  // The last character of 64 bytes in base64 has spare bits.
  const respelled = message.slice(0, -1) + String.fromCharCode(message.charCodeAt(message.length - 1) + 1);
  assert.deepEqual([message, message.slice(0, -2), respelled, message.replace(/cs1\..*/, "cs1.cut")].map(codesWith), [
    [],
    ["verdict_bad_signature"],
    ["verdict_bad_signature"],
    ["verdict_stale"],
  ]);
});

Deno.test("a shallow clone that holds the whole range is judged, with its merges, though it lacks `since`", () => {
  const project = Project.repo({ a: "1" });
  project.commit("Gate", { "countersign.yaml": `${GATE}  since: ${project.git("rev-parse", "HEAD")}\n` });
  project.git("switch", "-qc", "side");
  commitAttested(project, "Side", { b: "1" });
  project.git("switch", "-qc", "topic", "main");
  project.commit("Unreviewed", { c: "1" });
  project.git("merge", "-q", "side");
  const shallow = project.clone("--depth=3");
  assert.equal(shallow.git("rev-parse", "--is-shallow-repository"), "true");
  assert.deepEqual(shallow.codes("--range", "HEAD~2..HEAD"), ["verdict_missing"]);
});

Deno.test("a second root that is merged into a range is judged, not taken for missing history", () => {
  const project = onBranch();
  project.git("switch", "-q", "--orphan", "other");
  project.commit("Root", { b: "1" });
  project.git("switch", "-q", "topic");
  project.git("merge", "-q", "--allow-unrelated-histories", "other");
  assert.deepEqual(project.codes("--range", "main..HEAD"), ["verdict_missing"]);
});

Deno.test("a range that breaks the config cannot hide a stale token behind it", () => {
  const project = onBranch();
  commitAttested(project, "Change", { a: "1" });
  project.stage({ "countersign.yaml": "[" }).git("commit", "-q", "--amend", "--no-edit");
  project.write({ "countersign.yaml": GATE });
  assert.deepEqual(project.codes("--range", "main..HEAD"), ["verdict_stale", "policy_changed"]);
});
