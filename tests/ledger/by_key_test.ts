// A request reads the entries about it, and the files of the commits near it.

import assert from "node:assert/strict";
import { openLedger, textsOfRounds } from "../../lib/ledger/ledger.ts";
import { withProject } from "../../lib/project/project.ts";
import { NO_CACHE } from "../../lib/tree/cache.ts";
import { as, counts, ledgerConfig, pass, squash, withLedger } from "../support/ledger.ts";
import { testSlow } from "../support/project.ts";

const CONFIG = `version: 2\n${ledgerConfig()}`;

function request(project, number, major = 0) {
  project.git("switch", "-qC", "topic", "main");
  project.commit(`Request ${number}`, { [`${"x".repeat(number % 3)}${number}.txt`]: "text\n" });
  project.run(
    "attest",
    "standards",
    "--range",
    "main..topic",
    "--request",
    String(number),
    ...as("ci"),
    ...counts(major),
  );
}

const requestsSaying = (project, texts) =>
  withProject({ cwd: project.dir, env: Deno.env }, async ({ repository }) => {
    const entries = await (await openLedger(repository, NO_CACHE)).saying(texts);
    return entries.map(({ entry }) => entry.request).sort();
  });

testSlow("git finds the entries that say a text, wherever in their base64 it starts, and no others", async () => {
  const project = withLedger(CONFIG);
  for (const number of [1, 11, 111]) request(project, number);
  for (const number of ["1", "11", "111"]) {
    const [text] = textsOfRounds(number, []);
    for (const cut of [0, 1, 2]) assert.deepEqual(await requestsSaying(project, [text.slice(cut)]), [number]);
  }
  assert.deepEqual(await requestsSaying(project, textsOfRounds(null, [project.git("rev-parse", "topic")])), ["111"]);
});

testSlow("an open block is found by its request, also once its file is deleted or written in another layout", () => {
  for (
    const rewrite of [
      (text) => text,
      () => null,
      (text) => JSON.stringify(JSON.parse(text)).replace(/"eyJf/, '"eyJf\\n'),
    ]
  ) {
    const project = withLedger(CONFIG);
    request(project, 1, 1);
    project.git("switch", "-q", "countersign/ledger");
    const file = project.git("ls-files", "verdicts");
    project.commit("Tidy", { [file]: rewrite(project.read(file)) });
    project.git("switch", "-qC", "topic", "main");
    project.commit("Other files", { "other.txt": "text\n" });
    assert.deepEqual(project.codes("--range", "main..topic", "--request", "1"), ["verdict_blocked"]);
  }
});

Deno.test("a request lists the files of no commit that its review has seen", () => {
  const project = withLedger(CONFIG);
  request(project, 1);
  squash(project);
  request(project, 2);
  const listings = project.gitProcesses("check", "--range", "main..topic", "--request", "2")
    .filter((line) =>
      line.includes(project.git("rev-parse", "main")) && / log /.test(line) &&
      !line.includes("^" + project.git("rev-parse", "main"))
    );
  assert.deepEqual(listings.map((line) => line.includes("countersign.yaml")), [true]);
});

Deno.test("an entry that git can no longer read stops the check, though the cache has it", () => {
  const project = withLedger();
  project.commit("Add", { "b.txt": "1\n" });
  pass(project);
  assert.deepEqual(project.codes("--range", "main..topic"), []);
  const blob = project.git("ls-tree", "-r", "--object-only", "countersign/ledger", "verdicts");
  Deno.removeSync(project.path(`.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`));
  project.refuses(/git cannot read the ledger's/, "check", "--range", "main..topic");
});
