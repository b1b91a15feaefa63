// `countersign mcp`.

import type { Review } from "../../mcp/reviews.ts";
import { serveMcp } from "../../mcp/server.ts";
import { withProject } from "../../project/project.ts";
import type { Arguments } from "../arguments.ts";
import type { Io } from "../io.ts";
import { main } from "../main.ts";
import { SIGNALS } from "./run.ts";

export function mcp(_args: Arguments, io: Io): Promise<number> {
  const ending = new AbortController();
  for (const signal of SIGNALS) Deno.addSignalListener(signal, () => ending.abort());
  // A review is the command line's own, so that it has no power that `run` has not.
  const review: Review = (kind, ids, cwd, say) =>
    main(["run", kind, "--", ...ids], { ...io, cwd, stdout: say, stderr: say, terminal: false, signal: ending.signal });
  return withProject(io, async (project) => {
    await serveMcp(project, review, ending);
    return 0;
  });
}
