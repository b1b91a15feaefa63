// What a request may and may not do to the plan of its base.

import assert from "node:assert/strict";
import { PLAN, planFiles } from "../../support/plan.ts";
import { Project } from "../../support/project.ts";

const [INTENT, ISSUE, CRITIQUE] = ["intents/search", "issues/i", "critiques/search"].map((name) =>
  `${PLAN}/${name}.yaml`
);
const FILES = { ...planFiles(), "countersign.yaml": "intents: { paths: [src] }\n" };
const edited = (file, from, to) => ({ [file]: FILES[file].replace(from, to) });
const withLine = (file, line) => ({ [file]: `${FILES[file]}${line}\n` });
const RESOLVED = edited(CRITIQUE, "state: open", "state: rejected, because: They are public");
const STARTED = withLine(ISSUE, "started_at: 2026-01-01");

/** What is said of a request, for these codes. `later` is what main gains after the branch was made. */
function said(codes, { base, tip, later, message = "Change" }) {
  const project = Project.repo({ ...FILES, ...base });
  project.git("branch", "topic");
  if (later) project.commit("Later", later);
  project.git("switch", "-q", "topic");
  project.commit(message, tip);
  const { stdout } = project.run("check", "--range", "main..topic", "--format", "json");
  return JSON.parse(stdout).findings.filter(({ code }) => codes.test(code)).map(({ message }) => message).join("\n");
}

const NOTHING = /^$/;

const LOSSES = {
  "a criterion is made optional": [/is now optional/, { tip: edited(INTENT, "finds", "finds, optional: true") }],
  "a criterion loses a rule": [/no longer needs b/, {
    base: edited(INTENT, "finds", "finds, anchors: [a, b]"),
    tip: edited(INTENT, "finds", "finds, anchors: [a]"),
  }],
  "a critique is emptied": [/critique of search is now blank/, {
    base: RESOLVED,
    tip: { [CRITIQUE]: "intent: search\n" },
  }],
  "a critique loses its reviewer": [/no longer names a reviewer/, { tip: edited(CRITIQUE, "scripted", "") }],
  "a blocker is reworded": [/was reworded/, { tip: edited(CRITIQUE, "Private", "Some") }],
  "a resolved finding is deleted": [NOTHING, { base: RESOLVED, tip: edited(CRITIQUE, /findings:[^]*/, "") }],
  "an issue leaves its intent": [/no longer serves search/, { tip: edited(ISSUE, "search#works", "") }],
  "a cancelled issue is deleted": [NOTHING, { base: withLine(ISSUE, "cancelled: true"), tip: { [ISSUE]: null } }],
  "the folder of issues cannot be read": [NOTHING, { tip: { [`${PLAN}/issues`]: null, [`${PLAN}/./issues`]: "" } }],
  "a cancelled intent comes back with a critique that cannot be read": [NOTHING, {
    base: withLine(INTENT, "cancelled: true"),
    tip: { [INTENT]: FILES[INTENT], [CRITIQUE]: "[" },
  }],
  "an intent is cancelled, and its blocker goes with its work to another": [/^the intent search is now cancelled$/, {
    tip: {
      ...withLine(INTENT, "cancelled: true"),
      [ISSUE]: STARTED[ISSUE].replace("search#", "other#"),
      [INTENT.replace("search", "other")]: FILES[INTENT].replace("search", "other"),
      [CRITIQUE.replace("search", "other")]: FILES[CRITIQUE].replace("search", "other"),
    },
  }],
};

for (const [name, [expected, request]] of Object.entries(LOSSES)) {
  Deno.test(`in a request, ${name}`, () => assert.match(said(/_removed$/, request), expected));
}

Deno.test("an intent that has no critique loses none", () => {
  const project = Project.repo({ ...FILES }).write({ [CRITIQUE]: null });
  project.commit("No critique");
  project.commit("Cancel", withLine(INTENT, "cancelled: true"));
  const { stdout } = project.run("check", "--range", "HEAD~..HEAD", "--format", "json");
  assert.deepEqual(JSON.parse(stdout).findings.map(({ code }) => code), ["intent_removed"]);
});

const NO_BLOCKER = edited(CRITIQUE, /findings:[^]*/, "");
const BLOCKED_LATER = { base: NO_BLOCKER, later: { [CRITIQUE]: FILES[CRITIQUE] } };
const CANCELLED = withLine(ISSUE, "cancelled: true");

const WORK = {
  "while main has gained a blocker": [/^work on i has started .* this request's plan lacks it$/, BLOCKED_LATER],
  "under a blocker that both have is reported once": [/^[^\n]*'leak'[^\n]*$/, {}],
  "whose request resolves the blocker": [NOTHING, { tip: RESOLVED }],
  "that is cancelled": [/^Plan-Issue names i, which is cancelled$/, { base: { ...NO_BLOCKER, ...CANCELLED } }],
  "that the request deletes": [/^Plan-Issue names i, which does not exist$/, { tip: { [ISSUE]: null } }],
  "whose file cannot be read": [NOTHING, { tip: { [ISSUE]: "[" } }],
  "whose intent the request cancels": [/^Plan-Issue names i, which serves only intents that are given up$/, {
    ...BLOCKED_LATER,
    tip: withLine(INTENT, "cancelled: true"),
  }],
};

for (const [name, [expected, request]] of Object.entries(WORK)) {
  Deno.test(`work on an issue ${name}`, () => {
    const work = { ...request, tip: { ...request.tip, "src/a.txt": "1\n" }, message: "Work\n\nPlan-Issue: i" };
    assert.match(said(/^(?:work_|executing_with_open)/, work), expected);
  });
}

Deno.test("work that has landed goes by the scope that its issue had then", () => {
  const project = Project.repo({ ...FILES, ...NO_BLOCKER, ...withLine(ISSUE, "scope: [src]") });
  project.commit("Work\n\nPlan-Issue: i", { "src/a.txt": "1\n" });
  project.commit("Narrow", withLine(ISSUE, "scope: [src/b.txt]"));
  assert.ok(!project.codes("--range", "HEAD").includes("work_outside_scope"));
  project.commit("More\n\nPlan-Issue: i", { "src/a.txt": "2\n" });
  assert.ok(project.codes("--range", "HEAD").includes("work_outside_scope"));
});
