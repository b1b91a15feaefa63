// The languages that have a grammar. Each is one file under languages/.

import { extensionOf } from "../text/paths.ts";
import type { Language } from "./language.ts";
import { bash } from "./languages/bash.ts";
import { cpp } from "./languages/cpp.ts";
import { csharp } from "./languages/csharp.ts";
import { dart } from "./languages/dart.ts";
import { elixir } from "./languages/elixir.ts";
import { go } from "./languages/go.ts";
import { java } from "./languages/java.ts";
import { javascript } from "./languages/javascript.ts";
import { kotlin } from "./languages/kotlin.ts";
import { lua } from "./languages/lua.ts";
import { php } from "./languages/php.ts";
import { python } from "./languages/python.ts";
import { ruby } from "./languages/ruby.ts";
import { rust } from "./languages/rust.ts";
import { scala } from "./languages/scala.ts";
import { swift } from "./languages/swift.ts";
import { tsx } from "./languages/tsx.ts";
import { typescript } from "./languages/typescript.ts";
import { zig } from "./languages/zig.ts";

export const LANGUAGES: readonly Language[] = [
  bash,
  cpp,
  csharp,
  dart,
  elixir,
  go,
  java,
  javascript,
  kotlin,
  lua,
  php,
  python,
  ruby,
  rust,
  scala,
  swift,
  tsx,
  typescript,
  zig,
];

export const GRAMMARS: readonly string[] = LANGUAGES.map(({ grammar }) => grammar);

export const RUNTIME_WASM = "web-tree-sitter/web-tree-sitter.wasm";

/** A grammar's file, named as it would be imported. */
export function wasmOf(grammar: string): string {
  const folder = LANGUAGES.find((language) => language.grammar === grammar)?.package ?? "@vscode/tree-sitter-wasm/wasm";
  return `${folder}/tree-sitter-${grammar}.wasm`;
}

const BY_EXTENSION = new Map(
  LANGUAGES.flatMap((language) => language.extensions.map((extension) => [extension, language])),
);

export const languageOf = (path: string): Language | undefined => BY_EXTENSION.get(extensionOf(path));

export function languageWithGrammar(grammar: string): Language {
  const language = LANGUAGES.find((one) => one.grammar === grammar);
  if (!language) throw new Error(`no language has the grammar ${grammar}`);
  return language;
}
