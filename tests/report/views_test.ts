// What an auditor finds on the page, and how it behaves under the hand.

import assert from "node:assert/strict";
import { auditedProject } from "../support/audited.ts";
import { inBrowser } from "../support/browser.ts";
import { PLAN, planFiles } from "../support/plan.ts";
import { attest, numbered, Project } from "../support/project.ts";

inBrowser(
  "the ledger's exceptions are shown, and a criterion leads to its proof and back",
  auditedProject,
  async (at) => {
    const { page, go, sees, project } = at;
    const follow = (name) => page.locator("main").getByRole("link", { name }).first().click();
    await go("#/ledger");
    for (
      const text of [
        "4 changes landed on main",
        "4 exceptions, worst first",
        "logo.png",
        "the root of trust",
        '"owners":["lead"]',
        "100%",
      ]
    ) await sees(text);
    await follow("Squash topic");
    for (const text of ["Round 2", "It calls eval", "fixed", "New commits: Mend", "request 7"]) await sees(text);
    await follow("s#small");
    await sees("Waits for S1");
    await follow(/^limit$/);
    await sees("def is_full");
    await follow("s#small");
    await follow(project.commits.mended.slice(0, 10));
    await sees("The story of this change");
    await go("#/spec/order");
    await sees("a.txt");
    for (const search of ["is_full", "limits.py", project.commits.late.slice(0, 7)]) {
      await go(`#/search?q=${search}`);
      await sees(/^(?:Anchors|Commits) \(\d+\)/);
    }
  },
);

const GATES = ["standards", "security", "performance", "accessibility", "documentation"];

function awkward() {
  const body = numbered(142, "    step_").replaceAll("_ ", "_");
  const project = Project.repo({
    "README.md": "```sh\n# install it\n```\n\n# Queue\n",
    "spec.md": `{anchor}\`long\` ${"It goes on. ".repeat(30)}To the end:\n\n3. third\n4. fourth\n\n` +
      `|${" a_wide_column |".repeat(9)}\n|${" - |".repeat(9)}\n\n# More\n\n{anchor}\`untested\` No test.\n`,
    "a.py": `# {anchor}\`long\`\ndef long():\n${body}\n# {test}\`long\` n/a: none\n`,
    "b.sql": "-- {anchor}`long`\n-- a comment\nselect 1;\n",
    "c.py": "# {anchor}`untested`\ndef f(): pass\n",
    ...planFiles(),
    [`${PLAN}/critiques/search.yaml`]: "findings: [\n",
  });
  const since = project.commit("Old\n\nReviewed-standards: reviewer=old-bot major=0 moderate=0 minor=0 token=t\n");
  const answer = new Project({ a: JSON.stringify({ reviewer: "r", report: "See __init__.", requested_edits: [] }) });
  for (const anchor of ["long", "untested"]) {
    project.ok("review", "start", anchor);
    project.ok("review", "record", anchor, answer.path("a"));
  }
  const config = { verdicts: { gates: GATES, since }, levels: { verdict_malformed: "off" } };
  project.commit("Adopt", { "countersign.yaml": JSON.stringify(config) });
  const lines = (...gates) => gates.map((gate) => attest(project, gate)).join("\n");
  project.stage({ "d.txt": "d\n" }).commit(`Lacks security\n\n${lines("standards")}\nReviewed-performance: major=x\n`);
  project.stage({ "e.txt": "e\n" }).commit(`Has security\n\n${lines("security", "performance")}\n`);
  return project.edit("b.sql", "-- a comment\n", "").edit("a.py", "step_142", "last_step");
}

inBrowser(
  "awkward text is shown whole and as written, and each count is its list's",
  awkward,
  async ({ page, go, sees }) => {
    await page.getByRole("heading", { name: "Review audit of Queue" }).waitFor();
    assert.equal(
      await page.locator("ol.rows > li").count(),
      await page.locator("ol.rows a[href^='#/findings/']").count(),
    );
    const counts = await page.locator(".summary li").evaluateAll((all) =>
      all.map((li) => [li.children[1].hash, li.lastChild.textContent])
    );
    assert.ok(counts.length > 4);
    for (const [route, count] of counts) {
      await go(route);
      await sees(new RegExp(`^${count} of`));
    }
    for (const query of ["status=missing&gate=security", "q=missing+security", "status=missing&q=security"]) {
      await go(`#/commits?${query}`);
      await sees("Lacks security");
      assert.equal(await page.getByText("Has security").count(), 0);
    }
    await go("#/commits?q=missing");
    await sees("Lacks security");
    assert.ok((await page.getByLabel("Filter commits").boundingBox()).y < 700);
    await go("#/commits?status=missing&gate=security");
    await page.getByLabel("Gate", { exact: true }).selectOption("standards");
    await page.getByLabel("Gate", { exact: true }).selectOption("performance");
    assert.equal(await page.locator(".chip[aria-pressed=true]").count(), 1);
    assert.equal(
      new Set(await page.locator("nav a").evaluateAll((all) => all.map((tab) => tab.offsetTop).slice(3))).size,
      1,
    );
    await sees("old-bot");
    assert.ok(await page.locator(".scrolls").last().evaluate((box) => getComputedStyle(box).overflowX === "auto"));
    await go("#/findings?status=set+aside");
    await sees("turns this code off");
    await go("#/spec/untested");
    assert.equal(await page.locator(".lead .good").count(), 0);
    await go("#/plans/search");
    for (const text of ["record_malformed", "Its critique cannot be read"]) await sees(text);

    await go("#/spec/long");
    assert.equal(await page.locator(".prose li[value='3']").textContent().then((text) => text.trim()), "third");
    await sees("See __init__.");
    assert.ok((await page.locator(".removed").allTextContents()).includes("--- a comment"));
    assert.ok(await page.locator(".prose .scrolls").evaluate((box) => box.scrollWidth > box.clientWidth));
    assert.ok(await page.evaluate("document.documentElement.scrollWidth") <= 390);
    await page.getByRole("button", { name: "Show more" }).click();
    await page.locator(".evidence").getByText("last_step").waitFor();
  },
  { viewport: { width: 390, height: 700 } },
);

inBrowser(
  "print names the revision and the filter, and cuts no claim",
  awkward,
  async ({ page, go, sees, project }) => {
    await go("#/spec?status=stale");
    await page.emulateMedia({ media: "print" });
    for (const text of [project.git("rev-parse", "HEAD"), "anchors: stale", "To the end"]) await sees(text);
    assert.ok(await page.locator(".claim").evaluate((claim) => claim.scrollWidth <= claim.clientWidth));
  },
  { browsers: ["chromium"] },
);

function manyCommits() {
  const project = Project.repo({ "countersign.yaml": "verdicts: { gates: [standards] }\n" });
  project.must("sh", "-c", "for i in $(seq 130); do git commit -q --allow-empty -m Number-$i; done");
  return project;
}

inBrowser("back and reload keep the place, the focus and the theme", manyCommits, async ({ page, go }) => {
  const focused = () => page.evaluate("document.activeElement.textContent");
  await go("#/commits");
  await page.getByRole("button", { name: "Theme" }).click();
  await page.getByRole("button", { name: "Show more" }).press("Enter");
  assert.equal(await focused(), "Number-30");
  const top = await page.evaluate("scrollY");
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "Number-30" }).waitFor();
  for (const script of ["history.back()", null]) {
    await (script ? page.evaluate(script) : page.reload());
    await page.getByRole("link", { name: "Number-30", exact: true }).waitFor();
    assert.deepEqual([await focused(), await page.evaluate("scrollY")], ["Number-30", top]);
  }
  assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");
});

// Back changes the entry first, and sends `hashchange` in a later task. The timer that a scroll starts can fall between
// the two, and saves the place as a click does.
inBrowser(
  "a save of the place in the middle of Back leaves the earlier entry as it was",
  manyCommits,
  async ({ page, go }) => {
    await go("#/commits");
    await page.getByRole("button", { name: "Show more" }).press("Enter");
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name: "Number-30" }).waitFor();
    await page.evaluate(`addEventListener("popstate", () => dispatchEvent(new Event("click"))); history.back()`);
    await page.getByRole("link", { name: "Number-30", exact: true }).waitFor();
    assert.equal(await page.evaluate("document.activeElement.textContent"), "Number-30");
  },
);

inBrowser("an empty period says so on every view, and advises nothing", auditedProject, async ({ page, go, sees }) => {
  for (const route of ["#/", "#/commits", "#/ledger", "#/findings"]) {
    await go(route);
    await sees("From 2099-08-01 to 2099-08-31, 0 changes landed on main.");
    assert.doesNotMatch(await page.locator("main").textContent(), /countersign init|major=|reviewed late/);
  }
}, { flags: ["--from", "2099-08-01", "--to", "2099-08-31"] });
