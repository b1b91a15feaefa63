// Names for the contents of files on disk, from what git's index knows of them, without reading any.

import type { Shell } from "../../runtime/shell.ts";
import { lossyText } from "../../text/encoding.ts";
import { fieldsOf, tryGit } from "../run.ts";
import { withoutFilters } from "../settings.ts";

/** Git compares times by the second, so it could miss a second edit in the second of the first. */
const SETTLED_SECONDS = 2;
const STRICT = ["-c", "core.trustctime=true", "-c", "core.checkStat=default"];
/** `H` is a file that is neither assumed unchanged nor left out. In any other form, nothing has a version. */
const ENTRY = /^H 100\d+ (\w{16})\w+ 0\t([^\0]+)\0 +ctime: (\d+):(\d+)\n.*\n.*ino: (\d+)\n.*\n.*\n/gm;

/**
 * A file's blob, its inode, and the time that the inode last changed, which no edit can keep or set back. A file that
 * differs from the index has no version. Nor has any on Windows, which keeps no such time.
 */
export async function diskVersions(shell: Shell): Promise<Map<string, string>> {
  const versions = new Map<string, string>();
  if (Deno.build.os === "windows") return versions;
  const settled = Date.now() / 1000 - SETTLED_SECONDS;
  const [listing, env] = await Promise.all([
    tryGit(shell, ["ls-files", "-z", "-v", "--stage", "--debug"]),
    withoutFilters(shell),
  ]);
  const comparing = tryGit(shell, [
    ...STRICT,
    "diff-files",
    "-z",
    "--name-only",
    "--relative",
    "--ignore-submodules=all",
  ], { env });
  for (const entry of lossyText(listing.stdout).matchAll(ENTRY)) {
    const seconds = Number(entry[3]);
    if (seconds > 0 && seconds < settled) {
      versions.set(entry[2] ?? "", `${entry[1]}.${entry[3]}.${entry[4]}.${entry[5]}`);
    }
  }
  const differing = await comparing;
  if (listing.code !== 0 || differing.code !== 0) versions.clear();
  for (const path of fieldsOf(differing.stdout)) versions.delete(path);
  return versions;
}
