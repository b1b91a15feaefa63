// `countersign explain`.

import { CODE_GROUPS, isCode, isPolicyCode } from "../../findings/codes.ts";
import { table } from "../../output/table.ts";
import { CODES } from "../../project/rules.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { didYouMean } from "../../text/nearest.ts";
import type { Arguments } from "../arguments.ts";
import type { Io } from "../io.ts";

export function explain(args: Arguments, io: Io): number {
  const code = args.operands[0]?.toLowerCase().replaceAll("-", "_");
  if (code === undefined) {
    const sections = Object.entries(CODE_GROUPS).map(([group, codes]) => {
      const rows = codes.map((code) => [code, CODES[code].level, CODES[code].what]);
      return `${group}\n${table(rows, "  ")}`;
    });
    io.stdout(sections.join("\n"));
    return 0;
  }
  if (!isCode(code)) {
    throw new Refusal(
      `no finding is called '${code}'${didYouMean(code, Object.keys(CODES)) || "; `countersign explain` lists them"}`,
    );
  }
  const { check, level, what, why, mend, onRequest } = CODES[code];
  const group = isPolicyCode(code) ? "policy" : check;
  const remedy = onRequest ? `where CI reviews each pull request, ${onRequest} Without CI, ${mend}` : mend;
  io.stdout(`${code} (${group}, ${level})\n\n${table([["What:", what], ["Why:", why], ["To mend:", remedy]])}`);
  return 0;
}
