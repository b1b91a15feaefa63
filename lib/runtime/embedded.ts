// Files the program carries. Run from source they are read where they lie; the build puts a generated module with
// the same exports in this one's place.

import { createHash, type Hash } from "node:crypto";
import { fileURLToPath } from "node:url";
import manifest from "../../deno.json" with { type: "json" };
import { once } from "./memoized.ts";
import type { BuildOrigin } from "./provenance.ts";

export const IS_BINARY: boolean = false;

/** Only a build knows it. */
export const provenance = (): BuildOrigin | null => null;

function hashSources(url: URL, hash: Hash): void {
  const entries = [...Deno.readDirSync(url)].sort((a, b) => a.name < b.name ? -1 : 1);
  for (const { name, isDirectory } of entries) {
    if (isDirectory) hashSources(new URL(`${name}/`, url), hash);
    else hash.update(`${name}\0`).update(Deno.readFileSync(new URL(name, url)));
  }
}

/** Changes whenever the program does, so that nothing cached by another build is used. */
export const buildId: () => string = once(() => {
  if (!import.meta.url.startsWith("file:")) return import.meta.url;
  const hash = createHash("sha256").update(JSON.stringify(manifest.imports));
  hashSources(new URL("..", import.meta.url), hash);
  return hash.digest("hex");
});

const pageFile = (name: string): URL => new URL(`../report/page/${name}`, import.meta.url);

async function pageScript(): Promise<Uint8Array> {
  const config = new URL("../../deno.json", import.meta.url);
  const args = [
    "bundle",
    "--quiet",
    "--minify",
    "--platform=browser",
    "--config",
    fileURLToPath(config),
    pageFile("app.ts").href,
  ];
  const { success, stdout } = await new Deno.Command(Deno.execPath(), { args, stderr: "inherit" }).output();
  if (!success) throw new Error("the report's script could not be bundled");
  return stdout;
}

/** The report's `page.js` or `page.css`, or a file of an npm package, named as it would be imported. */
export function embedded(name: string): Promise<Uint8Array> {
  if (name === "page.js") return pageScript();
  if (name === "page.css") return Deno.readFile(pageFile(name));
  return Deno.readFile(new URL(import.meta.resolve(name)));
}
