// Replays a repository's last commits over all of its rules, and prints each alarm with its cause.
// Every rule is reviewed anew after each alarm, both narrowly and as records that are not narrow were.
// Usage: scripts/deno run -A scripts/replay.ts CLONE FORMAT EXTENSION COMMITS

import type { Anchor } from "../lib/checks/validations/anchor.ts";
import { driftDiff } from "../lib/checks/validations/freshness/drift_text.ts";
import { freshnessOf } from "../lib/checks/validations/freshness/freshness.ts";
import { type Inventory, takeInventory } from "../lib/checks/validations/inventory.ts";
import { filesOf, inputOf } from "../lib/checks/validations/records/capture.ts";
import type { Input } from "../lib/checks/validations/records/formats.ts";
import { type Terms, termsUnder, watchOf } from "../lib/checks/validations/watch/watch.ts";
import { configSchema } from "../lib/config/schema.ts";
import { findRepository } from "../lib/git/repository.ts";
import { fieldsOf, git } from "../lib/git/run.ts";
import { openCache } from "../lib/project/cache/cache.ts";
import { commitTree } from "../lib/tree/stored_tree.ts";

const TERMS = { narrow: termsUnder({}), wide: { ...termsUnder({}), narrow: undefined } };

const [directory = ".", format = "anchors", extension = "", count = "50"] = Deno.args;
const config = configSchema.parse({ validations: { formats: [format] } });
const cache = openCache(null);
cache.stayOpen();

async function reviewed(anchor: Anchor, inventory: Inventory, terms: Terms) {
  const watch = await watchOf(anchor, [], terms, inventory);
  const blobs = new Map<string, string>();
  for (const path of filesOf(watch)) blobs.set(path, await inventory.tree.versionOf?.(path) ?? "");
  return inputOf(watch, inventory, blobs);
}

const repository = await findRepository({ cwd: directory, env: Deno.env });
if (!repository) throw new Error(`${directory} is no repository`);
const listing = ["rev-list", "--first-parent", `-${Number(count) + 1}`, "HEAD", "--", `*.${extension}`];
const records = new Map<string, Input>();
for (const commit of fieldsOf(await git(repository.shell, listing), "\n").reverse()) {
  const inventory = await takeInventory({ tree: commitTree(repository, directory, commit), config, cache, repository });
  for (const anchor of inventory.anchors.values()) {
    for (const [capture, terms] of Object.entries(TERMS)) {
      const input = records.get(`${capture} ${anchor.id}`);
      const record = input && { origin: "countersign", input, startedAt: 0, recordedAt: 0, output: null } as const;
      const drifts = record && (await freshnessOf(record, anchor, inventory)).drifts;
      if (drifts?.length === 0) continue;
      records.set(`${capture} ${anchor.id}`, await reviewed(anchor, inventory, terms));
      if (!drifts) continue;
      const causes = drifts.map((drift) => ({ what: drift.what, diff: driftDiff([drift], 1).join("\n") }));
      console.log(JSON.stringify({ commit, capture, rule: anchor.id, claim: anchor.claim, causes }));
    }
  }
}
await repository.close();
