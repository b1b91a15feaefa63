import assert from "node:assert/strict";
import { intentsCheck as checkOfPlans } from "../../lib/checks/intents/check.ts";
import { validationsCheck } from "../../lib/checks/validations/check.ts";
import { parseConfig } from "../../lib/config/schema.ts";
import { NO_CACHE } from "../../lib/tree/cache.ts";
import { workTree } from "../../lib/tree/work_tree.ts";
import { Project } from "../support/project.ts";

const intentsCheck = checkOfPlans({ range: () => Promise.resolve(null), reviewedSpans: () => Promise.resolve([]) });

function sideOf(files, config = "") {
  const present = Object.entries(files).filter(([, text]) => text !== null);
  const tree = workTree(new Project(Object.fromEntries(present)).dir, null);
  return { tree, config: parseConfig(config), cache: NO_CACHE };
}

const named = (findings) => findings.map(({ code, subject }) => `${code} ${subject}`).sort();

/** Each case is a sentence, the files that change (null deletes one), and the findings. */
function comparisons(check, base, cases) {
  for (const [sentence, changes, ...expected] of cases) {
    Deno.test(sentence, async () => {
      const found = check.compare(await check.load(sideOf(base)), await check.load(sideOf({ ...base, ...changes })));
      assert.deepEqual(named(found), expected);
      assert.ok(found.every(({ target, related }) => target !== null && related.length === 1));
    });
  }
}

const SPEC = "# Retries\n\n{anchor}`retry.limit`\nA request is tried at most three times.\n";
const SITE = "// {anchor}`retry.limit`\nexport function mayRetry(tried: number): boolean {\n  return tried < 3;\n}\n";
const OTHER =
  "\n// {anchor}`retry.limit`\nexport function giveUp(request: Request): never {\n  throw new Error(request.url);\n}\n";
const TEST = '// {test}`retry.limit`\nDeno.test("stops at the limit", () => {\n  assert(!mayRetry(3));\n});\n';
const RULE = {
  "spec/a.md": SPEC,
  "retry.ts": SITE,
  "retry_test.ts": TEST,
  "later.ts": "// {anchor}`retry.limit` todo: x",
};
const renamed = (text) => text.replace("retry.limit", "retry.most");
const LOST_SITE = "site_removed retry.limit";
const LOST_TEST = "test_removed retry.limit";

comparisons(validationsCheck, RULE, [
  ["a removed anchor is one finding", { "spec/a.md": null, "retry.ts": null }, "anchor_removed retry.limit"],
  ["a moved specification is no removal", { "spec/a.md": null, "docs/b.md": SPEC }],
  ["a renamed anchor is no removal", {
    "spec/a.md": renamed(SPEC),
    "retry.ts": renamed(SITE),
    "retry_test.ts": renamed(TEST),
  }],
  ["a moved and renamed site is no removal", { "retry.ts": null, "b.ts": SITE.replace("mayRetry", "again") }],
  ["a rewritten site is no removal", { "retry.ts": SITE.replace("tried < 3", "policy.allows(clock.now())") }],
  ["a renamed test is no removal", { "retry_test.ts": TEST.replace("stops at the limit", "gives up") }],
  ["a placeholder that became code is no removal", { "later.ts": OTHER }],
  ["a site swapped for another is a removal", { "retry.ts": OTHER }, LOST_SITE],
  ["a test swapped for another is a removal", {
    "retry_test.ts": '// {test}`retry.limit`\nDeno.test("ok", () => {\n  assert(true);\n});\n',
  }, LOST_TEST],
  ["a skipped test is a removal", { "retry_test.ts": TEST.replace("Deno.test", "Deno.test.ignore") }, LOST_TEST],
  [
    "a test that became a placeholder is a removal",
    { "retry_test.ts": "// {test}`retry.limit` n/a: slow\n" },
    LOST_TEST,
  ],
  ["an unreadable specification is no removal", {
    "spec/a.md": new Uint8Array([...new TextEncoder().encode(SPEC), 0xff]),
  }],
]);

const INTENT =
  "id: search\ntitle: Search works offline\nmilestones: [index]\nsatisfaction:\n  - id: works\n    criterion: A search finds a page\n";
const SAFE = "  - id: safe\n    criterion: Private pages are never indexed\n";
const ISSUE =
  "id: build\ntitle: Build the index\nmilestone: index\nserves: [search#works, search#safe]\nevidence_required: [tests-pass]\n";
const CRITIQUE =
  "intent: search\nreviewed_by: fixture-reviewer\nfindings:\n  - id: leak\n    class: missed_requirement\n    subject: search#safe\n    finding: Nothing keeps private pages out\n    blocking: true\n    resolution:\n      state: open\n";
const GAP =
  "intent: search\nobserved_at: 12e4567\nrecorded_by: fixture-reviewer\nconditions:\n  - criterion: works\n    state: unknown\n  - criterion: safe\n    state: unknown\n";
const at = (kind, id = "search") => `.ai/repo/project/${kind}s/${id}.yaml`;
const PLAN = {
  [at("intent")]: INTENT + SAFE,
  [at("issue", "build")]: `${ISSUE}started_at: 2026-01-01\n`,
  [at("critique")]: CRITIQUE,
  [at("gap")]: GAP,
};
const NO_PLAN = Object.fromEntries(Object.keys(PLAN).map((path) => [path, null]));
const mapped = (files, change) => Object.fromEntries(Object.entries(files).map(([path, text]) => change(path, text)));
const RENAMED_PLAN = mapped(
  PLAN,
  (path, text) => [path.replace("search", "find"), text.replace(/search(?=#|\n)/g, "find")],
);
const critique = (from, to) => ({ [at("critique")]: CRITIQUE.replace(from, to) });
const BLOCKER = "blocker_removed search:leak";

comparisons(intentsCheck, PLAN, [
  ["a deleted plan loses its intent and its blocker", NO_PLAN, BLOCKER, "intent_removed search"],
  [
    "a cancelled intent is a removal",
    { [at("intent")]: `${INTENT}cancelled: true\n` },
    BLOCKER,
    "intent_removed search",
  ],
  ["a renamed intent keeps its blocker", { ...NO_PLAN, ...RENAMED_PLAN }],
  ["a blocker cannot move away from a live intent", { ...RENAMED_PLAN, ...critique(/findings:[^]*/, "") }, BLOCKER],
  ["a dropped criterion is a removal", { [at("intent")]: INTENT }, "criterion_removed search#safe"],
  ["a renamed criterion is no removal", { [at("intent")]: INTENT + SAFE.replace("safe", "private") }],
  ["a deleted critique loses its blocker", { [at("critique")]: null }, BLOCKER, "critique_removed search"],
  ["a deleted gap is a removal", { [at("gap")]: null }, "gap_removed search"],
  ["a deleted issue is a removal", { [at("issue", "build")]: null }, "issue_removed build"],
  ["an issue that loses its start is a removal", { [at("issue", "build")]: ISSUE }, "issue_removed build"],
  ["a reworded blocker is a removal", critique("Nothing", "Little"), BLOCKER],
  ["a blocker made non-blocking is a removal", critique("true", "false"), BLOCKER],
  ["a blocker wrapped anew is no removal", critique("Nothing ", "Nothing\n      ")],
  ["a blocker with a new id is no removal", critique("leak", "private")],
  ["a resolved blocker is no removal", critique("open", "rejected\n      because: They are")],
  ["an unreadable critique is no removal", critique("true", "[")],
]);

const scopeOf = (tip) => ({
  tip,
  policies: { proposed: tip, forCommits: tip, base: null },
  workspace: {},
  testResults: [],
  befores: [],
  history: null,
});

async function unhidden(check, files, config, baseConfig) {
  const model = await check.loadUnhidden(sideOf(files, config), parseConfig(baseConfig));
  return model && (await check.judge(model, scopeOf(model.side))).judged;
}

Deno.test("the tip's settings hide no anchor from the base's", async () => {
  const files = { ...RULE, "other/b.md": "Nothing.\n" };
  for (const settings of ["exclude: [spec]", "specs: [other]", "dir: spec"]) {
    assert.deepEqual(await unhidden(validationsCheck, files, `validations: { ${settings} }`, ""), ["retry.limit"]);
  }
});

Deno.test("settings that moved with the files, or show more, hide nothing", async () => {
  const files = { ...RULE, "records/retry.limit/summary.json": "{}" };
  const moved = "validations: { specs: [spec], dir: records }";
  assert.equal(await unhidden(validationsCheck, files, moved, "validations: { specs: [old] }"), null);
  assert.equal(await unhidden(validationsCheck, files, "", "validations: { exclude: [spec] }"), null);
  assert.equal(await unhidden(intentsCheck, PLAN, "", "intents: { dir: old }"), null);
});

Deno.test("a plan left behind by intents.dir is still judged", async () => {
  assert.deepEqual(await unhidden(intentsCheck, PLAN, "intents: { dir: elsewhere }", ""), ["search"]);
});

Deno.test("a configured path that is missing is loaded, and refused only when judged", async () => {
  const side = sideOf(RULE, "{ validations: { specs: [gone] }, intents: { dir: gone } }");
  for (const check of [validationsCheck, intentsCheck]) {
    const model = await check.load(side);
    await assert.rejects(check.judge(model, scopeOf(side)), /names gone/);
  }
});
