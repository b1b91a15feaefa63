// Generated work for the audit report, and the time to its first screen.

import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { generateAnchors } from "./anchors.ts";
import { generateHistory } from "./commits.ts";
import { median } from "./measure.ts";
import type { Site } from "./site.ts";

/** 10,000 reviewed commits, and 2,500 accepted anchors in the work tree. */
export async function generateAudited(site: Site): Promise<void> {
  await generateHistory(site, 10_000);
  await generateAnchors(site, 2500, 0);
}

/** The median milliseconds from opening the page in Chromium to the frame that shows its heading. */
export async function firstScreen(file: string, rounds: number): Promise<number> {
  const browser = await chromium.launch({ executablePath: Deno.env.get("CHROMIUM") ?? "/usr/bin/chromium" });
  const samples: number[] = [];
  while (samples.length < rounds) {
    const page = await browser.newPage();
    await page.goto(pathToFileURL(file).href);
    await page.locator("h1").waitFor();
    samples.push(await page.evaluate("new Promise(requestAnimationFrame).then(() => performance.now())"));
    await page.close();
  }
  await browser.close();
  return median(samples);
}
