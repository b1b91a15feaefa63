// The jobs and `ci status`, where something is not as usual.

import assert from "node:assert/strict";
import { onGitHub } from "../support/on_github.ts";
import { Project } from "../support/project.ts";
import { harmless, runBeside, unsafe } from "../support/team.ts";

onGitHub("a job refuses a clone of another repository, and a default branch with no ledger", async (team) => {
  async function refuses(pattern, ...git) {
    const folder = team.jobFolder();
    if (git.length > 0) folder.git(...git);
    const { code, stderr } = await runBeside(folder, team.flags("review", "entries"));
    assert.equal(code, 2);
    assert.match(stderr, pattern);
  }
  await refuses(/this one has no origin/, "remote", "remove", "origin");
  await refuses(/this one is of owner\/other/, "remote", "set-url", "origin", `${team.url}/owner/other.git`);
  await team.pushTo("main", { "countersign.yaml": "version: 2\n" });
  await refuses(/main has no ledger yet/);
});

onGitHub("CI's own account gives no command, and with no witness nor does an owner", async (team, host) => {
  await team.pushTo("main", { "countersign.yaml": team.config().replace("  witnesses: [ci]\n", "") });
  const request = await team.open(unsafe());
  await team.ci(request);
  host.comment("bot", 1, "/countersign review");
  host.order("owner", 1, `/countersign waive ${request.head} Urgent.`);
  await team.ci(request);
  const { answers } = await team.shows(request, "failure");
  assert.deepEqual([answers.length, answers[0]], [2, "/countersign review"]);
  assert.match(answers[1], /cannot be recorded: `ledger.witnesses` does not name/);
});

onGitHub("a closed request is answered, and is neither reviewed nor queued", async (team, host) => {
  const request = await team.open(harmless("a"));
  host.comment("colleague", 1, "/countersign review");
  host.close(1);
  const queued = await team.pushTo(`gh-readonly-queue/main/pr-1-${team.tip("main")}`, harmless("a"), team.tip("main"));
  await team.ci(request);
  assert.match((await team.page(request)).answers.join(), /This request is closed/);
  assert.equal(team.reviews, 0);
  assert.ok(!await host.status(queued, "countersign"));
});

onGitHub("only a major or moderate finding with a changed line gets a comment on it", async (team) => {
  const request = await team.open(unsafe());
  const findings = [
    { severity: "major", message: "On its line.", file: "run.py", line: 1 },
    { severity: "major", message: "With no line.", file: "run.py" },
    { severity: "major", message: "With no file." },
    { severity: "minor", message: "A trifle.", file: "run.py", line: 1 },
  ];
  team.script.write({ answer: JSON.stringify({ findings }) });
  await team.ci(request);
  const { inline } = await team.shows(request, "failure", /With no line/, /With no file/, /A trifle/);
  assert.deepEqual(inline.map(({ body }) => /On its line/.test(body)), [true]);
});

onGitHub("a request that cannot be judged is pending, and says why", async (team) => {
  const broken = await team.open({ "countersign.yaml": "verdicts: [\n" });
  const empty = await team.open([]);
  await team.job("sign", "absent");
  await team.shows(broken, "pending", /Not checked.*countersign\.yaml/);
  await team.shows(empty, "pending", /Not checked.*already has all its commits/);
});

onGitHub("the comment says so where any writer can approve, and nobody can waive", async (team) => {
  const config = team.config().replace(/ {2}owners: .*\n/, "").replace(/\["@colleague".*\]/, "[any-writer]");
  await team.pushTo("main", { "countersign.yaml": config });
  const request = await team.open({ "auth/login.txt": "login\n" });
  team.script.write({ down: "" });
  const entries = new Project().path("entries");
  await team.job("review", entries, request);
  await team.job("sign", entries, request);
  await team.shows(request, "pending", /Nobody can waive it/, /an approval by anyone/);
});

onGitHub("an entry that names no request of the forge is not signed", async (team) => {
  const request = await team.open(harmless("a"));
  const folder = new Project();
  await team.job("review", folder.path("entries"), request);
  const file = JSON.parse(folder.read("entries"));
  file.entries[0].request = "../2";
  const { code, stderr } = await team.job("sign", folder.write({ entries: JSON.stringify(file) }).path("entries"));
  assert.equal(code, 2);
  assert.match(stderr, /names no request of this forge/);
  await team.shows(request, "pending");
});

onGitHub("`ci status` finds a request by its number, and says what it lacks", async (team) => {
  const request = await team.open(unsafe());
  team.clone(request.branch).refuses(/countersign ledger fetch/, "ci", "status");
  await team.ci(request);
  const clone = team.clone();
  clone.refuses(/switch to the request's branch/, "ci", "status");
  clone.commit("The same change, in another commit", unsafe());
  clone.git("switch", "-q", "-c", "copy");
  clone.git("branch", "-f", "main", "origin/main");
  const status = JSON.parse(clone.run("ci", "status", "--request", "1", "--format", "json").stdout);
  assert.deepEqual([status.state, status.target_is_guessed], ["blocked", false]);
  clone.refuses(/--target names no branch/, "ci", "status", "--target", "absent");
});
