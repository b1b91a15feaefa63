// Where a command works: the root, and its repository if it has one.

import type { Repository } from "../git/repository.ts";
import { Refusal } from "../runtime/refusal.ts";
import type { Shell } from "../runtime/shell.ts";
import type { Tree } from "./tree.ts";

export interface Workspace {
  readonly root: string;
  /** At the root. */
  readonly shell: Shell;
  /** The repository the root lies in. */
  readonly enclosing: Repository | null;
  /** The same, but only when the root is its top: history says nothing about a mere subfolder. */
  readonly repository: Repository | null;
  /** A fresh view of the work tree. */
  onDisk(): Tree;
}

export function requireRepository({ root, repository }: Workspace, purpose: string): Repository {
  if (repository) return repository;
  throw new Refusal(`${purpose} needs a git repository, and ${root} is not the top of one; run it in a repository`);
}

export function requireHead({ enclosing }: Workspace, record: string): string {
  if (enclosing?.head) return enclosing.head;
  throw new Refusal(`${record} names the commit it was made at, and there is none yet; make a first commit`);
}
