// `countersign report`.

import { oneLine } from "../../output/inert.ts";
import { summaryOf } from "../../output/summary.ts";
import { audit } from "../../project/audit.ts";
import { renderPage } from "../../report/document.ts";
import { reportOf } from "../../report/report.ts";
import { readText } from "../../tree/tree.ts";
import { withWorkspace } from "../../tree/workspace.ts";
import type { Arguments } from "../arguments.ts";
import { type Io, writeOutput } from "../io.ts";
import { selectionOf } from "../selection.ts";

export async function report(args: Arguments, io: Io): Promise<number> {
  const output = args.required("output");
  const options = await selectionOf(args, io);
  return withWorkspace(options, async (workspace) => {
    const result = await audit(workspace, options);
    // The directory's name differs between clones, and the page must not.
    const readme = await readText(result.tree, "README.md");
    const name = typeof readme === "string" ? /^# +(\w.{0,60})$/m.exec(readme)?.[1] ?? null : null;
    const commit = result.revision ?? workspace.repository?.head ?? null;
    const source = options.message
      ? "a commit message"
      : options.staged
      ? "the index"
      : result.revision
      ? "a commit"
      : "the work tree";
    await writeOutput(io, output, await renderPage(reportOf(result, { name, commit, source })));
    io.stderr(`wrote ${oneLine(output)}\n${summaryOf(result)}\n`);
    return result.ok ? 0 : 1;
  });
}
