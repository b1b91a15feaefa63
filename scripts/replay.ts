// Replays a repository's last commits over ten rules, and counts the alarms that each way of comparing gives.
// Usage: scripts/deno run -A scripts/replay.ts CLONE EXTENSION COMMITS

import type { Anchor } from "../lib/checks/validations/anchor.ts";
import { driftDiff } from "../lib/checks/validations/freshness/drift_text.ts";
import type { Drift } from "../lib/checks/validations/freshness/evidence_drift.ts";
import { watchAgain } from "../lib/checks/validations/freshness/freshness.ts";
import { watchDrifts } from "../lib/checks/validations/freshness/watch_drift.ts";
import { type Inventory, takeInventory } from "../lib/checks/validations/inventory.ts";
import { filesOf, inputOf } from "../lib/checks/validations/records/capture.ts";
import type { Input } from "../lib/checks/validations/records/formats.ts";
import { followed } from "../lib/checks/validations/watch/moves.ts";
import type { Named, Subject } from "../lib/checks/validations/watch/subjects.ts";
import { type Terms, termsOf, watchOf } from "../lib/checks/validations/watch/watch.ts";
import { defaultConfig } from "../lib/config/config.ts";
import { findRepository, Repository } from "../lib/git/repository.ts";
import { fieldsOf, git } from "../lib/git/run.ts";
import { openCache } from "../lib/project/cache/cache.ts";
import { ANY_TITLE } from "../lib/source/syntax/titles.ts";
import { isTestCode } from "../lib/source/test_paths.ts";
import { commitTree } from "../lib/tree/stored_tree.ts";

const RULES = 10;
const TERMS: readonly Terms[] = [
  { compare: "text", reach: 0 },
  ...[0, 1, 2, 3].map((reach): Terms => ({ compare: "syntax", reach })),
];
const DEFAULT = 3;

const [directory = ".", extension = "", count = "60"] = Deno.args;
const repository = await findRepository({ cwd: directory, env: Deno.env });
if (!repository) throw new Error(`${directory} is no repository`);
const cache = openCache(null);

function inventoryAt(repository: Repository, commit: string): Promise<Inventory> {
  return takeInventory({ tree: commitTree(repository, directory, commit), config: defaultConfig(), cache, repository });
}

/** Functions of eight lines or more that some test calls, evenly spaced in order of path, each with such a test. */
async function rulesIn(inventory: Inventory): Promise<Named[][]> {
  const paths = (await inventory.tree.files()).filter((path) => path.endsWith(`.${extension}`));
  const files = (await Promise.all(paths.map((path) => inventory.sources(path)))).filter((file) => "text" in file);
  const tests = [];
  for (const file of files.filter(({ path }) => isTestCode(path))) {
    for (const { from, to, titles = [] } of (await file.tests("syntax")).marks) {
      if (!titles.includes(ANY_TITLE)) {
        tests.push({ file: file.path, symbol: titles.join(" > "), text: file.text.slice(from, to) });
      }
    }
  }
  const rules: Named[][] = [];
  for (const file of files.filter(({ path }) => !isTestCode(path))) {
    for (const { name, kind, from, to } of (await file.structure("syntax")).units) {
      const word = name.split(".").at(-1) ?? "";
      if (kind !== "function" || word.length < 6 || file.lines.lineAt(to) - file.lines.lineAt(from) < 7) continue;
      const test = tests.find(({ text }) => text.includes(`.${word}(`) || text.includes(` ${word}(`));
      if (test) {
        rules.push([{ role: "site", file: file.path, symbol: name }, {
          role: "test",
          file: test.file,
          symbol: test.symbol,
        }]);
      }
    }
  }
  return Array.from({ length: RULES }, (_, index) => rules[Math.floor(index * rules.length / RULES)] ?? []);
}

async function anchorIn(inventory: Inventory): Promise<Anchor> {
  const file = await inventory.sources("README.md");
  if ("fault" in file) throw new Error("it has no README.md to stand for the specification");
  return { id: "rule", claim: "", file, offset: 0, mustMark: [], format: null, sites: [], tests: [], idle: [] };
}

async function reviewed(repository: Repository, commit: string, inventory: Inventory, named: Subject[], terms: Terms) {
  const watch = await watchOf(await anchorIn(inventory), named, terms, inventory);
  const blobs = new Map<string, string>();
  for (const path of filesOf(watch)) blobs.set(path, (await repository.identify(`${commit}:${path}`))?.id ?? "");
  return inputOf(watch, blobs);
}

const listing = await git(repository.shell, [
  "rev-list",
  "--first-parent",
  `-${Number(count) + 1}`,
  "HEAD",
  "--",
  `*.${extension}`,
]);
const [first = "", ...commits] = fieldsOf(listing, "\n").reverse();
const start = await inventoryAt(repository, first);
const records: Input[][] = [];
for (const rule of await rulesIn(start)) {
  const row = [];
  for (const terms of TERMS) {
    const found = await Promise.all(rule.map((named) => followed(named, null, start, terms.compare)));
    row.push(await reviewed(repository, first, start, found.filter((subject) => "parts" in subject), terms));
  }
  records.push(row);
}

const alarms = TERMS.map(() => 0);
for (const commit of commits) {
  const inventory = await inventoryAt(repository, commit);
  const anchor = await anchorIn(inventory);
  for (const row of records) {
    const reasons: Drift[][] = [];
    for (const [index, input] of row.entries()) {
      const watch = await watchAgain(input, anchor, inventory);
      reasons.push(watch.digest === input.digest ? [] : await watchDrifts(input, watch, inventory));
      if (watch.digest === input.digest) continue;
      alarms[index] = (alarms[index] ?? 0) + 1;
      row[index] = await reviewed(repository, commit, inventory, [...watch.watched], termsOf(input));
    }
    const pattern = reasons.map((drifts) => drifts.length > 0 ? "x" : "-").join("");
    const shown = [DEFAULT, DEFAULT + 1, 0].map((index) => reasons[index] ?? []).find(({ length }) => length > 0);
    if (!shown) continue;
    console.log(`\n## ${commit.slice(0, 8)} ${pattern} ${shown.map(({ what }) => what).join("; ")}`);
    console.log(driftDiff(shown, 0).filter((line) => /^[+-](?![+-])/.test(line)).slice(0, 12).join("\n"));
  }
}
console.log(`\n${TERMS.map(({ compare, reach }, index) => `${compare} ${reach}: ${alarms[index]}`).join(", ")}`);
await repository.close();
