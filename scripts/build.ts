// Builds dist/countersign: bundles the source with its embedded files, then compiles the bundle.

import type { Buffer } from "node:buffer";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { brotliCompressSync, constants } from "node:zlib";
import manifest from "../deno.json" with { type: "json" };
import { embedded } from "../lib/runtime/embedded.ts";
import { exists, remove, writeAtomically } from "../lib/runtime/files.ts";
import { once } from "../lib/runtime/memoized.ts";
import type { ByteRange } from "../lib/runtime/own_bytes.ts";
import type { BuildOrigin } from "../lib/runtime/provenance.ts";
import { GRAMMARS, RUNTIME_WASM, wasmOf } from "../lib/source/languages.ts";
import { sha256 } from "../lib/text/digest.ts";
import { attempt, condaProgram, must, ROOT } from "./programs.ts";
import { sourceProvenance } from "./provenance.ts";

export const BINARY = join(ROOT, "dist", Deno.build.os === "windows" ? "countersign.exe" : "countersign");
const BUILD = join(ROOT, "build");
/** Runs the bundle as a release does: on the pinned runtime, with the same flags. */
const BUNDLE = join(BUILD, "on-pinned-runtime/countersign");

/** Deno 2 keeps /proc and /dev, with /dev/shm, from a program that lacks any permission, even that for the network. */
const PERMISSIONS = "--allow-all";
/** A grammar's lexer is one huge function. By default V8 spends seconds optimising it after a few lines of source. */
export const V8_FLAGS = "--v8-flags=--wasm-tiering-budget=200000000";
const BROTLI = { [constants.BROTLI_PARAM_QUALITY]: 9, [constants.BROTLI_PARAM_LGWIN]: 24 };
/** The last Deno whose own program can serve as the runtime of a compiled one. */
const FALLBACK = "1.41.0";

function filesUnder(directory: string): string[] {
  return [...Deno.readDirSync(directory)].map(({ name }) => name).sort().flatMap((name) => {
    const path = join(directory, name);
    return Deno.statSync(path).isDirectory ? filesUnder(path) : [path];
  });
}

/** The files that the program carries, compressed. */
const packedFiles = once(async (): Promise<ReadonlyMap<string, Buffer>> => {
  const files = new Map<string, Buffer>();
  for (const name of [RUNTIME_WASM, ...GRAMMARS.map(wasmOf), "page.js", "page.css"]) {
    files.set(name, brotliCompressSync(await embedded(name), { params: BROTLI }));
  }
  return files;
});

/** Makes each file a chunk of its own, and returns the code that loads one. */
async function inChunks(directory: string): Promise<string> {
  const loaders = [...await packedFiles()].map(([name, packed]) => {
    const chunk = `${basename(name)}.js`;
    Deno.writeTextFileSync(join(directory, chunk), `export default "${packed.toString("base64")}";`);
    return `"${name}": () => import("./${chunk}")`;
  });
  return `const chunks = { ${loaders.join(",")} };
    async function packed(name) {
      const [{ Buffer }, chunk] = await Promise.all([import("node:buffer"), chunks[name]()]);
      return Buffer.from(chunk.default, "base64");
    }`;
}

/** Appends the files to a runtime, and returns the code that reads one back from the program made of it. */
async function behind(runtime: string): Promise<string> {
  const places: Record<string, ByteRange> = {};
  for (const [name, packed] of await packedFiles()) {
    places[name] = { offset: Deno.statSync(runtime).size, length: packed.length, digest: sha256(packed) };
    Deno.writeFileSync(runtime, packed, { append: true });
  }
  return `const places = ${JSON.stringify(places)};
    async function packed(name) {
      const { ownBytes } = await import("${pathToFileURL(join(ROOT, "lib/runtime/own_bytes.ts")).href}");
      return ownBytes(places[name]);
    }`;
}

/** The module that stands in for lib/runtime/embedded.ts. `loader` is code that defines `packed(name)`. */
function embeddedModule(loader: string, from: BuildOrigin | null): string {
  const sources = [...filesUnder(join(ROOT, "lib")), join(ROOT, "deno.lock"), join(ROOT, "deno.json")];
  return `export const IS_BINARY = true;
    export const provenance = () => (${JSON.stringify(from)});
    export const buildId = () => "${sha256(sources.map((path) => sha256(Deno.readFileSync(path))).join())}";
    ${loader}
    export async function embedded(name) {
      const [zlib, bytes] = await Promise.all([import("node:zlib"), packed(name)]);
      return new Uint8Array(zlib.brotliDecompressSync(bytes));
    }`;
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

async function bundleWith(
  name: string,
  store: (directory: string) => Promise<string>,
  from: BuildOrigin | null,
): Promise<string> {
  const assets = join(BUILD, `${name}-embedded`);
  remove(assets);
  Deno.mkdirSync(assets, { recursive: true });
  const standIn = join(assets, "embedded.js");
  Deno.writeTextFileSync(standIn, embeddedModule(await store(assets), from));
  const original = pathToFileURL(join(ROOT, "lib/runtime/embedded.ts")).href;
  return bundle("main.ts", name, { [original]: pathToFileURL(standIn).href });
}

/** For the pinned runtime, which reads a module only when it is imported. */
export const bundleProgram = (from = sourceProvenance()): Promise<string> => bundleWith("program", inChunks, from);

function compiling(output: string): string[] {
  return ["compile", "--no-config", "--no-check", V8_FLAGS, PERMISSIONS, "--output", output];
}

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

/** Compiles for this machine alone, and says so. `prepare` may append to a copy of the runtime, and names the main file. */
async function compileOnOlderRuntime(prepare: (runtime: string) => Promise<string>, output: string): Promise<void> {
  console.error(`Deno ${Deno.version.deno} cannot download its runtime here; compiling with Deno ${FALLBACK} instead.`);
  const older = await condaProgram("deno", FALLBACK);
  const runtime = join(BUILD, `runtime.${Deno.pid}`);
  try {
    Deno.copyFileSync(await stripped(older), runtime);
    await must(older, [...compiling(output), "--unstable-fs", await prepare(runtime)], { DENORT_BIN: runtime });
  } finally {
    remove(runtime);
  }
}

/** That runtime hashes every module at every start, so the embedded files go between it and the modules. */
export const buildOnOlderRuntime = (output: string, from = sourceProvenance()): Promise<void> =>
  compileOnOlderRuntime((runtime) => bundleWith("program-older", () => behind(runtime), from), output);

export async function compileForHere(main: string, output: string): Promise<void> {
  if (!await compile(main, output)) await compileOnOlderRuntime(() => Promise.resolve(main), output);
}

function writeBundleRunner(main: string): void {
  const words = [Deno.execPath(), "run", "--no-config", "--no-check", V8_FLAGS, PERMISSIONS, main];
  writeAtomically(BUNDLE, `#!/bin/sh\nexec ${words.map((word) => `'${word}'`).join(" ")} "$@"\n`, 0o755);
}

export async function build(): Promise<void> {
  Deno.mkdirSync(join(ROOT, "dist"), { recursive: true });
  const main = await bundleProgram();
  writeBundleRunner(main);
  if (!await compile(main, BINARY)) await buildOnOlderRuntime(BINARY);
}

if (import.meta.main) {
  await build();
  console.error("Built dist/countersign");
}
