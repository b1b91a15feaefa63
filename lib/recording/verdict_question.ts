// What a reviewer is asked about a change, and which answers are sent back.

import { type Remark, type Remarks, remarksSchema } from "../checks/verdicts/records/remarks.ts";
import type { Gate } from "../config/schema.ts";
import type { Question } from "../reviewer/ask.ts";
import { lossyText } from "../text/encoding.ts";
import { insidePath } from "../text/paths.ts";
import type { Tree } from "../tree/tree.ts";

export const verdictQuestion = (gate: Gate, brief: string): Question<Remarks> => ({
  kind: "verdict",
  subject: gate.name,
  brief,
  schema: remarksSchema(gate.advisory),
  key: "findings",
});

export interface Expected {
  /** The files after the change, and before it. */
  readonly trees: readonly Tree[];
  /** The ids of the findings that it must say something of. */
  readonly open: readonly string[];
  /** False where an answer with no `earlier` means that they are all fixed. */
  readonly needsEarlier: boolean;
}

export const isMajor = ({ severity }: Remark): boolean => severity === "major";

async function hasPlace({ file, line }: Remark, trees: readonly Tree[]): Promise<boolean> {
  if (!file) return true;
  const path = insidePath(file.replace(/\.material$/, ""));
  for (const tree of path ? trees : []) {
    const bytes = await tree.read(path ?? "");
    if ("fault" in bytes ? bytes.cause !== "absent" : (line ?? 0) <= lossyText(bytes).split("\n").length) return true;
  }
  return false;
}

function leftOut({ earlier }: Remarks, { open, needsEarlier }: Expected): string[] {
  return earlier || needsEarlier ? open.filter((id) => !earlier?.some((one) => one.id === id)) : [];
}

/** The open findings that an answer does not clear. */
export function stillOpen(answer: Remarks, expected: Expected): string[] {
  const unfixed = expected.open.filter((id) => answer.earlier?.some((one) => one.id === id && !one.fixed));
  return [...unfixed, ...leftOut(answer, expected)];
}

export function flawOf(expected: Expected): NonNullable<Question<Remarks>["flaw"]> {
  return {
    async of(answer) {
      const flaws = answer.could_not_review?.trim()
        ? []
        : leftOut(answer, expected).map((id) => `"earlier" says nothing of ${id}.`);
      for (const found of answer.findings.filter(isMajor)) {
        if (await hasPlace(found, expected.trees)) continue;
        const place = [found.file, found.line].filter(Boolean).join(":");
        flaws.push(
          `A major finding is at ${place}, which does not exist. Give a path from the top, and a line of that file.`,
        );
      }
      return flaws.join("\n") || null;
    },
    // A second try never turns a block into a pass.
    settle: (first, second) => ({
      ...second,
      findings: second.findings.some(isMajor)
        ? second.findings
        : [...first.findings.filter(isMajor), ...second.findings],
      earlier: first.earlier || second.earlier
        ? [...first.earlier?.filter(({ fixed }) => !fixed) ?? [], ...second.earlier ?? []]
        : null,
    }),
  };
}
