import { oneLine } from "../output/inert.ts";
import { givenRootNote } from "../text/wording.ts";
import type { Arguments } from "./arguments.ts";
import type { Io } from "./io.ts";

/** For an output that has no place for notes: says on stderr where the caller had trust begin. */
export function noteRoot(args: Arguments, io: Io): void {
  const root = args.get("root") ?? io.env.get("COUNTERSIGN_ROOT");
  if (root) io.stderr(`note: ${oneLine(givenRootNote(root))}\n`);
}
