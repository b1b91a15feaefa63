// A project that is open: what every front end holds, for one command or for as long as an editor runs.

import { resolve } from "node:path";
import { findRepository, Repository } from "../git/repository.ts";
import { realDirectory } from "../runtime/files.ts";
import { Refusal } from "../runtime/refusal.ts";
import type { Shell } from "../runtime/shell.ts";
import { type HeldTree, heldTree } from "../tree/held_tree.ts";
import { bufferTree, layeredTree } from "../tree/layered_tree.ts";
import { commitTree, treeOutsideCone } from "../tree/stored_tree.ts";
import type { Tree } from "../tree/tree.ts";
import { workTree } from "../tree/work_tree.ts";
import type { Workspace } from "../tree/workspace.ts";
import { openCache, type StoredCache } from "./cache/cache.ts";
import { type Memory, openMemory } from "./cache/memory.ts";

export interface Where extends Shell {
  /** The root. Default: the top of the repository around `cwd`. */
  readonly dir?: string;
  /** False to remember nothing from an earlier run. */
  readonly cache?: boolean;
}

export class Project implements Workspace {
  readonly root: string;
  readonly repository: Repository | null;
  readonly cache: StoredCache;
  readonly memory: Memory | null;
  readonly #buffers = new Map<string, string>();
  #isFresh = true;
  #held: HeldTree | null = null;

  private constructor(readonly shell: Shell, readonly enclosing: Repository | null, remembers: boolean) {
    this.root = shell.cwd;
    this.repository = enclosing?.top === this.root ? enclosing : null;
    this.cache = openCache(this.repository);
    this.memory = remembers && this.repository ? openMemory(this.repository) : null;
  }

  static async open({ cwd, env, dir, cache = true }: Where): Promise<Project> {
    const start = realDirectory(resolve(cwd, dir ?? "."));
    const enclosing = await findRepository({ cwd: start, env });
    const root = dir === undefined ? enclosing?.top ?? start : start;
    return new Project({ cwd: root, env }, enclosing, cache);
  }

  /** Has unsaved text stand in for a file of the work tree; null goes back to the disk. */
  setBuffer(path: string, text: string | null): void {
    if (text === null) this.#buffers.delete(path);
    else this.#buffers.set(path, text);
  }

  onDisk(): Tree {
    const { root, enclosing } = this;
    if (enclosing?.isBare) {
      if (enclosing.head === null) {
        throw new Refusal("HEAD names no commit in this bare repository; point it at a branch");
      }
      return commitTree(enclosing, root, enclosing.head);
    }
    const tree = workTree(root, enclosing, this.memory?.searches);
    return enclosing?.sparse ? layeredTree(tree, treeOutsideCone(enclosing, root)) : tree;
  }

  /** The work tree with the unsaved buffers over it. */
  asEdited(): Tree {
    const disk = this.#held ?? this.onDisk();
    return this.#buffers.size === 0 ? disk : layeredTree(bufferTree(this.#buffers), disk);
  }

  /** From now on `asEdited` takes the disk and git to be as they are now, until this is called again. */
  async hold(): Promise<HeldTree> {
    this.#held = null;
    await this.catchUp();
    const ofGit = ["HEAD", "index", "logs/HEAD"].flatMap((name) =>
      this.enclosing ? [`${this.enclosing.gitDir}/${name}`] : []
    );
    return this.#held = heldTree(this.onDisk(), this.root, ofGit);
  }

  /** Notices what git has done since the last operation. Files and the config are read afresh by each one. */
  async catchUp(): Promise<void> {
    if (!this.#isFresh && !this.#held && !this.enclosing?.isStill) await this.enclosing?.refresh();
    this.#isFresh = false;
  }

  async close(): Promise<void> {
    this.cache.save();
    this.memory?.save();
    await this.enclosing?.close();
  }
}

/** Opens a project for the time that `work` runs. */
export async function withProject<T>(where: Where, work: (project: Project) => Promise<T>): Promise<T> {
  const project = await Project.open(where);
  try {
    return await work(project);
  } finally {
    await project.close();
  }
}
