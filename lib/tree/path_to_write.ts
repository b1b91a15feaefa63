import { join } from "node:path";
import { exists } from "../runtime/files.ts";
import { Refusal } from "../runtime/refusal.ts";
import { insidePath } from "../text/paths.ts";

/** The full path of somewhere to write, refused when a symbolic link on the way could lead out of the root. */
export function pathToWrite(root: string, path: string): string {
  if (!insidePath(path)) throw new Refusal(`cannot write ${path}: the path leads outside the root`);
  let full = root;
  for (const name of path.split("/")) {
    full = join(full, name);
    if (exists(full) && Deno.lstatSync(full).isSymlink) {
      throw new Refusal(`cannot write ${path}: ${name} is a symbolic link, which is never followed`);
    }
  }
  return full;
}
