// Finds the repository around a directory, and answers questions about its objects.

import { join } from "node:path";
import { causeOf, Refusal } from "../runtime/refusal.ts";
import { type GitObject, ObjectReader } from "./objects.ts";
import { fieldsOf, gitFailure, tryGit } from "./run.ts";

export class Repository {
  #contents: ObjectReader | undefined;
  #ids: ObjectReader | undefined;

  constructor(
    /** The top of the work tree. */
    readonly top: string,
    /** This work tree's own git directory. */
    readonly gitDir: string,
    readonly commonDir: string,
    readonly objectFormat: string,
    readonly shallow: boolean,
    /** Null before the first commit. */
    readonly head: string | null,
  ) {}

  /** Where countersign keeps what belongs to this work tree and is never committed. */
  privatePath(...names: string[]): string {
    return join(this.gitDir, "countersign", ...names);
  }

  read(name: string): Promise<GitObject | null> {
    return (this.#contents ??= new ObjectReader(this.top, "--batch")).get(name);
  }

  identify(name: string): Promise<GitObject | null> {
    return (this.#ids ??= new ObjectReader(this.top, "--batch-check")).get(name);
  }

  /** The full id of the commit a revision names, or null. */
  async commitOf(revision: string): Promise<string | null> {
    return revision.startsWith("-") ? null : (await this.identify(`${revision}^{commit}`))?.id ?? null;
  }

  /** The same for an id, whole or abbreviated. A branch or tag that is spelled like one is not taken for it. */
  async commitWithId(id: string): Promise<string | null> {
    const commit = /^[0-9a-f]{4,64}$/i.test(id) ? await this.commitOf(id) : null;
    return commit?.startsWith(id.toLowerCase()) ? commit : null;
  }

  async requireCommit(revision: string): Promise<string> {
    const commit = await this.commitOf(revision);
    if (commit) return commit;
    throw new Refusal(`bad revision '${revision}': it names no commit here; check the spelling, or fetch it`);
  }

  async close(): Promise<void> {
    await Promise.all([this.#contents?.close(), this.#ids?.close()]);
    this.#contents = this.#ids = undefined;
  }
}

export function exists(path: string): boolean {
  try {
    return Boolean(Deno.lstatSync(path));
  } catch {
    return false;
  }
}

export function realDirectory(path: string): string {
  try {
    if (Deno.statSync(path).isDirectory) return Deno.realPathSync(path);
  } catch (error) {
    throw new Refusal(`cannot open the directory ${path}: ${causeOf(error)}`);
  }
  throw new Refusal(`${path} is not a directory; pass the repository's root`);
}

/** The repository whose work tree holds the directory, or null when there is none. */
export async function findRepository(directory: string): Promise<Repository | null> {
  const { code, stdout, stderr } = await tryGit(directory, [
    "rev-parse",
    "--path-format=absolute",
    "--show-toplevel",
    "--git-dir",
    "--git-common-dir",
    "--show-object-format",
    "--is-shallow-repository",
    "--verify",
    "--quiet",
    "HEAD",
  ]);
  if (/not a git repository \(or any/.test(stderr)) return null;
  const [top, gitDir, commonDir, format, shallow, head] = fieldsOf(stdout, "\n");
  if (code > 1 || !top || !gitDir || !commonDir || !format) throw gitFailure("rev-parse", stderr);
  if (top.startsWith("--")) throw new Refusal("this git is too old; install git 2.39 or later");
  if (!Deno.env.has("GIT_DIR") && !exists(join(top, ".git"))) {
    throw new Refusal(`this repository's core.worktree points outside it, to ${top}; unset it`);
  }
  return new Repository(realDirectory(top), gitDir, commonDir, format, shallow === "true", head ?? null);
}
