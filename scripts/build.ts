// Builds dist/countersign: bundles the source with its embedded files, then compiles the bundle.

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { brotliCompressSync, constants } from "node:zlib";
import manifest from "../deno.json" with { type: "json" };
import { embedded } from "../lib/runtime/embedded.ts";
import { exists, remove } from "../lib/runtime/files.ts";
import { GRAMMARS } from "../lib/source/languages.ts";
import { sha256 } from "../lib/text/digest.ts";
import { attempt, condaProgram, must, ROOT } from "./programs.ts";

export const BINARY = join(ROOT, "dist", Deno.build.os === "windows" ? "countersign.exe" : "countersign");
const BUILD = join(ROOT, "build");

/** Everything but the network. */
const PERMISSIONS = ["--allow-read", "--allow-write", "--allow-env", "--allow-run"];
const BROTLI = { [constants.BROTLI_PARAM_QUALITY]: 9, [constants.BROTLI_PARAM_LGWIN]: 24 };
/** The last Deno whose own program can serve as the runtime of a compiled one. */
const FALLBACK = "1.41.0";

function filesUnder(directory: string): string[] {
  return [...Deno.readDirSync(directory)].map(({ name }) => name).sort().flatMap((name) => {
    const path = join(directory, name);
    return Deno.statSync(path).isDirectory ? filesUnder(path) : [path];
  });
}

/** Writes the module that stands in for lib/runtime/embedded.ts. Each file is a chunk of its own, loaded on demand. */
async function embed(directory: string): Promise<string> {
  const names = [
    "web-tree-sitter.wasm",
    ...GRAMMARS.map((grammar) => `tree-sitter-${grammar}.wasm`),
    "page.js",
    "page.css",
  ];
  for (const name of names) {
    const packed = brotliCompressSync(await embedded(name), { params: BROTLI }).toString("base64");
    Deno.writeTextFileSync(join(directory, `${name}.js`), `export default "${packed}";`);
  }
  const sources = [...filesUnder(join(ROOT, "lib")), join(ROOT, "deno.lock"), join(ROOT, "deno.json")];
  const module = join(directory, "embedded.js");
  Deno.writeTextFileSync(
    module,
    `export const IS_BINARY = true;
    export const buildId = () => "${sha256(sources.map((path) => sha256(Deno.readFileSync(path))).join())}";
    const files = { ${names.map((name) => `"${name}": () => import("./${name}.js")`).join(",")} };
    export async function embedded(name) {
      const [zlib, { Buffer }, file] = await Promise.all([import("node:zlib"), import("node:buffer"), files[name]()]);
      return new Uint8Array(zlib.brotliDecompressSync(Buffer.from(file.default, "base64")));
    }`,
  );
  return module;
}

/** Bundles an entry point into build/NAME/, and returns the bundle's main file. */
export async function bundle(entry: string, name: string, replaced: Record<string, string> = {}): Promise<string> {
  const out = join(BUILD, name);
  remove(out);
  Deno.mkdirSync(out, { recursive: true });
  const config = join(BUILD, `${name}.json`);
  const imports = { ...manifest.imports, ...BUNDLED_IMPORTS, ...replaced };
  Deno.writeTextFileSync(config, JSON.stringify({ imports }));
  Deno.copyFileSync(join(ROOT, "deno.lock"), join(BUILD, "deno.lock"));
  const options = ["--minify", "--platform=deno", "--code-splitting"];
  await must(Deno.execPath(), ["bundle", "--config", config, ...options, "--outdir", out, entry]);
  return join(out, entry.replace(/^.*[/\\]|\.ts$/g, "") + ".js");
}

/** The package's main file is UMD, whose `require` calls a bundler cannot follow. */
const BUNDLED_IMPORTS = { "jsonc-parser": `${manifest.imports["jsonc-parser"]}/lib/esm/main.js` };

export async function bundleProgram(): Promise<string> {
  const assets = join(BUILD, "embedded");
  remove(assets);
  Deno.mkdirSync(assets, { recursive: true });
  const original = pathToFileURL(join(ROOT, "lib/runtime/embedded.ts")).href;
  return bundle("main.ts", "program", { [original]: pathToFileURL(await embed(assets)).href });
}

const compiling = (
  output: string,
): string[] => ["compile", "--no-config", "--no-check", ...PERMISSIONS, "--output", output];

/** Compiles with the pinned Deno. False where that cannot download its runtime. */
export async function compile(main: string, output: string, target = Deno.build.target): Promise<boolean> {
  const complaint = await attempt(Deno.execPath(), [...compiling(output), "--target", target, main]);
  if (complaint === null) return true;
  if (!/denort|download/i.test(complaint)) throw new Error(`deno compile failed:\n${complaint}`);
  return false;
}

/** A copy without symbols, kept beside the original. Stripping a compiled program would cut off its code. */
async function stripped(runtime: string): Promise<string> {
  const copy = `${runtime}-stripped`;
  if (exists(copy)) return copy;
  const partial = `${copy}.${Deno.pid}`;
  const complaint = await attempt("strip", ["-o", partial, runtime]);
  if (complaint !== null) {
    console.error(`The binary keeps its runtime's symbols, since strip failed: ${complaint.trim()}`);
    return runtime;
  }
  Deno.renameSync(partial, copy);
  return copy;
}

/** Compiles for this machine alone, and says so. */
export async function compileOnOlderRuntime(main: string, output: string): Promise<void> {
  console.error(`Deno ${Deno.version.deno} cannot download its runtime here; compiling with Deno ${FALLBACK} instead.`);
  const older = await condaProgram("deno", FALLBACK);
  await must(older, [...compiling(output), "--unstable-fs", main], { DENORT_BIN: await stripped(older) });
}

export async function compileForHere(main: string, output: string): Promise<void> {
  if (!await compile(main, output)) await compileOnOlderRuntime(main, output);
}

export async function build(): Promise<void> {
  Deno.mkdirSync(join(ROOT, "dist"), { recursive: true });
  await compileForHere(await bundleProgram(), BINARY);
}

if (import.meta.main) {
  await build();
  console.error("Built dist/countersign");
}
