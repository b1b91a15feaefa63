// Files the program carries. Run from source they are read where they lie; the build puts a generated module with
// the same exports in this one's place.

/** Changes whenever the program does, so that nothing cached by another build is used. Null when run from source. */
export const BUILD: string | null = null;

/** A file of the report page, the tree-sitter runtime, or a grammar. */
export function embedded(name: string): Promise<Uint8Array> {
  if (!name.endsWith(".wasm")) return Deno.readFile(new URL(`../output/html/page/${name}`, import.meta.url));
  const url = name === "web-tree-sitter.wasm"
    ? import.meta.resolve("web-tree-sitter/web-tree-sitter.wasm")
    : import.meta.resolve(`@vscode/tree-sitter-wasm/wasm/${name}`);
  return Deno.readFile(new URL(url));
}
