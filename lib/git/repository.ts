// Finds the repository around a directory, and answers questions about its objects.

import { join } from "node:path";
import { exists, realDirectory } from "../runtime/files.ts";
import { Refusal } from "../runtime/refusal.ts";
import type { Environment, Shell } from "../runtime/shell.ts";
import { entriesOf } from "./files/tree_entries.ts";
import { type GitObject, ObjectReader } from "./objects.ts";
import { FETCH_THE_CONTENTS } from "./remedies.ts";
import { fieldsOf, git, gitFailure, tryGit } from "./run.ts";

interface Location {
  /** The top of the work tree; of a bare repository, its git directory. */
  readonly top: string;
  readonly isBare: boolean;
  /** This work tree's own git directory. */
  readonly gitDir: string;
  readonly commonDir: string;
  readonly objectFormat: string;
}

interface State {
  readonly shallow: boolean;
  readonly head: string | null;
}

export class Repository implements Location {
  readonly isBare: boolean;
  readonly top: string;
  readonly gitDir: string;
  readonly commonDir: string;
  readonly objectFormat: string;
  /** At the top. */
  readonly shell: Shell;
  readonly #made = new Map<string, Uint8Array | null>();
  #state: State;
  #answers: Map<string, Promise<Uint8Array>> | undefined;
  #isPartial: boolean | undefined;
  #contents: ObjectReader | undefined;
  #ids: ObjectReader | undefined;

  constructor(found: Location & State, env: Environment) {
    this.shell = { cwd: found.top, env };
    this.top = found.top;
    this.isBare = found.isBare;
    this.gitDir = found.gitDir;
    this.commonDir = found.commonDir;
    this.objectFormat = found.objectFormat;
    this.#state = found;
  }

  /** As of the last `refresh`. Null before the first commit. */
  get head(): string | null {
    return this.#state.head;
  }

  get shallow(): boolean {
    return this.#state.shallow;
  }

  /** Whether it was cloned with a filter, and so may lack contents. */
  get partial(): boolean {
    const packs = join(this.commonDir, "objects/pack");
    return exists(packs) && [...Deno.readDirSync(packs)].some(({ name }) => name.endsWith(".promisor"));
  }

  /** Whether tracked files may be left out of the work tree. */
  get sparse(): boolean {
    return exists(join(this.gitDir, "info/sparse-checkout"));
  }

  /** Notices a commit, a checkout or a fetch that was made since it was opened. */
  async refresh(): Promise<void> {
    const found = await locate(this.shell);
    if (!found) throw new Refusal(`${this.top} is no longer a git repository`);
    this.#state = found;
    this.#isPartial = undefined;
  }

  /** For a hook, while which nothing else works here: from now on `ask` asks git each question once. */
  holdStill(): void {
    this.#answers ??= new Map();
  }

  get isStill(): boolean {
    return this.#answers !== undefined;
  }

  /** Git's output. */
  ask(args: readonly string[]): Promise<Uint8Array> {
    const answer = this.#answers?.get(args.join("\0")) ?? git(this.shell, args);
    this.#answers?.set(args.join("\0"), answer);
    return answer;
  }

  /** The same shell, in a folder of the work tree. */
  shellAt(cwd: string): Shell {
    return { cwd, env: this.shell.env };
  }

  /** Where countersign keeps what belongs to this work tree and is never committed. */
  privatePath(...names: string[]): string {
    return join(this.gitDir, "countersign", ...names);
  }

  async read(name: string): Promise<GitObject | null> {
    if (!this.#contents || this.#contents.ended) this.#contents = new ObjectReader(this.shell, "--batch");
    return await this.#contents.get(name) ?? this.#absent(name);
  }

  async identify(name: string): Promise<GitObject | null> {
    if (!this.#ids || this.#ids.ended) this.#ids = new ObjectReader(this.shell, "--batch-check");
    return await this.#ids.get(name) ?? this.#absent(name);
  }

  /** A partial clone calls a file missing that it has only not fetched. Its trees tell the two apart. */
  async #absent(name: string): Promise<null> {
    const [, commit, folder = "", file] = /^([0-9a-f]{40,64}):(?:([^\0]*)\/)?([^\0/]+)$/.exec(name) ?? [];
    if (file === undefined || !(this.#isPartial ??= this.partial)) return null;
    const tree = await this.read(`${commit}:${folder}`);
    const entries = tree?.type === "tree" && tree.bytes ? entriesOf(tree.bytes, this.objectFormat) : [];
    if (!entries.some((entry) => entry.name === file && entry.mode !== "160")) return null;
    throw new Refusal(`the contents of ${name} are not in this clone; ${FETCH_THE_CONTENTS}`);
  }

  /** Keeps in memory a blob that a trial merge made, since nothing is written to the repository. */
  remember(id: string, bytes: Uint8Array | null): void {
    this.#made.set(id, bytes);
  }

  /** A blob's bytes, or null when it is past the size limit. */
  async blob(id: string): Promise<Uint8Array | null> {
    const made = this.#made.get(id);
    if (made !== undefined) return made;
    const object = await this.read(id);
    if (object) return object.bytes;
    const remedy = this.partial ? FETCH_THE_CONTENTS : "`git fsck` shows the damage";
    throw new Refusal(`the blob ${id} is not in this clone; ${remedy}`);
  }

  /** The full id of the commit a revision names, or null. */
  async commitOf(revision: string): Promise<string | null> {
    return revision.startsWith("-") ? null : (await this.identify(`${revision}^{commit}`))?.id ?? null;
  }

  /** The same for an id, whole or abbreviated. A branch or tag that is spelled like one is not taken for it. */
  async commitWithId(written: string): Promise<string | null> {
    if (!/^[0-9a-f]{4,64}$/i.test(written)) return null;
    const id = written.toLowerCase();
    const commit = await this.commitOf(id);
    if (commit === null || commit.startsWith(id)) return commit;
    const objects = fieldsOf(await git(this.shell, ["rev-parse", `--disambiguate=${id}`]), "\n");
    const [only, another] = await Promise.all(objects.map((object) => this.commitOf(object)));
    return only?.startsWith(id) && !another ? only : null;
  }

  async close(): Promise<void> {
    await Promise.all([this.#contents?.close(), this.#ids?.close()]);
    this.#contents = this.#ids = undefined;
  }
}

/** A branch with no commit yet is still named by HEAD. One whose ref is damaged is not. */
async function requireUnborn(shell: Shell): Promise<void> {
  if ((await tryGit(shell, ["symbolic-ref", "--quiet", "HEAD"])).code === 0) return;
  throw new Refusal("the ref that HEAD names is damaged; restore it from `.git/logs/HEAD`, or clone again");
}

async function locate(shell: Shell, isBare = false): Promise<Location & State | null> {
  const places = ["--path-format=absolute", isBare ? "--git-dir" : "--show-toplevel", "--git-dir", "--git-common-dir"];
  const facts = ["--show-object-format", "--is-shallow-repository", "--verify", "--quiet", "HEAD"];
  const { code, stdout, stderr } = await tryGit(shell, ["rev-parse", ...places, ...facts]);
  if (/not a git repository \(or any/.test(stderr)) return null;
  if (!isBare && stderr.includes("must be run in a work tree")) {
    const [answer] = fieldsOf((await tryGit(shell, ["rev-parse", "--is-bare-repository"])).stdout, "\n");
    if (answer === "true") return locate(shell, true);
  }
  const [top, gitDir, commonDir, objectFormat, shallow, head = null] = fieldsOf(stdout, "\n");
  if (code > 1 || !top || !gitDir || !commonDir || !objectFormat) throw gitFailure("rev-parse", stderr);
  if (top.startsWith("--")) throw new Refusal("this git is too old; install git 2.39 or later");
  if (!isBare && shell.env.get("GIT_DIR") === undefined && !exists(join(top, ".git"))) {
    throw new Refusal(`this repository's core.worktree points outside it, to ${top}; unset it`);
  }
  if (head === null) await requireUnborn(shell);
  return { top: realDirectory(top), isBare, gitDir, commonDir, objectFormat, shallow: shallow === "true", head };
}

/** The repository whose work tree holds the shell's folder, or null when there is none. */
export async function findRepository(shell: Shell): Promise<Repository | null> {
  const found = await locate(shell);
  return found && new Repository(found, shell.env);
}
