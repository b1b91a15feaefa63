// The report's rows and marks, and blame.

import assert from "node:assert/strict";
import { csvOf } from "../../lib/report/rows.ts";
import { auditedProject, FORMULA } from "../support/audited.ts";
import { reportOf } from "../support/browser.ts";
import { pass, withLedger } from "../support/ledger.ts";
import { attest, commitAttested, Project, testSlow } from "../support/project.ts";
import { fc, runs } from "../support/property.ts";

const audited = auditedProject();
const json = (project, ...args) => JSON.parse(project.run(...args, "--format", "json").stdout);

Deno.test("a row tells of a change's request, reviewer, key, rounds, findings and waiver", () => {
  const { rows } = json(audited, "report");
  const [missing, late, waived, mended] = rows;
  assert.deepEqual(rows.map(({ status }) => status), [
    "missing",
    "signed",
    "waived",
    "signed",
    "not required",
    "not required",
  ]);
  assert.deepEqual([missing.reviewed, late.late, waived.reviewed, waived.waiver_reason], [false, true, false, FORMULA]);
  const { request, author, reviewer, rounds, major, findings, unread, plan_issues } = mended;
  assert.deepEqual([request, author, reviewer, rounds, major], ["7", "Fixture", "ci", 2, 1]);
  assert.deepEqual([findings[0].message, unread, plan_issues], ["It calls eval", ["logo.png"], ["S1"]]);
  assert.match(mended.key, /^SHA256:/);
});

Deno.test("a period holds the changes that landed in it, both days included, and is judged by those", () => {
  const quarter = ["--from", "2099-04-01", "--to", "2099-06-30"];
  const { ok, rows } = json(audited, "report", ...quarter);
  assert.deepEqual([ok, rows.map(({ commit }) => commit)], [true, [audited.commits.late, audited.commits.waived]]);
  assert.equal(audited.run("report", "--from", "2099-07-01", "--format", "csv").code, 1);
  audited.refuses(/a day such as/, "report", "--from", "2099-02-30", "--format", "csv");
  audited.refuses(/is after/, "report", "--from", "2099-03-02", "--to", "2099-03-01", "--format", "csv");
});

Deno.test("no cell is a formula, however a spreadsheet splits the line", () => {
  assert.match(audited.run("report", "--format", "csv").stdout, /,'@Late,[^]*,'=1\+1,/);
  const [row] = json(audited, "report").rows;
  for (const title of ["=a", " +a", "-a", "\t=a", "a;=b", "a\n=b", "＝a", '"=a']) {
    assert.doesNotMatch(csvOf([{ ...row, title }]), /(?:^|[,;\t\n])[\s"]*[=+\-@＝]/, title);
  }
});

Deno.test("blame gives each line its review, its issue and its rules", () => {
  const { lines } = json(
    audited.clone().write({ "src/a.txt": "new\nmended\nwaived\nlate\nmissing\n" }),
    "blame",
    "src/a.txt",
  );
  const { mended, waived, late, missing } = audited.commits;
  assert.deepEqual(lines.map(({ line, commit, reviewed }) => [line, commit, reviewed]), [
    [1, null, false],
    [2, mended, true],
    [3, waived, false],
    [4, late, true],
    [5, missing, false],
  ]);
  assert.deepEqual([lines[1].plan_issues, lines[2].reviews[0].waived, lines[3].reviews[0].late], [["S1"], true, true]);
  assert.deepEqual(json(audited, "blame", "limits.py").lines.map(({ rules }) => rules), [["limit"], [], []]);
  assert.match(audited.ok("blame", "src/a.txt"), /standards: signed, late \(ci\)\n {2}✓ 3 \| late/);
  assert.match(audited.ok("blame", "--summary"), /^src +4 +2 +50% +2 +1$/m);
  audited.refuses(/cannot blame no.txt/, "blame", "no.txt");
});

Deno.test("a line is not reviewed by a gate for other paths, nor by a commit that git is told to credit", () => {
  const project = Project.repo({ "countersign.yaml": "verdicts: { gates: [{ name: standards, paths: [src] }] }\n" });
  commitAttested(project, "Add", { 'src/é "a".txt': "a\n", "lib/b.txt": "b\n", "src/c.txt": "c\n" });
  project.write({ ".git/ignored": project.commit("Reformat", { "src/c.txt": "c \n" }) });
  project.git("config", "blame.ignoreRevsFile", ".git/ignored");
  const reviewed = (path) => json(project, "blame", path).lines[0].reviewed;
  assert.deepEqual(['src/é "a".txt', "lib/b.txt", "src/c.txt"].map(reviewed), [true, false, false]);
});

Deno.test("the commits of a merged request are one row, and their lines are reviewed", () => {
  const project = withLedger();
  const inner = project.commit("One", { "b.txt": "b\n" });
  pass(project);
  project.git("switch", "-q", "main");
  project.git("merge", "-q", "--no-ff", "topic", "-m", "Merge");
  assert.deepEqual(json(project, "report").rows.filter(({ gate }) => gate).map(({ carried }) => carried), [[inner]]);
  const [{ commit, reviewed, reviews }] = json(project, "blame", "b.txt").lines;
  assert.deepEqual([commit, reviewed, reviews[0].status], [inner, true, "signed"]);
});

const GATES = ["a", "b"];
const FATES = {
  bound: (line) => line,
  missing: () => "",
  stale: (line) => line.replace("minor=2", "minor=3"),
  blocked: (line) => line.replace("major=0", "major=1"),
  malformed: (line) => line.replace("major=0", "major=x"),
};
const commits = fc.array(
  fc.record({ fates: fc.tuple(...GATES.map(() => fc.constantFrom(...Object.keys(FATES)))), byAgent: fc.boolean() }),
  { minLength: 2, maxLength: 5 },
);
const levels = fc.dictionary(
  fc.constantFrom("verdict_missing", "verdict_stale", "agent_coauthor"),
  fc.constantFrom("off", "warning"),
);

testSlow("over generated histories, the page's marks, the rows and blame all say what check says", () =>
  fc.assert(
    fc.property(commits, levels, fc.nat(5), (history, levels, baselined) => {
      const config = { verdicts: { gates: GATES, tokens: "bound", agent_coauthors: "refuse" }, levels };
      const project = Project.repo({ "countersign.yaml": JSON.stringify(config) });
      project.git("tag", "base");
      const made = history.map(({ fates, byAgent }, index) => {
        project.stage({ "a.txt": history.slice(0, index + 1).map((_, at) => `${at}\n`).join("") });
        const lines = fates.map((fate, at) => FATES[fate](attest(project, GATES[at])));
        const trailers = [...lines, byAgent ? "Co-authored-by: Claude <noreply@anthropic.com>" : ""].filter(Boolean);
        const id = project.commit(`Change\n\n${trailers.join("\n")}\n`);
        if (index === baselined) project.run("check", "--range", "HEAD", "--write-baseline");
        return { id, fates };
      });
      const { findings } = project.check("--range", "HEAD");
      const page = JSON.parse(/type="application\/json">(.*?)<\/script>/.exec(reportOf(project).html)[1]);
      const { rows } = json(project, "report");
      const { lines } = json(project, "blame", "a.txt");
      assert.deepEqual(page.findings.filter(({ by }) => !by).map(({ code }) => code), findings.map(({ code }) => code));
      for (const [index, { id, fates }] of made.entries()) {
        const { marks, gates } = page.commits.find((commit) => commit.id === id);
        const errors = findings.filter(({ commit, level }) => commit === id && level === "error");
        const wordsOf = (some) =>
          [...new Set(some.map(({ code }) => code.replace("verdict_", "").replace("_", " ")))].sort();
        const red = (some) => some.filter(({ tone }) => tone === "bad").map(({ word }) => word).sort();
        assert.deepEqual(red(marks), wordsOf(errors));
        assert.equal(
          marks.some(({ tone }) => tone === "good"),
          errors.length === 0 && fates.every((fate) => fate === "bound"),
        );
        for (const [at, gate] of GATES.entries()) {
          const cell = gates.find((one) => one.gate === gate);
          assert.deepEqual(red(cell.marks), wordsOf(errors.filter(({ subject }) => subject === gate)));
          assert.equal(cell.credited, fates[at] === "bound" || fates[at] === "blocked");
          assert.equal(rows.find((row) => row.commit === id && row.gate === gate).reviewed, fates[at] === "bound");
        }
        assert.equal(lines[index].reviewed, fates.every((fate) => fate === "bound"));
      }
    }),
    runs(6),
  ));

Deno.test("a line loses its review to an unreviewed merge that brings it back, or an unreviewed move", () => {
  const project = Project.repo({ "countersign.yaml": "verdicts: { gates: [standards] }\n" });
  commitAttested(project, "Add", { "a.txt": "safe\ndanger\n", "b.txt": "b\n" });
  project.git("branch", "old");
  commitAttested(project, "Remove", { "a.txt": "safe\n" });
  project.git("switch", "-q", "old");
  commitAttested(project, "Beside", { "c.txt": "c\n" });
  project.must(
    "sh",
    "-ec",
    "git switch -q main; git merge -q --no-commit old; git checkout old -- a.txt; git commit -qm Merge",
  );
  project.commit("Move", { "b.txt": null, "src/b.txt": "b\n" });
  const reviewed = (path) => json(project, "blame", path).lines.map((line) => line.reviewed);
  assert.deepEqual([reviewed("a.txt"), reviewed("src/b.txt")], [[true, false], [false]]);
});

Deno.test("a commit that was undone is not called reviewed", () => {
  const project = withLedger();
  project.git("switch", "-q", "main");
  project.commit("Sneak", { "b.txt": "b\n" });
  project.git("revert", "--no-edit", "HEAD");
  const [{ status, reviewed }] = json(project, "report").rows;
  assert.deepEqual([status, reviewed], ["undone unreviewed", false]);
});
