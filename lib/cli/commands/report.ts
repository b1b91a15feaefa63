// `countersign report`.

import { basename } from "node:path";
import { inertJson, oneLine } from "../../output/inert.ts";
import { summaryOf } from "../../output/summary.ts";
import { withProject } from "../../project/project.ts";
import { renderPage } from "../../report/document.ts";
import { commandsToRepeat } from "../../report/repeat.ts";
import { reportOf } from "../../report/report.ts";
import { csvOf, rowsOf } from "../../report/rows.ts";
import { auditOf } from "../../trail/audit.ts";
import { boundsOf } from "../../trail/period.ts";
import type { Arguments } from "../arguments.ts";
import { type Io, writeOutput } from "../io.ts";
import { noteRoot } from "../root_note.ts";
import { selectionOf } from "../selection.ts";

function flagsThatDecide(args: Arguments, io: Io): string[] {
  const withValues = ["only", "rev", "range", "request", "target", "gate", "test-results", "from", "to"];
  const root = args.get("root") ?? io.env.get("COUNTERSIGN_ROOT");
  return [
    ...withValues.flatMap((flag) =>
      args.all(flag).flatMap((value) => [`--${flag}`, flag === "test-results" ? basename(value) : value])
    ),
    ...root ? ["--root", root] : [],
    ...["staged", "strict"].filter((flag) => args.has(flag)).map((flag) => `--${flag}`),
  ];
}

export async function report(args: Arguments, io: Io): Promise<number> {
  const format = args.get("format") ?? "html";
  const output = format === "html" ? args.required("output") : args.get("output") ?? "-";
  const period = { from: args.get("from") ?? null, to: args.get("to") ?? null };
  boundsOf(period);
  const given = await selectionOf(args, io);
  const isChosen = ["range", "rev", "staged", "message"].some((flag) => args.has(flag));
  const isOfHistory = !isChosen && (format !== "html" || args.has("from") || args.has("to"));
  const options = isOfHistory ? { ...given, range: "HEAD" } : given;
  return withProject(options, async (project) => {
    const audit = await auditOf(project, options, period);
    const { result, result: { ok, scope: { tip: { commit }, within } } } = audit;
    if (format === "html") {
      const repeat = commandsToRepeat(audit.facts, project.repository?.head ?? null, flagsThatDecide(args, io));
      writeOutput(io, output, await renderPage(await reportOf(audit, period, repeat)));
    } else if (format === "csv") writeOutput(io, output, csvOf(rowsOf(audit)));
    else {
      const range = within?.range.text ?? null;
      writeOutput(
        io,
        output,
        inertJson({ version: 1, ok, commit, range, ...period, ...audit.facts, rows: rowsOf(audit) }),
      );
    }
    noteRoot(args, io);
    if (within && !isChosen && !isOfHistory) {
      io.stderr("note: this page leaves out the commits that have landed; `--range HEAD` audits all history\n");
    }
    io.stderr(`${output === "-" ? "" : `wrote ${oneLine(output)}\n`}${summaryOf(result)}\n`);
    return ok ? 0 : 1;
  });
}
