// A request's findings over its rounds, and the answers to them.

import assert from "node:assert/strict";
import { checked } from "../../lib/mcp/answers.ts";
import { withProject } from "../../lib/project/project.ts";
import { as, counts, KEYS, ledgerConfig, squash } from "../support/ledger.ts";
import { Project, testSlow } from "../support/project.ts";
import { callsIn } from "../support/reviewer.ts";
import { disputed, LEAK, major, overruled, pushMore, REQUEST, round, withRequest } from "../support/rounds.ts";

const CLEAN = { findings: [] };
const says = (fixed, ...findings) => ({
  findings,
  earlier: Object.entries(fixed).map(([id, fixed]) => ({ id, fixed })),
});
const messagesOf = (project) => project.check(...REQUEST).findings.map(({ message }) => message.split(": ").at(-1));

for (const version of [1, 2]) {
  Deno.test(`under version ${version}, a finding keeps its id, and blocks until a round says that it is fixed`, () => {
    const project = withRequest(`version: ${version}\n${ledgerConfig()}`);
    assert.match(round(project, { findings: [LEAK] }).stderr, /F1 major: b.txt:1: It prints/);
    pushMore(project);
    const file = new Project().path("entries");
    const second = round(project, says({ F1: false }, major("It hangs.", "c.txt")), [...REQUEST, "--entries", file]);
    assert.match(second.brief, /still open\n\n```text\nF1 major/);
    assert.match(second.stderr, /F2 major: c.txt:1: It hangs[^]*still open: F1/);
    project.ok("ledger", "add", file, ...REQUEST, "--key", KEYS.ci.file);
    assert.deepEqual(messagesOf(project).sort(), ["It hangs.", "It prints the token."]);

    pushMore(project);
    const third = round(project, [says({ F2: true }), says({ F2: true })]);
    assert.deepEqual([third.code, third.calls, messagesOf(project)], [1, 2, ["It prints the token."]]);
    assert.equal(round(project, says({ F1: true })).calls, 0);
    pushMore(project);
    assert.equal(round(project, says({ F1: true })).code, 0);
    squash(project);
    assert.deepEqual(project.codes("--range", "main"), []);
  });
}

testSlow("a command that does not use the new key is read as it was", () => {
  const project = withRequest();
  round(project, { findings: [LEAK] });
  pushMore(project);
  assert.match(round(project, { findings: [LEAK] }).stderr, /blocked, major=1[^]*F1 major/);
  pushMore(project);
  assert.deepEqual([round(project, CLEAN).calls, messagesOf(project)], [1, []]);
});

testSlow("blocked lines that come back, or come in another request, bring their finding to the brief", () => {
  const project = withRequest();
  round(project, { findings: [LEAK] });
  project.commit("Mend", { "b.txt": "pass\n" });
  round(project, CLEAN);
  project.commit("Again", { "b.txt": "print( token )\n" });
  assert.match(round(project, CLEAN).brief, /in an earlier round of this request: major: b.txt:1: It prints/);
  const briefOfOther = (text) => {
    project.git("switch", "-qC", "other", "main");
    project.commit("Other", { "b.txt": text });
    return round(project, CLEAN, ["--range", "main..other", "--request", "2"]).brief;
  };
  assert.doesNotMatch(briefOfOther("harmless\n"), /It prints/);
  assert.match(briefOfOther("first\nprint(token)\n"), /in another request \(1\): major: b.txt:1: It prints/);
});

testSlow("a dispute gets one second look, which upholds the finding or withdraws it", () => {
  const project = withRequest();
  round(project, { findings: [LEAK, major("It hangs.")] });
  assert.match(project.check(...REQUEST).findings[0].help, /countersign dispute F1 [^]*countersign overrule F1 /);
  const upheld = disputed(project, "F1", "uphold");
  assert.deepEqual([upheld.code, /F1: upheld\s+(- )?I read the caller/.test(upheld.stderr)], [1, true], upheld.stderr);
  assert.match(
    upheld.folder.read("dispute.standards.brief1"),
    /The author's reason\n\n```text\nIt is a dummy[^]*\+print/,
  );
  assert.doesNotMatch(project.check(...REQUEST).findings[0].help, /dispute/);
  for (const request of ["1", "2"]) {
    const again = disputed(project, "F1", "withdraw", [...REQUEST.with(3, request), "--key", KEYS.ci.file]);
    assert.deepEqual([/disputed once/.test(again.stderr), callsIn(again.folder)], [true, []]);
  }
  assert.match(disputed(project, "f2", "withdraw").stderr, /withdrawn[^]*still open: F1/);
  assert.deepEqual(messagesOf(project), ["It prints the token."]);
  assert.equal(overruled(project, "F1").code, 0);
  squash(project);
  const audit = project.check("--range", "main");
  assert.deepEqual([audit.ok, /was overruled[^]*was withdrawn/.test(audit.notes.join())], [true, true]);
  assert.match(project.ok("ledger", "show"), /withdrew F2: I read the caller.\n +disputed: It is a dummy/);
});

testSlow("a dispute is refused where it is off, of a person's block, or with another's key", () => {
  const refusal = (project, ...rest) => {
    const { code, stderr, folder } = disputed(project, ...rest);
    assert.deepEqual([code, callsIn(folder)], [2, []]);
    return stderr;
  };
  for (
    const config of [ledgerConfig(), `version: 2\n${ledgerConfig().replace("name: ci", "name: ci, disputes: false")}`]
  ) {
    const project = withRequest(config);
    round(project, { findings: [LEAK] });
    assert.match(refusal(project, "F1", "withdraw"), /reviewer.disputes is off/);
  }
  const project = withRequest(ledgerConfig().replace("name: ci", "name: ci, disputes: true"));
  round(project, { findings: [LEAK] });
  project.run("attest", "standards", ...REQUEST, ...as("second"), ...counts(1));
  assert.match(refusal(project, "F2", "withdraw"), /F2 is second's own/);
  assert.match(refusal(project, "F3", "withdraw"), /those that do are F\d(,| and) F\d/);
  assert.match(refusal(project, "F1", "withdraw", [...REQUEST, ...as("second")]), /only ci can withdraw/);
  assert.equal(disputed(project, "F1", "withdraw").code, 1);
  assert.equal(overruled(project, "F2").code, 0);
});

testSlow("an overruling is an owner's, lasts through later pushes, and is for one request and branch", () => {
  const project = withRequest();
  project.git("branch", "release", "main");
  round(project, { findings: [LEAK] });
  assert.match(overruled(project, "F1", "second").stderr, /only one of ledger.owners/);
  assert.deepEqual([overruled(project, "F1").code, messagesOf(project)], [0, []]);
  assert.deepEqual(project.codes(...REQUEST.with(3, "2")), ["verdict_blocked"]);
  pushMore(project);
  const next = round(project, { findings: [LEAK] });
  assert.match(next.brief, /F1 major.*\nAn owner overruled it: It is public/);
  assert.deepEqual([next.code, messagesOf(project)], [0, []]);
  assert.notDeepEqual(project.codes("--range", "release..topic", "--request", "3"), []);
  squash(project);
  assert.match(project.check("--range", "main").notes.join(), /was overruled/);
});

testSlow("the next round is told of a waiver, and a waived change can be reviewed afterwards", () => {
  const project = withRequest();
  const waive = () => project.ok("waive", "standards", ...REQUEST, ...as("lead"), "--reason", "It is agreed.");
  round(project, { findings: [LEAK] });
  waive();
  pushMore(project);
  assert.match(round(project, CLEAN).brief, /It prints the token[^]*It is agreed/);
  pushMore(project);
  waive();
  squash(project);
  assert.equal(round(project, CLEAN, ["--range", "main"]).calls, 1);
  const { notes, reviews } = project.check("--range", "main");
  assert.deepEqual([reviews[0].state, /was waived by lead/.test(notes.join())], ["signed", true]);
  assert.match(project.ok("report", "--format", "csv"), /,signed,.*It is agreed/s);
});

testSlow("a major finding at a place that does not exist is sent back once, and never becomes a pass", () => {
  for (const wrong of [major("It leaks.", "nowhere.txt"), major("It leaks.", "b.txt", 90)]) {
    for (const second of [CLEAN, { findings: [wrong] }, "nonsense", { findings: [LEAK] }]) {
      const project = withRequest();
      const { code, calls, folder } = round(project, [{ findings: [wrong] }, second]);
      assert.deepEqual([code, calls, project.codes(...REQUEST)], [1, 2, ["verdict_blocked"]]);
      assert.match(folder.read("verdict.standards.brief2"), /which does not exist/);
    }
  }
});

testSlow(
  "findings that do not block reach the summary and the author's agent, and half an emoji breaks no JSON",
  async () => {
    const project = withRequest();
    round(project, { findings: [{ severity: "moderate", message: "Untested \ud83d" }] });
    project.env.GITHUB_STEP_SUMMARY = new Project().path("summary");
    project.ok("check", ...REQUEST, "--format", "github");
    assert.match(Deno.readTextFileSync(project.env.GITHUB_STEP_SUMMARY), /1 remark by reviewers[^]*Untested/);
    assert.doesNotMatch(project.ok("check", ...REQUEST, "--format", "json"), /ud83d/i);
    const where = { cwd: project.dir, env: Deno.env };
    const { remarks } = await withProject(where, (opened) => checked(opened, { range: "main..topic" }));
    assert.match(remarks.join(), /moderate, by ci for standards: Untested/);
  },
);

testSlow(
  "a block from a review that did not finish is no pass once it is lifted, and the change is reviewed again",
  () => {
    const project = withRequest();
    const file = new Project().path("entries");
    round(project, { findings: [LEAK], could_not_review: "Not the rest." }, [...REQUEST, "--entries", file]);
    project.ok("ledger", "add", file, ...REQUEST, "--key", KEYS.ci.file);
    overruled(project, "F1");
    assert.deepEqual(project.codes(...REQUEST), ["verdict_missing"]);
    assert.deepEqual([round(project, CLEAN).calls, project.codes(...REQUEST)], [1, []]);
  },
);

testSlow("two rounds that ran at once do not give one id to two findings", () => {
  const project = withRequest();
  const files = [LEAK, major("It hangs.")].map((found) => {
    const file = new Project().path("entries");
    pushMore(project);
    round(project, { findings: [found] }, [...REQUEST, "--entries", file]);
    return file;
  });
  for (const file of files) project.ok("ledger", "add", file, ...REQUEST, "--key", KEYS.ci.file);
  assert.match(overruled(project, "F2").stderr, /overruled: F2 major: b.txt:1: It hangs/);
  assert.deepEqual(messagesOf(project), ["It prints the token."]);
});

testSlow("another request hears of a block on a short line or a removed one, and of its overruling", () => {
  const project = withRequest(undefined, { "d.txt": "start\ncheck()\nend\n" });
  project.commit("Risk it", { "b.txt": "x = 1\n", "d.txt": "start\nend\n" });
  round(project, { findings: [major("It is fixed at one."), major("Nothing is checked.", "d.txt", 2)] });
  overruled(project, "F2");
  project.git("switch", "-qc", "other");
  pushMore(project);
  const { brief } = round(project, CLEAN, ["--range", "main..other", "--request", "2"]);
  assert.match(brief, /It is fixed at one[^]*Nothing is checked.\nAn owner overruled it there: It is public/);
});

testSlow("the words of an overruled finding still block other lines", () => {
  const project = withRequest();
  round(project, { findings: [LEAK] });
  overruled(project, "F1");
  project.commit("Worse", { "b.txt": "print(token)\nprint(password)\n" });
  const { code, stderr } = round(project, { findings: [LEAK, { ...LEAK, line: 2 }] });
  assert.deepEqual([code, stderr.match(/F\d major: b.txt:\d/g)], [1, ["F2 major: b.txt:2"]]);
});
