// `countersign report`.

import { oneLine } from "../../output/inert.ts";
import { summaryOf } from "../../output/summary.ts";
import { audit } from "../../project/audit.ts";
import { withProject } from "../../project/project.ts";
import { renderPage } from "../../report/document.ts";
import { reportOf } from "../../report/report.ts";
import { readText } from "../../tree/tree.ts";
import type { Arguments } from "../arguments.ts";
import { type Io, writeOutput } from "../io.ts";
import { selectionOf } from "../selection.ts";

export async function report(args: Arguments, io: Io): Promise<number> {
  const output = args.required("output");
  const options = await selectionOf(args, io);
  return withProject(options, async (project) => {
    const result = await audit(project, options);
    const { tip, commit, source } = result.scope;
    // The directory's name differs between clones, and the page must not.
    const readme = await readText(tip.tree, "README.md");
    const name = typeof readme === "string" ? /^# +(\w.{0,60})$/m.exec(readme)?.[1] ?? null : null;
    writeOutput(io, output, await renderPage(reportOf(result, { name, commit, source })));
    io.stderr(`wrote ${oneLine(output)}\n${summaryOf(result)}\n`);
    return result.ok ? 0 : 1;
  });
}
