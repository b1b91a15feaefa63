// `countersign explain`.

import { CHECKS, CODES, isCode } from "../../findings/codes.ts";
import { table } from "../../output/table.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { didYouMean } from "../../text/nearest.ts";
import type { Arguments } from "../arguments.ts";
import type { Io } from "../io.ts";

export function explain(args: Arguments, io: Io): number {
  const code = args.operands[0]?.toLowerCase().replaceAll("-", "_");
  if (code === undefined) {
    const rowsOf = (check: string): string[][] =>
      Object.entries(CODES).filter(([, rule]) => rule.check === check).map((
        [code, { level, what }],
      ) => [code, level, what]);
    io.stdout(CHECKS.map((check) => `${check}\n${table(rowsOf(check), "  ")}`).join("\n"));
    return 0;
  }
  if (!isCode(code)) {
    throw new Refusal(
      `no finding is called '${code}'${didYouMean(code, Object.keys(CODES)) || "; `countersign explain` lists them"}`,
    );
  }
  const { check, level, what, why, mend } = CODES[code];
  io.stdout(`${code} (${check}, ${level})\n\n${table([["What:", what], ["Why:", why], ["To mend:", mend]])}`);
  return 0;
}
