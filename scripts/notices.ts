// The licences of the packages that the binary is built from, for a release's archives.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { GRAMMARS, wasmOf } from "../lib/source/languages.ts";
import { GRAMMAR_COPYRIGHTS } from "./grammar_licences.ts";
import { ROOT } from "./programs.ts";

interface Package {
  readonly name: string;
  readonly version: string;
  readonly dependencies: readonly string[];
  readonly localPath: string;
}

interface Graph {
  readonly modules: readonly { readonly npmPackage?: string }[];
  readonly npmPackages: Readonly<Record<string, Package>>;
}

/** What the source imports, with all that those need, and the packages that a grammar is taken from. */
function packagesOf({ modules, npmPackages }: Graph): Package[] {
  const ids = new Set(modules.map((module) => module.npmPackage));
  for (const id of ids) {
    for (const dependency of npmPackages[id ?? ""]?.dependencies ?? []) ids.add(dependency);
  }
  const givesGrammar = (name: string): boolean => GRAMMARS.some((grammar) => wasmOf(grammar).startsWith(`${name}/`));
  return Object.entries(npmPackages).filter(([id, { name }]) => ids.has(id) || givesGrammar(name)).map(([, one]) =>
    one
  );
}

function noticeOf({ name, version, localPath }: Package): string {
  const read = (file: string): string => Deno.readTextFileSync(join(localPath, file));
  const { license } = JSON.parse(read("package.json"));
  const files = [...Deno.readDirSync(localPath)].filter((file) => file.isFile && /licen[cs]e|notice/i.test(file.name));
  return [`=== ${name} ${version} (${license})`, ...files.map((file) => read(file.name).trim())].join("\n\n");
}

/** None for a grammar that has a package of its own. */
function grammarNotice(grammar: typeof GRAMMARS[number]): string[] {
  const [, name = ""] = /tree-sitter-([\w-]+)\.wasm$/.exec(wasmOf(grammar)) ?? [];
  if (wasmOf(grammar).includes(`tree-sitter-${name}/`)) return [];
  const copyrights = GRAMMAR_COPYRIGHTS[name]?.map((holder) => `Copyright (c) ${holder}`);
  if (!copyrights) throw new Error(`scripts/grammar_licences.ts lacks the grammar ${name}`);
  const terms = /^Permission is hereby.*/ms.exec(Deno.readTextFileSync(join(ROOT, "LICENSE")))?.[0].trim();
  return [`=== the grammar tree-sitter-${name} (MIT)\n\n${copyrights.join("\n")}\n\n${terms}`];
}

export function notices(): string {
  const info = execFileSync(Deno.execPath(), ["info", "--json", "main.ts"], {
    cwd: ROOT,
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  const graph: Graph = JSON.parse(info);
  const heading = "countersign is built on the Deno runtime (MIT), and from these packages.";
  return `${[heading, ...packagesOf(graph).map(noticeOf), ...GRAMMARS.flatMap(grammarNotice)].join("\n\n")}\n`;
}
