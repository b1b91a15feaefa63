// The audit page, in Chromium and in Firefox. Playwright after 1.63 sends Firefox ESR a command that it does not know.

import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";
import { once } from "../../lib/runtime/memoized.ts";
import { programPath, Project, testWith } from "./project.ts";

export function reportOf(project, ...flags) {
  const home = new Project();
  const { code, stderr } = project.run("report", "--range", "HEAD", "--output", home.path("audit.html"), ...flags);
  assert.ok(code < 2, stderr);
  return { code, html: home.read("audit.html"), url: pathToFileURL(home.path("audit.html")).href };
}

const BROWSERS = {
  chromium: (executablePath) => chromium.launch({ executablePath }),
  "firefox-esr": (executablePath, { colorScheme }) =>
    firefox.launch({
      executablePath,
      channel: "moz-firefox",
      firefoxUserPrefs: { "layout.css.prefers-color-scheme.content-override": colorScheme === "dark" ? 0 : 1 },
    }),
};

/** Firefox takes seconds to start, so a file's tests share it. Each has a context of its own. */
const started = new Map();

function browserFor(program, { colorScheme }) {
  const key = program === "chromium" ? program : `${program} ${colorScheme === "dark"}`;
  return started.getOrInsertComputed(key, () => BROWSERS[program](programPath(program), { colorScheme }));
}

Deno.test.afterAll(async () => {
  for (const browser of started.values()) await (await browser).close();
});

/** Every test also holds the page to no console error and no request. */
export function inBrowser(
  name,
  makeProject,
  visit,
  { browsers = Object.keys(BROWSERS), flags = [], needs = [], ...options } = {},
) {
  const made = once(async () => {
    const project = await makeProject();
    return { project, ...reportOf(project, ...flags) };
  });
  for (const program of browsers) {
    testWith([program, ...needs], `${name}, in ${program}`, async () => {
      const { project, url, html } = await made();
      const page = await (await browserFor(program, options)).newPage(options);
      try {
        const trouble = [];
        page.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
        page.on("pageerror", (error) => trouble.push(error.message));
        page.on(
          "request",
          (request) =>
            request.url().startsWith(url) || /^(?:data|about):/.test(request.url()) || trouble.push(request.url()),
        );
        const go = async (route) => {
          await page.goto("about:blank");
          await page.goto(url + route);
          await page.locator("h1").waitFor();
        };
        await go("#/");
        const sees = (text) => page.locator("main").getByText(text).filter({ visible: true }).first().waitFor();
        await visit({ page, go, sees, project, html });
        assert.deepEqual(trouble, []);
      } finally {
        await page.close();
      }
    });
  }
}
