// A team's days on a forge, told once for all three. Each chapter leaves main green.

import assert from "node:assert/strict";
import { harmless, unsafe } from "../support/team.ts";

const auth = (name) => ({ [`auth/${name}.txt`]: `${name}\n` });
const short = (commit) => commit.slice(0, 12);

const CHAPTERS = {
  async "a pass lands by each button"(team) {
    for (const button of team.host.buttons) {
      const request = await team.open([harmless(`${button}-1`), harmless(`${button}-2`)]);
      if (button === "merge") assert.equal(await team.host.merge(request.number, button, false), false);
      await team.ci(request);
      await team.shows(request, "success", /\*\*Passed\.\*\* Round 1, at `[0-9a-f]{12}`/);
      await team.land(request, button);
    }
    await team.ci();
    assert.equal(team.reviews, team.host.buttons.length);
    const landings = team.entries().filter(({ kind }) => kind === "landing").sort((a, b) => a.request - b.request);
    const isTwoCommits = (button) => button === "rebase" || button === "fast-forward-only";
    assert.deepEqual(
      landings.map(({ first, last, author, landed_by }) => [first !== last, author, landed_by]),
      team.host.buttons.map((button) => [isTwoCommits(button), "@author#2", "@colleague#3"]),
    );
  },

  async "a block, a dispute that is upheld, and a fix"(team) {
    const request = await team.open(unsafe(1));
    await team.ci(request);
    await team.shows(
      request,
      "failure",
      /\*\*F1, major\*\* `run1.py:1` It evaluates its input/,
      /countersign dispute F1/,
    );
    await team.host.comment("author", request.number, "/countersign dispute F1 It is urgent.");
    await team.host.comment("author", request.number, "/countersign dispute F1 Really, it is trusted.");
    await team.ci(request);
    const { answers } = await team.shows(request, "failure");
    assert.equal(answers.length, 2);
    assert.match(answers[0], /upheld F1.*Anyone can type/);
    assert.match(answers[1], /disputed once, and upheld/);

    await team.push(request, { "run1.py": "print(input())\n" });
    await team.ci(request);
    const { inline } = await team.shows(request, "success", /Round 2/, /Fixed: F1/);
    assert.deepEqual(inline.map(({ file, line }) => [file, line]), [["run1.py", 1]]);
    await team.land(request);
  },

  async "a dispute, written under the inline comment, that is withdrawn"(team) {
    const request = await team.open(unsafe(2));
    await team.ci(request);
    await team.host.replyInline("author", request.number, "run2.py", "/countersign dispute F1\nThe input is trusted.");
    await team.ci(request);
    const { answers } = await team.shows(request, "success", /Withdrawn: F1/);
    assert.match(answers.join(), /withdrew F1/);
    await team.land(request);
  },

  async "an overruling lasts through a push"(team) {
    const request = await team.open(unsafe(3));
    await team.ci(request);
    await team.host.order("owner", request.number, "/countersign overrule F1 It only runs in tests.");
    await team.sign(request);
    await team.shows(request, "success", /Overruled: F1/);
    await team.push(request, harmless("more"));
    await team.ci(request);
    assert.equal((await team.shows(request, "success", /Overruled: F1/)).answers.length, 1);
    await team.land(request);
  },

  async "an approval outlives a rebase, and a push makes it stale"(team) {
    const request = await team.open(auth("login"), { from: `${team.tip("main")}~` });
    await team.ci(request);
    await team.shows(
      request,
      "pending",
      /Waiting for\*\* an approval by @colleague or @owner/,
      /because `auth\/login.txt` changed/,
    );
    await team.host.vote("colleague", request.number, "approve");
    await team.sign(request);
    await team.shows(request, "success", /Approved by colleague/);

    // Whoever only rebases pushes no change.
    await team.push(request, auth("login"), { from: team.tip("main"), who: "colleague" });
    await team.sign(request);
    await team.shows(request, "success", /Approved by colleague/);

    await team.push(request, auth("logout"));
    await team.ci(request);
    await team.shows(request, "pending", /approval by colleague does not count: it was given before the last push/);
    await team.host.vote("colleague", request.number, "approve");
    await team.sign(request);
    await team.land(request, "rebase");
  },

  async "Request changes stands through a push and a dismissal, until its reviewer approves"(team) {
    const request = await team.open(auth("token"));
    await team.host.vote("owner", request.number, "approve");
    await team.ci(request);
    await team.shows(request, "success");
    const review = await team.host.vote("colleague", request.number, "block", "Hash it.");
    await team.push(request, auth("hash"));
    await team.host.dismiss("owner", request.number, review);
    await team.host.vote("owner", request.number, "approve");
    await team.ci(request);
    await team.shows(request, "failure", /\*\*F1\*\* colleague requested changes/);
    await team.host.vote("colleague", request.number, "approve");
    await team.sign(request);
    await team.shows(request, "success", /Fixed: F1/);
    await team.land(request);
  },

  async "a fork needs nothing from its author, and a draft waits until it is asked for"(team) {
    const [fork, draft] = [
      await team.open(harmless("fork"), { who: "outsider" }),
      await team.open(harmless("draft"), { isDraft: true }),
    ];
    const before = team.reviews;
    await team.ci();
    await team.shows(fork, "success");
    await team.shows(draft, "pending", /A draft is reviewed once it is ready/);
    assert.equal(team.reviews, before + 1);
    await team.host.comment("colleague", draft.number, "/countersign review");
    await team.ci();
    assert.match((await team.shows(draft, "success")).answers.join(), /went to the reviewer/);
    await team.host.ready(draft.number);
    await team.land(fork);
    await team.land(draft);
  },

  async "a stack and a backport need no second review, and inherit no status"(team) {
    await team.pushTo("release/1", [], team.tip("main"));
    const lower = await team.open(harmless("lower"));
    const upper = await team.open(harmless("upper"), { target: lower.branch });
    await team.ci();
    await team.shows(upper, "success");
    const before = team.reviews;
    await team.land(lower, "merge");
    await team.host.retarget(upper.number, upper.target = "main");
    await team.shows(upper, null);
    const backport = await team.open(harmless("lower"), { target: "release/1" });
    await team.ci();
    await team.shows(backport, "success");
    await team.land(upper);
    await team.land(backport);
    assert.equal(team.reviews, before);
  },

  async "an administrator's merge before the review is reviewed late, and its block needs a waiver"(team) {
    const request = await team.open([unsafe(4), harmless("hurry")]);
    await team.land(request, "rebase", true);
    const before = team.reviews;
    await team.ci(null, [0, 1]);
    assert.equal(team.reviews, before + 1);
    assert.match(team.script.read("brief"), new RegExp(`Change ${request.branch}`));
    const { summary } = await team.page(request);
    assert.match(summary, /Landed, and blocked/);
    await team.host.order(
      "owner",
      request.number,
      /`(\/countersign waive \w+) REASON`/.exec(summary)[1] + " An outage.",
    );
    await team.land(await team.open(harmless("early")), "squash", true);
    await team.ci();
    assert.match((await team.page(request)).summary, /Landed, by a waiver/);
  },

  async "a direct push is reviewed late, and waived on any request"(team) {
    const request = await team.open(harmless("other"));
    await team.host.close(request.number);
    const commit = await team.pushTo("main", unsafe(5));
    assert.match(await team.ci(null, [0, 1]), /verdict_blocked.*have an owner write `\/countersign waive/s);
    assert.equal(team.entries().find(({ last }) => last === commit).landed_by, "@owner#1");
    await team.host.order("owner", request.number, `/countersign waive ${short(commit)} Mended next.`);
    await team.sign(request);
    assert.match((await team.page(request)).answers.join(), /is waived/);
  },

  async "while the model is down an owner can waive, and the review follows"(team) {
    const request = await team.open(harmless("hotfix"));
    team.script.write({ down: "" });
    await team.ci(request, [2, 0]);
    const { summary } = await team.shows(request, "pending", /The reviewer is down/);
    assert.doesNotMatch(summary, /sk-secret/);
    await team.host.order("owner", request.number, `/countersign waive ${short(request.head)} The shop is down.`);
    await team.sign(request);
    await team.shows(request, "success", /Waived by owner/);
    await team.land(request);
    team.script.write({
      down: null,
      answer: JSON.stringify({ findings: [{ severity: "major", message: "Too hasty." }] }),
    });
    const before = team.reviews;
    await team.ci();
    assert.equal(team.reviews, before + 1);
    assert.match((await team.page(request)).summary, /Waived, and still to be fixed:\s+\*\*F1, major\*\* Too hasty/);
    team.script.write({ answer: null });
  },

  async "a change of policy needs an owner, who has a command for their own request"(team) {
    const theirs = await team.open({ "countersign.yaml": team.config("# By the author.\n") });
    const own = await team.open({ ".gitattributes": "*.txt text\n" }, { who: "owner" });
    await team.host.vote("colleague", theirs.number, "approve");
    await team.ci();
    await team.shows(theirs, "pending", /an owner's approval, by @owner, because of `countersign.yaml`/);
    await team.host.vote("owner", theirs.number, "approve");
    await team.host.order("owner", own.number, `/countersign approve ${short(own.head)}`);
    await team.sign();
    await team.land(theirs);
    await team.land(own);
  },

  async "a run with nothing to do asks no model, and writes nothing"(team) {
    await team.open(unsafe(6));
    await team.ci();
    const [reviews, ledger] = [team.reviews, team.tip("countersign/ledger")];
    team.calls.length = 0;
    await team.ci();
    assert.deepEqual([team.reviews, team.tip("countersign/ledger"), team.writes], [reviews, ledger, []]);
  },
};

/** Gives a clone of what was made, and the counts that its audit has. */
export async function tellStory(team, test, switchOff = () => {}) {
  let audited;
  for (const [name, chapter] of Object.entries(CHAPTERS)) {
    if (!await test.step(name, () => chapter(team))) return;
  }
  await test.step("a fresh clone proves all of it, with the forge switched off", async () => {
    const [clone, release] = [team.clone(), team.clone("release/1")];
    const merged = await team.host.merged();
    await switchOff();
    const { findings, notes } = clone.check("--range", "HEAD");
    assert.deepEqual([findings, release.check("--range", "HEAD").findings], [[], []]);
    for (
      const note of [
        /^a finding was overruled/,
        /^a finding was withdrawn/,
        /^reviewed late/,
        /waived by @owner#1: An outage/,
        /^rests on what a witness saw/,
      ]
    ) {
      assert.ok(notes.some((said) => note.test(said)), `${note} in ${notes.join("\n")}`);
    }
    clone.ok("ledger", "verify");

    const { summary, changes } = JSON.parse(clone.ok("report", "--format", "json"));
    const byRequest = (a, b) => a[0] - b[0];
    const landed = changes.filter(({ request }) => request).map((
      { request, branch, author, landed_by },
    ) => [request, branch, author, landed_by]);
    assert.deepEqual(landed.sort(byRequest), merged.sort(byRequest));
    assert.deepEqual(
      changes.map(({ exceptions }) => exceptions.map(({ kind }) => kind).join(", ")).filter(Boolean).sort(),
      [
        "approved by its own author",
        "merged before its review",
        "merged before its review, waived",
        "overruled",
        "pushed directly, waived, waived by its own author",
        "waived",
        "withdrawn after a dispute",
      ],
    );
    assert.deepEqual(summary, {
      changes: merged.length + 1,
      reviewed_before_landing: merged.length - 6,
      exceptions: 7,
    });
    audited = { clone, summary };
  });
  return audited;
}
