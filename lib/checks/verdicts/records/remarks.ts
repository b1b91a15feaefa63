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

const earlierSchema = z.object({ id: z.string(), fixed: z.boolean(), why: z.nullish(z.string()) });

/** A reviewer's whole answer. An advisory gate has no major rung. */
export const remarksSchema = (advisory: boolean) =>
  z.strictObject({
    findings: z.array(remarkSchema(advisory)),
    /** What has become of each open finding of its earlier rounds. */
    earlier: z.nullish(z.array(earlierSchema)),
    could_not_review: z.nullish(z.string()),
  });

export type Remarks = z.output<ReturnType<typeof remarksSchema>>;

export type Remark = z.output<ReturnType<typeof remarkSchema>>;

export function countsOf(remarks: readonly Remark[]): Counts {
  const count = (rung: Remark["severity"]): number => remarks.filter(({ severity }) => severity === rung).length;
  return { major: count("major"), moderate: count("moderate"), minor: count("minor") };
}

export const remarkLine = ({ id, severity, file, line, message }: Remark & { readonly id?: string }): string =>
  [id ? `${id} ${severity}` : severity, [file, line].filter(Boolean).join(":"), message].filter(Boolean).join(": ");
