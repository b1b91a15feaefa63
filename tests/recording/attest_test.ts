import assert from "node:assert/strict";
import { attest, commitAttested, newKey, numbered, Project, scratch, testBinary } from "../support/project.ts";

const CONFIG =
  "verdicts:\n  tokens: bound\n  gates:\n    - name: standards\n      paths: [src]\n    - name: prose\n      paths: docs\n      advisory: true\n";
const COUNTS = ["--reviewer", "bot", "--moderate", "0", "--minor", "0"];

function hooked(config = CONFIG) {
  const project = Project.repo({ "countersign.yaml": config, "src/a": "1\n", "src/b": "1\n" });
  project.ok("init", "--hooks");
  project.write({ ".agents": null });
  return project;
}

const commit = (project, ...args) => project.exec("git", "commit", "-q", ...args);
const lastMessage = (project) => project.git("log", "-1", "--format=%B");

testBinary("the hooks refuse an unreviewed commit, and add the trailer to a reviewed one", () => {
  const project = hooked().stage({ "src/a": "2\n" });
  assert.match(commit(project, "-m", "Change").stderr, /verdict_missing/);
  const line = attest(project, "standards", "--transcript", "secret-id");
  assert.equal(commit(project, "-m", "Change").code, 0);
  assert.equal(lastMessage(project), `Change\n\n${line}`);
  assert.match(project.read(".git/countersign/diary.jsonl"), /secret-id/);
  project.stage({ "src/a": "3\n" }).git("commit", "-q", "--no-verify", "-m", "Skip the hook");
  assert.deepEqual(project.codes("--range", "HEAD"), ["verdict_missing"]);
});

testBinary("`commit -a` and `commit PATH` are judged by their temporary index", () => {
  const project = hooked();
  attest(project.stage({ "src/a": "2\n" }));
  project.git("reset", "-q");
  project.write({ "src/b": "2\n" });
  assert.match(commit(project, "-am", "Both").stderr, /verdict_missing/);
  assert.equal(commit(project, "-m", "One", "src/a").code, 0);
  attest(project.stage());
  project.git("reset", "-q");
  assert.equal(commit(project, "-am", "Other").code, 0);
  assert.deepEqual(project.codes("--range", "HEAD"), []);
});

testBinary("a reword keeps its verdict, an amend needs a new one, and the next commit gets neither", () => {
  const project = hooked();
  const line = attest(project.stage({ "src/a": "2\n" }));
  commit(project, "-m", "Change");
  assert.equal(commit(project, "--amend", "-m", "Reworded").code, 0);
  assert.equal(lastMessage(project), `Reworded\n\n${line}`);
  assert.match(
    commit(project.stage({ "src/b": "2\n" }), "--amend", "--no-edit").stderr,
    /verdict_stale.*changed since the review: src\/b/,
  );
  const again = attest(project, "standards", "--amend");
  assert.equal(commit(project, "--amend", "--no-edit").code, 0);
  assert.equal(lastMessage(project), `Reworded\n\n${again}`);
  assert.equal(commit(project.stage({ notes: "x" }), "-m", "Notes").code, 0);
  assert.equal(lastMessage(project), "Notes");
  assert.deepEqual(project.codes("--range", "HEAD"), []);
});

testBinary("a clean merge passes the hooks with no verdict, and a linked work tree has its own diary", () => {
  const project = hooked("verdicts:\n  gates: [standards]\n");
  const linked = new Project({}, scratch());
  project.git("worktree", "add", "-q", "-b", "side", linked.dir);
  attest(project.stage({ "src/a": "2\n" }));
  assert.match(commit(linked.stage({ "src/a": "2\n" }), "-m", "Same change").stderr, /verdict_missing/);
  attest(linked.stage({ "src/c": "x" }));
  assert.deepEqual([commit(linked, "-m", "Side").code, commit(project, "-m", "Main").code], [0, 0]);
  project.git("merge", "-q", "--no-ff", "side");
  assert.deepEqual(project.codes("--range", "HEAD"), []);
});

testBinary("a blocking verdict is printed, exits 1 and stops the commit; starting over is counted", () => {
  const project = hooked().stage({ "src/a": "2\n" });
  const { code, stdout } = project.run("attest", "standards", "--major", "1", ...COUNTS);
  assert.deepEqual([code, /major=1 .* token=cs1\.\S+\n$/.test(stdout)], [1, true]);
  assert.match(commit(project, "-m", "Change").stderr, /verdict_blocked/);
  assert.match(attest(project), / resets=1$/);
  assert.match(attest(project), / resets=1$/);
  assert.match(attest(project.stage({ "src/a": "3\n" })), / resets=2$/);
  assert.equal(commit(project, "-m", "Change").code, 0);
  assert.doesNotMatch(attest(project.stage({ "src/a": "4\n" })), /resets/);
});

testBinary("verdicts issued at the same time are all kept, and each is counted", async () => {
  const project = hooked().stage({ "src/a": "2\n" });
  const results = await Promise.all(
    [0, 1, 2, 3, 4, 5].map((minor) =>
      project.start(
        "attest",
        "standards",
        "--reviewer",
        "bot",
        "--major",
        "0",
        "--moderate",
        "0",
        "--minor",
        String(minor),
      ).done
    ),
  );
  assert.deepEqual(results.map(({ stdout }) => stdout.match(/resets=(\d)/)?.[1] ?? "0").sort(), [..."012345"]);
  assert.equal(project.read(".git/countersign/diary.jsonl").trim().split("\n").length, 6);
});

testBinary("a damaged diary line is passed over and kept", () => {
  const project = hooked().write({ ".git/countersign/diary.jsonl": '{"version": 1, "ga\n' });
  attest(project.stage({ "src/a": "2\n" }));
  assert.equal(commit(project, "-m", "Change").code, 0);
  assert.match(project.read(".git/countersign/diary.jsonl"), /^\{"version": 1, "ga\n/);
});

Deno.test("--message replaces the gate's line and keeps every other byte", () => {
  const project = Project.repo({ a: "1" }).stage({ a: "2" });
  project.git("config", "core.commentChar", ";");
  const bytes = (text) => Uint8Array.from(text, (char) => char.charCodeAt(0));
  const file = (...trailers) =>
    [
      "Caf\xe9",
      "",
      ...trailers,
      "",
      "; Comment",
      "; ------------------------ >8 ------------------------",
      "Reviewed-standards: x",
      "",
    ].join("\r\n");
  project.write({ ".git/m": bytes(file("reviewed-standards: old", " folded", "Other: kept")) });
  const line = attest(project, "standards", "--message", ".git/m");
  assert.deepEqual(Deno.readFileSync(project.path(".git/m")), bytes(file("Other: kept", line)));
  assert.deepEqual(project.codes("--message", ".git/m"), []);
});

testBinary("`agent_coauthors: drop` removes agents and keeps people", () => {
  const project = hooked("verdicts:\n  agent_coauthors: drop\n");
  const person = "Co-authored-by: Claude <claude@example.com>";
  commit(project, "--allow-empty", "-m", `Change\n\nCo-Authored-By: Agent <noreply@anthropic.com>\n${person}`);
  assert.equal(lastMessage(project), `Change\n\n${person}`);
});

testBinary("attest refuses what it cannot bind or sign, and notes nothing", () => {
  const project = hooked().stage({ "docs/a": "x" });
  project.refuses(/advisory gate/, "attest", "prose", "--major", "0", ...COUNTS);
  project.refuses(/needs --major/, "attest", "standards", ...COUNTS);
  project.refuses(/nothing is staged within the paths/, "attest", "standards", "--major", "0", ...COUNTS);
  project.refuses(/--major takes a whole number/, "attest", "other", "--major", "-1", ...COUNTS);
  project.refuses(/one word/, "attest", "prose", ...COUNTS.with(1, "two words"));
  project.refuses(/not a gate name/, "attest", "by", "--major", "0", ...COUNTS);
  project.refuses(/not a plain Ed25519 key/, "attest", "prose", ...COUNTS, "--key", newKey("ecdsa").file);
  project.refuses(/cannot sign with/, "attest", "prose", ...COUNTS, "--key", "absent");
  project.refuses(/cannot read absent/, "attest", "prose", ...COUNTS, "--message", "absent");
  assert.ok(!project.has(".git/countersign/diary.jsonl"));
  assert.match(project.ok("attest", "prose", ...COUNTS), /^Reviewed-prose: reviewer=bot major=0 /);
});

Deno.test("a key held by ssh-agent signs through its public half", () => {
  const key = newKey();
  const project = Project.repo({ "countersign.yaml": "verdicts:\n  signers: keys\n", keys: `bot ${key.public}\n` })
    .stage({ a: "x" });
  const script = `ssh-add -q ${key.file} && rm ${key.file} && countersign attest g --major 0 ${
    COUNTS.join(" ")
  } --key ${key.file}.pub`;
  project.commit(`Change\n\n${project.must("ssh-agent", "sh", "-c", script)}`);
  assert.deepEqual(project.codes(), []);
});

Deno.test("a signature does not move to another token", () => {
  const key = newKey();
  const project = Project.repo({ "countersign.yaml": "verdicts:\n  signers: keys\n", keys: `bot ${key.public}\n` });
  commitAttested(project, "Signed", { a: "x" }, "--key", key.file);
  const signature = project.git("log", "-1", "--format=%B").split(".").at(-1);
  project.commit(`Forged\n\n${attest(project.stage({ a: "y" }))}.${signature}`);
  assert.deepEqual(project.codes("--range", "HEAD"), ["verdict_bad_signature"]);
});

Deno.test("a change whose parent is unknown, or that has a conflict left, cannot be attested", () => {
  const flags = ["attest", "standards", ...COUNTS, "--major", "0"];
  Project.repo().stage({ a: "1" }).refuses(/no commit to amend/, ...flags, "--amend");
  const project = Project.repo({ a: "1\n" });
  project.commit("Second", { a: "2\n" });
  const shallow = project.clone("--depth=1");
  shallow.refuses(/not in this clone/, ...flags, "--amend");
  shallow.refuses(/not in this clone/, ...flags, "--rev", "HEAD");
  project.commit("Third", { a: "3\n" });
  assert.equal(project.sh("git revert -n HEAD~").code, 1);
  project.refuses(/conflict/, ...flags);
});

Deno.test("a verdict from the diary follows its edit onto a changed file, unless rebased is refused", () => {
  for (const [rebased, lines] of [["accept", 1], ["refuse", 0]]) {
    const text = numbered(30);
    const project = Project.repo({ "countersign.yaml": `${CONFIG}  rebased: ${rebased}\n`, "src/a": text });
    const added = () => {
      project.write({ ".git/message": "Change\n" }).ok("trailers", ".git/message");
      return project.read(".git/message").split("Reviewed-").length - 1;
    };
    attest(project.stage({ "src/a": `${text}last\n` }));
    assert.equal(added(), 1);
    project.commit("Elsewhere", { "src/a": `first\n${text}` });
    project.stage({ "src/a": `first\n${text}last\n` });
    assert.equal(added(), lines);
  }
});
