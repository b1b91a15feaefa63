// `countersign doctor`.

import { inertJson, oneLine } from "../../output/inert.ts";
import { examine } from "../../setup/doctor.ts";
import { forgeFlagsOf } from "../applying.ts";
import type { Arguments } from "../arguments.ts";
import type { Io } from "../io.ts";
import { withRun } from "./run.ts";

export function doctor(args: Arguments, io: Io): Promise<number> {
  return withRun(args, io, async (run) => {
    const checks = await examine(run, forgeFlagsOf(args));
    const [wrong = 0, unknown = 0] = ["wrong", "unknown"].map((wanted) =>
      checks.filter(({ state }) => state === wanted).length
    );
    const verdict = wrong > 0
      ? `${wrong} wrong, ${unknown} unknown: do not rely on the proof until that is mended`
      : unknown > 0
      ? `nothing wrong, but ${unknown} unknown: the proof is only as good as those`
      : "all is fine";
    const lines = checks.flatMap((
      { state, detail, mend },
    ) => [`${state.padEnd(8)} ${detail}`, ...mend ? [`${" ".repeat(9)}mend: ${mend}`] : []]);
    io.stdout(
      args.get("format") === "json"
        ? inertJson({ version: 1, ok: wrong + unknown === 0, checks })
        : `${[...lines, verdict].map(oneLine).join("\n")}\n`,
    );
    return wrong > 0 ? 1 : 0;
  });
}
