import { basename, dirname, join, relative, resolve } from "node:path";
import { exists, realDirectory } from "../runtime/files.ts";
import { insidePath } from "../text/paths.ts";

/** A path as somebody in `cwd` wrote it, through any symbolic link above it. Null for one outside the root. */
export function pathFromRoot(root: string, cwd: string, written: string): string | null {
  const full = resolve(cwd, written);
  const real = exists(dirname(full)) ? join(realDirectory(dirname(full)), basename(full)) : full;
  return real === root ? "" : insidePath(relative(root, real).replaceAll("\\", "/"));
}
