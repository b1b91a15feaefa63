// The tree of what is on disk.

import { diskVersions } from "../git/files/disk_versions.ts";
import { grep } from "../git/files/grep.ts";
import { workTreeFiles } from "../git/files/listings.ts";
import { Repository } from "../git/repository.ts";
import { once } from "../runtime/memoized.ts";
import { isUnder } from "../text/paths.ts";
import { diskReader } from "./disk.ts";
import { fileNames } from "./file_names.ts";
import { loadWalk } from "./lazy.ts";
import { rememberedSearch, type SearchMemory } from "./remembered_search.ts";
import type { Tree } from "./tree.ts";

/** Tracked files without a version are read one by one, up to this many. Git searches more of them faster. */
const MOST_READ = 200;

/** A view of the files under `root` as they are now; take a new one after anything has been written. */
export function workTree(root: string, enclosing: Repository | null, memory?: SearchMemory): Tree {
  const { read, list } = diskReader(root);
  const shell = enclosing?.shellAt(root);

  /** Null without a repository. */
  const known = once(async () => {
    if (!shell) return null;
    const listing = await workTreeFiles(shell);
    // A root that the repository around it ignores is on its own.
    return listing.length === 0 ? null : listing.filter(({ path }) => !path.endsWith("/"));
  });

  const files = once(async () => {
    const listing = await known();
    return listing ? [...new Set(listing.map(({ path }) => path))] : (await loadWalk()).walk(list, read);
  });

  const versions = once(() => shell && memory ? diskVersions(shell) : Promise.resolve(new Map<string, string>()));

  /** Null when git cannot tell. */
  async function matching(pattern: RegExp, skipped: string) {
    if (!shell) return null;
    const among = (paths?: readonly string[]) => grep(shell, pattern, skipped, undefined, paths);
    const [listing, versioned] = await Promise.all([known(), versions()]);
    if (!listing) return null;
    const unversioned = listing.filter(({ path }) => !versioned.has(path));
    const isMostlyKnown = memory && unversioned.filter(({ searched }) => searched).length <= MOST_READ;
    const found = isMostlyKnown
      ? await rememberedSearch(memory, {
        name: "disk",
        question: `${pattern.source} ${skipped}`,
        versions: versioned,
        among,
      })
      : await among();
    const unsearched = isMostlyKnown ? unversioned : listing.filter(({ searched }) => !searched);
    return found && new Set([...found, ...unsearched.map(({ path }) => path)]);
  }

  return {
    files,
    names: once(async () => fileNames(await files())),
    list: (directory) => Promise.resolve(list(directory)),
    read: (path) => Promise.resolve(read(path)),
    matches: async (path, pattern) =>
      Boolean(shell && (await grep(shell, pattern, ".git", "--untracked", [path]))?.length),
    versionOf: async (path) => (await versions()).get(path),
    search: async (pattern, skipped) =>
      [...await matching(pattern, skipped) ?? await files()].filter((path) => !isUnder(path, skipped)),
  };
}
