// The audit report, in real browsers.

import assert from "node:assert/strict";
import { generateAudited } from "../../scripts/bench/report.ts";
import { newSite } from "../../scripts/bench/site.ts";
import { inBrowser, reportOf } from "../support/browser.ts";
import { openFixture } from "../support/fixture.ts";
import { HOSTILE_FILE, hostileProject } from "../support/hostile.ts";
import { Project, scratch, testSlow } from "../support/project.ts";
import axe from "axe-core";

const example = () => openFixture("example").project;
const routesOf = (project, anchor, intent) =>
  [
    ...["", "spec", `spec/${anchor}`, `spec/${anchor}/context`, "plans", `plans/${intent}`, "commits"],
    ...[`commits/${project.git("rev-parse", "HEAD")}`, "ledger", "findings", "findings/1", "search?q=e"],
  ].map((route) => `#/${route}`);
const exampleRoutes = (project) => routesOf(project, "delivery.retry_limit", "replay");

testSlow("the same input gives the same bytes, wherever it lies, and check's exit status", () => {
  const [first, second] = [reportOf(example()), reportOf(example())];
  assert.ok(first.html === second.html);
  assert.equal(first.code, 1);
});

inBrowser("the report shows check's findings, and links each to its subject", example, async (at) => {
  const { page, sees, project } = at;
  await sees("Failing");
  await page.getByRole("link", { name: "Findings" }).click();
  await page.getByRole("heading", { name: "Findings" }).waitFor();
  assert.deepEqual(await page.locator(".finding .name").allTextContents(), project.codes("--range", "HEAD"));

  await page.getByRole("link", { name: "Open the anchor" }).click();
  for (const text of ["is never retried", "fixture-reviewer", "+  if (status === 400)", "not a test that ran"]) {
    await sees(text);
  }
  const site = page.locator(".evidence").first();
  assert.doesNotMatch(await site.textContent(), /const MAX_ATTEMPTS/);
  await site.getByRole("button", { name: "Surrounding source" }).click();
  assert.match(await site.textContent(), /const MAX_ATTEMPTS/);

  await page.goBack();
  await page.getByRole("link", { name: "Open the plan" }).click();
  await sees("any-tenant");
  await page.goBack();
  await page.getByRole("heading", { name: "Findings" }).waitFor();
  await page.goForward();
  await sees("any-tenant");
  await at.go("#/spec/no.such.anchor");
  await sees("Not in this report");
});

inBrowser("search and filters work from the keyboard, and stay in the address", example, async ({ page, go, sees }) => {
  await page.keyboard.press("/");
  await page.keyboard.type("never RETRIED");
  await sees("Anchors (1)");
  for (const key of ["Tab", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await page.getByRole("heading", { name: "delivery.retry_limit" }).waitFor();
  await page.goBack();
  await sees("Anchors (1)");

  await go("#/spec");
  await page.getByRole("button", { name: "stale" }).press("Enter");
  await page.reload();
  await sees("1 of 4 anchors");
  assert.deepEqual(await page.locator(".tree a").allTextContents(), ["delivery.retry_limit"]);
  await page.getByLabel("Filter anchors").fill("nothing like this");
  await sees("No anchors match");
  await page.goBack();
  await page.locator(".tree a").nth(3).waitFor();
});

inBrowser("repository text stays text in every view", hostileProject, async ({ page, go, project }) => {
  let shown = "";
  for (const route of routesOf(project, "rule", "x")) {
    await go(route);
    const text = await page.locator("main").textContent();
    assert.match(text, route === "#/commits" || route.includes("/rule") ? /<img src=x/ : /./, route);
    assert.equal(await page.locator("main :is(img, script, [onerror], [href^=javascript i])").count(), 0, route);
    assert.equal(await page.evaluate("window.hit"), undefined);
    shown += text;
  }
  assert.ok(shown.includes(HOSTILE_FILE));
  assert.ok(!shown.includes("\u202e"));
});

testSlow("the page's policy allows its own script and style, and nothing else", () => {
  const policy = /Content-Security-Policy" content="(.*?)"/.exec(reportOf(example()).html)[1];
  assert.match(policy, /^default-src 'none'; script-src 'sha256-[^' ]+'; style-src 'sha256-[^' ]+';/);
});

for (const [colorScheme, width] of [["light", 1200], ["dark", 360]]) {
  const looks = { colorScheme, viewport: { width, height: 800 } };
  inBrowser(`every view fits ${width} pixels, in ${colorScheme}`, example, async (at) => {
    for (const route of exampleRoutes(at.project)) {
      await at.go(route);
      assert.ok(await at.page.evaluate("document.documentElement.scrollWidth") <= width, route);
    }
  }, looks);

  inBrowser(`every view passes axe, in ${colorScheme}`, example, async (at) => {
    for (const route of exampleRoutes(at.project)) {
      await at.go(route);
      await at.page.evaluate(axe.source);
      const { violations, passes } = await at.page.evaluate("axe.run({ preload: false })");
      assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), [], route);
      assert.ok(passes.some(({ id }) => id === "color-contrast"));
    }
  }, { ...looks, browsers: ["chromium"] });
}

inBrowser(
  "a check with no records shows how to start",
  () => Project.repo({ "countersign.yaml": "version: 1\n" }),
  async ({ go, sees }) => {
    for (const [route, command] of [["spec", "run validations"], ["plans", "intent new"], ["commits", "init"]]) {
      await go(`#/${route}`);
      await sees(`countersign ${command}`);
    }
  },
);

async function large() {
  const site = await newSite(scratch());
  await generateAudited(site);
  return new Project({}, site.dir);
}

inBrowser("2,500 anchors and 10,000 commits stay under 25 MB, are paged, and print whole", large, async (at) => {
  const { page, go, sees, html } = at;
  assert.ok(new Blob([html]).size < 25e6);
  await sees("10,000");
  await go("#/commits");
  assert.ok(await page.locator("main *").count() < 5000);
  await page.getByRole("button", { name: "Show more" }).click();
  await sees("Show more (9,4");
  await page.getByLabel("Filter commits").fill("e");
  assert.ok(await page.locator("main *").count() < 5000);
  await go("#/search?q=module249.rule9");
  await sees("Anchors (1)");
  await go("#/spec");
  assert.equal(await page.locator(".tree a").count(), 0);
  await page.evaluate("dispatchEvent(new Event('beforeprint'))");
  assert.equal(await page.locator(".tree a").count(), 2500);
});
