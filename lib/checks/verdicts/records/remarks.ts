// What a reviewer found in a change, one remark at a time. The counts of a verdict are made from these.

import * as z from "zod/mini";
import { nonblank, tidied } from "../../../text/shape.ts";
import type { Counts } from "../message/grammar.ts";

const RUNGS = ["major", "moderate", "minor"] as const;

export const remarkSchema = (advisory: boolean) =>
  z.object({
    severity: tidied(
      (value) => typeof value === "string" ? value.toLowerCase() : value,
      z.enum(RUNGS.slice(advisory ? 1 : 0)),
    ),
    message: nonblank(),
    file: z.nullish(z.string()),
    line: z.nullish(z.int()),
  });

/** A reviewer's whole answer. An advisory gate has no major rung. */
export const remarksSchema = (advisory: boolean) => z.strictObject({ findings: z.array(remarkSchema(advisory)) });

export type Remark = z.output<ReturnType<typeof remarkSchema>>;

export function countsOf(remarks: readonly Remark[]): Counts {
  const count = (rung: Remark["severity"]): number => remarks.filter(({ severity }) => severity === rung).length;
  return { major: count("major"), moderate: count("moderate"), minor: count("minor") };
}

export const remarkLine = ({ severity, file, line, message }: Remark): string =>
  [severity, [file, line].filter(Boolean).join(":"), message].filter(Boolean).join(": ");
