// `countersign report`.

import { inertJson, oneLine } from "../../output/inert.ts";
import { summaryOf } from "../../output/summary.ts";
import { withProject } from "../../project/project.ts";
import { runChecks } from "../../project/run_checks.ts";
import { renderPage } from "../../report/document.ts";
import { reportOf } from "../../report/report.ts";
import { csvOf, rowsOf } from "../../report/rows.ts";
import { trailOf } from "../../trail/changes.ts";
import { containsIn, during } from "../../trail/period.ts";
import type { Arguments } from "../arguments.ts";
import { type Io, writeOutput } from "../io.ts";
import { noteRoot } from "../root_note.ts";
import { selectionOf } from "../selection.ts";

export async function report(args: Arguments, io: Io): Promise<number> {
  const format = args.get("format") ?? "html";
  const output = format === "html" ? args.required("output") : args.get("output") ?? "-";
  const period = { from: args.get("from") ?? null, to: args.get("to") ?? null };
  containsIn(period);
  const given = await selectionOf(args, io);
  const isOfHistory = (format !== "html" || args.has("from") || args.has("to")) &&
    !["range", "rev", "staged", "message"].some((flag) => args.has(flag));
  const options = isOfHistory ? { ...given, range: "HEAD" } : given;
  return withProject(options, async (project) => {
    const whole = await runChecks(project, options);
    const { result, changes } = during(period, whole, await trailOf(whole));
    const { ok, scope: { tip: { commit }, within } } = result;
    if (format === "html") writeOutput(io, output, await renderPage(await reportOf(result, changes, period)));
    else if (format === "csv") writeOutput(io, output, csvOf(rowsOf(changes)));
    else {
      const range = within?.range.text ?? null;
      writeOutput(
        io,
        output,
        inertJson({ version: 1, ok, commit, range, root: whole.ledger?.root, ...period, rows: rowsOf(changes) }),
      );
    }
    noteRoot(args, io);
    io.stderr(`${output === "-" ? "" : `wrote ${oneLine(output)}\n`}${summaryOf(result)}\n`);
    return ok ? 0 : 1;
  });
}
