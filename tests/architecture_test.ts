// docs/architecture.md, held to the source.

import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { CHECKS } from "../lib/findings/codes.ts";
import { Project, ROOT } from "./support/project.ts";

const root = new Project({}, ROOT);
const page = root.read("docs/architecture.md");
/** The page lists the folders from the top down. */
const LAYERS = [...page.matchAll(/^\| `lib\/(\w+)\/`/gm)].map(([, folder]) => folder);
const FILES = root.must("find", "lib", "-mindepth", "2", "-name", "*.ts").split("\n");

const importsOf = (file) =>
  [...root.read(file).matchAll(/(?:from |import\()"(\.[^"]+\.ts)"/g)].map(([, path]) => join(dirname(file), path));
const edges = FILES.flatMap((file) => importsOf(file).map((target) => [file, target]));
const layerOf = (file) => LAYERS.indexOf(file.split("/")[1]);

Deno.test("the page lists every folder, and every file that it names exists", () => {
  assert.deepEqual(LAYERS.toSorted(), [...new Set(FILES.map((file) => file.split("/")[1]))].sort());
  assert.deepEqual(page.match(/(?<=`)lib\/[\w/.]+(?=`)/g).filter((path) => !root.has(path)), []);
});

Deno.test("a folder imports only those below it", () => {
  assert.deepEqual(edges.filter(([file, target]) => layerOf(target) < layerOf(file)), []);
});

Deno.test("the three checks do not import one another", () => {
  const checkOf = (file) => CHECKS.find((name) => file.startsWith(`lib/checks/${name}/`));
  assert.deepEqual(
    edges.filter(([file, target]) => checkOf(file) && checkOf(target) && checkOf(file) !== checkOf(target)),
    [],
  );
});

Deno.test("only lib/git, and the ledger's branch, run git", () => {
  const runners = edges.filter(([, target]) => target === "lib/git/run.ts").map(([file]) => file);
  assert.deepEqual(runners.filter((file) => !/^lib\/(?:git|ledger\/branch)\//.test(file)), []);
  assert.deepEqual(FILES.filter((file) => root.read(file).includes('Command("git"')), ["lib/git/run.ts"]);
});

Deno.test("code is loaded lazily only at the seams that the page names", () => {
  const seams = page.split("\n- ").find((item) => item.startsWith("Code is loaded"));
  assert.deepEqual(
    FILES.filter((file) => /\bimport\(/.test(root.read(file)) && !seams.includes(file) && !file.endsWith("/lazy.ts")),
    [],
  );
});

/** For an import from one folder into another, both inside the same one: those two folders. */
function siblingsOf([file, target]) {
  const [from, to] = [file, target].map((path) => dirname(path).split("/"));
  const depth = from.findIndex((name, index) => name !== to[index]);
  return depth < 0 || depth === to.length ? [] : [[from, to].map((path) => path.slice(0, depth + 1).join("/"))];
}

Deno.test("the folders inside a folder have no cycle", () => {
  let left = edges.flatMap(siblingsOf);
  // Takes away the imports of folders that import no other, until only cycles are left.
  for (const _ of FILES) {
    const importers = new Set(left.map(([from]) => from));
    left = left.filter(([, to]) => importers.has(to));
  }
  assert.deepEqual([...new Set(left.map((edge) => edge.join(" -> ")))], []);
});

Deno.test("an exported name is defined once", () => {
  const exported = /(?<=^export (?:async )?(?:function\*?|const|class|interface|type) )\w+/gm;
  const names = FILES.flatMap((file) => root.read(file).match(exported) ?? []);
  assert.deepEqual(names.filter((name, index) => names.indexOf(name) !== index), []);
});

Deno.test("the process's environment is read only where a program starts", () => {
  const readers = FILES.filter((file) => /Deno\.env|process\.env/.test(root.read(file)));
  assert.deepEqual(readers.toSorted(), ["lib/project/run_checks.ts", "lib/runtime/shell.ts"]);
});

Deno.test("one file opens connections, and only the commands for a forge load it", () => {
  const connects =
    /(?<![\w.]|function )fetch\(|Deno\.(?:connect|listen|serve)|WebSocket|"ky"|"node:(?:https?|net|tls|dgram)"/;
  assert.deepEqual(FILES.filter((file) => connects.test(root.read(file))), ["lib/forge/http.ts"]);
  const loadedBy = (file) =>
    [...root.read(file).matchAll(/^import (?!type )[^;]*?"(\.[^"]+\.ts)";/gm)].map(([, path]) =>
      join(dirname(file), path)
    );
  const loaders = new Set(["lib/forge/http.ts"]);
  const graph = FILES.map((file) => [file, loadedBy(file)]);
  for (const loaded of loaders) for (const [file, targets] of graph) if (targets.includes(loaded)) loaders.add(file);
  assert.deepEqual(
    [...loaders].filter((file) => !/^lib\/(?:forge|ci|setup)\//.test(file)).sort(),
    ["ci", "doctor", "rotate"].map((name) => `lib/cli/commands/${name}.ts`),
  );
});
