// Where a command works: the root, its repository if it has one, and its config.

import { resolve } from "node:path";
import { type Config, CONFIG_FILE, defaultConfig, parseConfig } from "../config/config.ts";
import { findRepository, realDirectory, type Repository } from "../git/repository.ts";
import { Refusal } from "../runtime/refusal.ts";
import { readText, type Tree } from "./tree.ts";
import { workTree } from "./work_tree.ts";

export interface Workspace {
  readonly root: string;
  /** The repository the root lies in. */
  readonly enclosing: Repository | null;
  /** The same, but only when the root is its top: history says nothing about a mere subfolder. */
  readonly repository: Repository | null;
  /** A fresh view of the work tree. */
  onDisk(): Tree;
}

/** Opens `dir`, or without it the repository around `cwd`, for the time `work` runs. */
export async function withWorkspace<T>(
  { cwd, dir }: { readonly cwd: string; readonly dir?: string },
  work: (workspace: Workspace) => Promise<T>,
): Promise<T> {
  const start = realDirectory(resolve(cwd, dir ?? "."));
  const enclosing = await findRepository(start);
  const root = dir === undefined ? enclosing?.top ?? start : start;
  const repository = enclosing?.top === root ? enclosing : null;
  try {
    return await work({ root, enclosing, repository, onDisk: () => workTree(root, enclosing !== null) });
  } finally {
    await enclosing?.close();
  }
}

export function requireRepository({ root, repository }: Workspace, purpose: string): Repository {
  if (repository) return repository;
  throw new Refusal(`${purpose} needs a git repository, and ${root} is not the top of one; run it in a repository`);
}

/** The text of a file that policy depends on; null when it is absent, and a refusal when it cannot be read. */
export async function policyText(tree: Tree, path: string): Promise<string | null> {
  const text = await readText(tree, path);
  if (typeof text === "string") return text;
  if (text.cause === "absent") return null;
  throw new Refusal(`cannot read ${path}: ${text.fault}`);
}

/** The tree's config, or null when it has none. */
export async function findConfig(tree: Tree): Promise<Config | null> {
  const text = await policyText(tree, CONFIG_FILE);
  if (text !== null) return parseConfig(text);
  const entries = await tree.list("");
  const stray = "fault" in entries ? null : entries.find(({ name }) => /^\.?countersign\.ya?ml$/i.test(name));
  if (stray) throw new Refusal(`${stray.name} is not read; rename it to ${CONFIG_FILE}`);
  return null;
}

export const configOf = async (tree: Tree): Promise<Config> => await findConfig(tree) ?? defaultConfig();

export function requireHead({ enclosing }: Workspace, record: string): string {
  if (enclosing?.head) return enclosing.head;
  throw new Refusal(`${record} names the commit it was made at, and there is none yet; make a first commit`);
}
