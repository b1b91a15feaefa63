// A rule's freshness is remembered with what it rests on. That must never change a result.

import assert from "node:assert/strict";
import { freshnessOf } from "../../../lib/checks/validations/freshness/freshness.ts";
import { openCache } from "../../../lib/project/cache/cache.ts";
import { fc, runs } from "../../support/property.ts";
import { inventoryOf, reviewed } from "../../support/reviewed.ts";
import { testSlow } from "../../support/project.ts";

const FILES = {
  "app/jobs.py":
    "from limits import MOST\nfrom extra import SPARE\n# SITE\ndef push(n):\n    return n < MOST + SPARE\n",
  "limits.py": "MOST = 1\n",
  "app/main.py": "from app.jobs import push\npush(1)\n",
  "tests/test_jobs.py": "# TEST_MARK\ndef test_push(queue):\n    assert queue\n",
  "go/a.go": "package p\n// SITE\nfunc F() int { return most() }\n",
  "web/a.ts": 'import { most } from "./most";\n// SITE\nexport function f() { return most; }\n',
  "web/most/index.ts": "export const most = 1;\n",
  "src/A.java": "class A {\n// SITE\nint f() { return Most.VALUE; }\n}\n",
  "notes.cfg": "one\n",
};

/** Most of these are new files that give a name a meaning, or another one. */
const EDITS = [
  ["limits.py", "MOST = 2\n"],
  ["limits.py", "MOST = 1\nOTHER = 2\n"],
  ["app/limits.py", "MOST = 3\n"],
  ["extra.py", "SPARE = 1\n"],
  ["extra/__init__.py", "SPARE = 2\n"],
  ["app/main.py", "pass\n"],
  ["other/cli.py", "from app.jobs import push\npush(2)\n"],
  ["conftest.py", "@pytest.fixture\ndef queue():\n    return 1\n"],
  ["go/b.go", "package p\nfunc most() int { return 1 }\n"],
  ["go/c.go", "package p\nfunc other() {}\n"],
  ["web/most.ts", "export const most = 2;\n"],
  ["far/Most.java", "class Most { static int VALUE = 1; }\n"],
  ["src/A.java", "class A {\nint f() { return Most.VALUE; }\n}\n"],
  ["notes.cfg", "two\n"],
  ["notes.cfg", null],
  ["moved/notes.cfg", "one\n"],
  ["spec.md", "{anchor}`r` A queue holds at most 100 jobs.\n"],
  ["spec.md", "{anchor}`r` A queue holds at most 101 jobs.\n"],
];

const OPTIONS = { named: [{ role: "read", file: "notes.cfg" }] };

/** Counts the answers about freshness that had to be worked out. */
function countingCache() {
  const cache = openCache(null);
  const counting = {
    worked: 0,
    through: (kind, path, content, compute, holds) =>
      cache.through(kind, path, content, () => (counting.worked += Number(kind === "freshness"), compute()), holds),
  };
  return counting;
}

async function driftsIn({ files, record, config }, changed, cache) {
  const inventory = await inventoryOf({ ...files, ...changed }, config, cache);
  return (await freshnessOf(record, inventory.anchors.get("r"), inventory)).drifts.map(({ what }) => what);
}

testSlow("warm gives what cold gives, through random edits and new files", async () => {
  const review = await reviewed(FILES, OPTIONS);
  const parsed = openCache(null);
  const forgetful = { through: (kind, ...rest) => kind === "freshness" ? rest[2]() : parsed.through(kind, ...rest) };
  const warm = countingCache();
  let fresh = 0;
  const edits = fc.subarray(EDITS, { maxLength: 2 }).map(Object.fromEntries);
  const samples = await fc.sample(edits, runs(150));
  for (const changed of samples) {
    // Only a remembered "fresh" could hide something, so each edit starts from one.
    assert.deepEqual(await driftsIn(review, {}, warm), []);
    const drifts = await driftsIn(review, changed, warm);
    assert.deepEqual(drifts, await driftsIn(review, changed, forgetful), JSON.stringify(changed));
    fresh += Number(drifts.length === 0);
  }
  assert.ok(fresh > 10 && fresh < samples.length - 10);
});

Deno.test("a file that a rule never asked about leaves its answer standing", async () => {
  const review = await reviewed(FILES, OPTIONS);
  const cache = countingCache();
  await driftsIn(review, {}, cache);
  await driftsIn(review, { "docs/new.py": "MOST = 9\n" }, cache);
  assert.equal(cache.worked, 1);
  await driftsIn(review, { "limits.py": "MOST = 1 # The same.\n" }, cache);
  assert.equal(cache.worked, 2);
});
