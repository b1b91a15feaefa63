// Temporary folders for a reviewer: empty ones, and copies of a commit's or the user's files.

import { dirname, join } from "node:path";
import { committedFiles, SUBMODULE, SYMLINK } from "../git/files/listings.ts";
import type { Repository } from "../git/repository.ts";
import { remove, writing } from "../runtime/files.ts";
import { type Environment, temporaryFolder } from "../runtime/shell.ts";
import { encodeText, lossyText } from "../text/encoding.ts";
import type { Tree } from "../tree/tree.ts";

/** What an agent would take for its own instructions or settings, or as a reason not to search a file. */
const STEERING =
  /^(?:(?:CLAUDE|AGENTS|GEMINI)(?:\.\w+)?\.md|\.(?:claude|codex|gemini|agents|env|mcp\.json|\w*ignore))$/i;

const MATERIAL_ENDING = ".material";

export const withoutAgentOrders = (path: string): string =>
  path.split("/").map((name) => STEERING.test(name) ? name + MATERIAL_ENDING : name).join("/");

/** A tree that was made by hand can name any path. */
const isPlain = (path: string): boolean => !path.split(/[/\\]/).some((name) => /^(?:\.{0,2}|\.git)$/i.test(name));

function put(folder: string, path: string, write: (target: string) => void): void {
  if (!isPlain(path)) return;
  const target = join(folder, path);
  writing(target, () => {
    Deno.mkdirSync(dirname(target), { recursive: true });
    write(target);
  });
}

export class Scratch {
  #root: string | undefined;
  readonly #copies = new Map<unknown, Promise<string>>();

  constructor(private readonly env: Environment) {}

  folder(): string {
    return writing("a temporary directory", () => {
      this.#root ??= Deno.realPathSync(temporaryFolder(this.env));
      return Deno.makeTempDirSync({ dir: this.#root });
    });
  }

  /** A commit that is trusted, fit to run programs from. */
  checkout(repository: Repository, root: string, commit: string): Promise<string> {
    return this.#once(commit, async (folder) => {
      const links = new Map<string, string>();
      for (const [path, { mode, id }] of await committedFiles(repository.shellAt(root), commit)) {
        const bytes = mode === SUBMODULE ? null : await repository.blob(id);
        if (bytes === null) continue;
        if (mode === SYMLINK) links.set(path, lossyText(bytes));
        else {put(folder, path, (target) =>
            Deno.writeFileSync(target, bytes, { mode: mode === "100755" ? 0o755 : 0o644 }));}
      }
      for (const [path, destination] of links) put(folder, path, (target) => Deno.symlinkSync(destination, target));
    });
  }

  /** Files to be read and never run. A symbolic link, or whatever else cannot be read, becomes a line that says so. */
  material(tree: Tree, renamed: (path: string) => string): Promise<string> {
    return this.#once(tree, async (folder) => {
      for (const path of await tree.files()) {
        const read = await tree.read(path);
        const bytes = "fault" in read ? encodeText(`${read.fault}\n`) : read;
        put(folder, renamed(path), (target) => Deno.writeFileSync(target, bytes));
      }
    });
  }

  clear(): void {
    if (this.#root !== undefined) remove(this.#root);
    this.#root = undefined;
    this.#copies.clear();
  }

  #once(key: unknown, fill: (folder: string) => Promise<void>): Promise<string> {
    const made = async (): Promise<string> => {
      const folder = this.folder();
      await fill(folder);
      return folder;
    };
    const copy = this.#copies.get(key) ?? made();
    this.#copies.set(key, copy);
    return copy;
  }
}
