// A review of the rule `r` over files in memory, and what an edit does to it.

import assert from "node:assert/strict";
import { freshnessOf } from "../../lib/checks/validations/freshness/freshness.ts";
import { takeInventory } from "../../lib/checks/validations/inventory.ts";
import { inputOf } from "../../lib/checks/validations/records/capture.ts";
import { termsUnder, watchOf } from "../../lib/checks/validations/watch/watch.ts";
import { parseConfig } from "../../lib/config/schema.ts";
import { openCache } from "../../lib/project/cache/cache.ts";
import { wantedSubject } from "../../lib/recording/rules/wanted.ts";
import { fileNames } from "../../lib/tree/file_names.ts";
import { ABSENT } from "../../lib/tree/tree.ts";

const CACHE = openCache(null);
const SPEC = { "spec.md": "{anchor}`r` A queue holds at most\n100 jobs.\n" };

/** SITE and TEST_MARK stand for the two markers. */
const marked = (text) => text.replaceAll("SITE", "{anchor}`r`").replaceAll("TEST_MARK", "{test}`r`");

export function inventoryOf(files, config, cache = CACHE) {
  const paths = Object.keys(files).filter((path) => files[path] !== null).sort();
  const tree = {
    files: () => Promise.resolve(paths),
    names: () => Promise.resolve(fileNames(paths)),
    search: () => Promise.resolve(paths),
    list: () => Promise.resolve(ABSENT),
    read: (path) => Promise.resolve(paths.includes(path) ? new TextEncoder().encode(marked(files[path])) : ABSENT),
  };
  return takeInventory({ tree, config, cache });
}

/** Gives a function from changed files (null for one that is gone) to the reasons why the review is stale. */
export async function reviewed(given, { settings = "{}", named = [], isWide = false } = {}) {
  const files = { ...SPEC, ...given };
  const config = parseConfig(`validations: ${settings}`);
  const inventory = await inventoryOf(files, config);
  const terms = { ...termsUnder(config.validations), ...isWide && { narrow: undefined } };
  const bounds = { inventory, recordsDir: "validations", checkout: null };
  const subjects = await Promise.all(named.map((one) => wantedSubject(one, terms.compare, bounds)));
  const watch = await watchOf(inventory.anchors.get("r"), subjects, terms, inventory);
  assert.deepEqual(watch.anchor.idle, []);
  const record = { origin: "countersign", input: await inputOf(watch, inventory, new Map()) };
  async function after(changed) {
    const now = await inventoryOf({ ...files, ...changed }, config);
    return (await freshnessOf(record, now.anchors.get("r"), now)).drifts.map(({ what }) => what).join("; ");
  }
  return Object.assign(after, { watch, files, record, config });
}

/** An edit is `[old, new]`, made in the first file that has the old text, or else the changed files themselves. */
export function edited(files, edit) {
  if (!Array.isArray(edit)) return edit;
  const path = Object.keys(files).find((name) => files[name].includes(edit[0]));
  assert.ok(path, `no file has ${edit[0]}`);
  return { [path]: files[path].replace(edit[0], () => edit[1]) };
}

export function testEdits(name, files, { keeps = [], stales = [], ...options }) {
  Deno.test(`${name}: a review goes stale when behaviour may have changed, and only then`, async () => {
    const after = await reviewed(files, options);
    const wrong = [];
    for (const edit of keeps) {
      const reasons = await after(edited(after.files, edit));
      if (reasons !== "") wrong.push(`${JSON.stringify(edit)} staled it: ${reasons}`);
    }
    for (const edit of stales) {
      if (await after(edited(after.files, edit)) === "") wrong.push(`${JSON.stringify(edit)} kept it`);
    }
    assert.equal(wrong.join("\n"), "");
  });
}
