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

Deno.test("only lib/git runs git", () => {
  assert.deepEqual(edges.filter(([file, target]) => target === "lib/git/run.ts" && !file.startsWith("lib/git/")), []);
  assert.deepEqual(FILES.filter((file) => root.read(file).includes('Command("git"')), ["lib/git/run.ts"]);
});

Deno.test("code is loaded lazily only at the seams that the page names", () => {
  const seams = page.split("\n- ").find((item) => item.startsWith("Code is loaded"));
  assert.deepEqual(
    FILES.filter((file) => /\bimport\(/.test(root.read(file)) && !seams.includes(file) && !file.endsWith("/lazy.ts")),
    [],
  );
});
