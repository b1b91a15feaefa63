// What `init --ledger` needs to know of a forge.

export interface Forge {
  readonly name: string;
  /** Where the workflow goes. */
  readonly path: string;
  workflow(defaultBranch: string): string;
  /** What a person must set by hand. `key` says where the private signing key is. */
  settings(defaultBranch: string, key: string): string[];
}
