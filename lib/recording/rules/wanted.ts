// What a reviewer asks to have watched, as something that any checkout can compare.

import type { Anchor } from "../../checks/validations/anchor.ts";
import type { Inventory } from "../../checks/validations/inventory.ts";
import type { Answer, Output } from "../../checks/validations/records/formats.ts";
import { lackingIn } from "../../checks/validations/rules/review_rules.ts";
import { type Named, namedSubject, type Subject, WHOLE_FILE } from "../../checks/validations/watch/subjects.ts";
import { namedEvidence, type Watch, withNamed } from "../../checks/validations/watch/watch.ts";
import { isFiltered } from "../../git/settings.ts";
import { Refusal } from "../../runtime/refusal.ts";
import type { Shell } from "../../runtime/shell.ts";
import type { Comparison } from "../../source/structure.ts";
import { isTestCode } from "../../source/test_paths.ts";
import { isProse } from "../../specs/prose.ts";
import { insidePath, isUnder } from "../../text/paths.ts";

export interface Bounds {
  readonly inventory: Inventory;
  readonly recordsDir: string;
  /** The work tree, if the files come from one that git keeps. */
  readonly checkout: Shell | null;
}

export function namedIn({ sites, tests, reads }: Answer): Named[] {
  const lists = [["site", sites], ["test", tests], ["read", reads]] as const;
  return lists.flatMap(([role, list]) =>
    list?.map(({ file, symbol }) => ({ role, file, symbol: symbol || undefined })) ?? []
  );
}

export async function wantedSubject(named: Named, compare: Comparison, bounds: Bounds): Promise<Subject> {
  const { inventory, recordsDir, checkout } = bounds;
  const refuse = (reason: string): never => {
    throw new Refusal(
      `cannot ${named.role === "read" ? "read" : `take a ${named.role} from`} ${named.file}: ${reason}`,
    );
  };
  const path = insidePath(named.file) || refuse("the path leads outside the root");
  if (isUnder(path, recordsDir)) refuse("a record cannot rest on records");
  if (
    named.role !== "read" && isProse(path) && [...inventory.anchors.values()].some(({ file }) => file.path === path)
  ) {
    refuse("it is part of the specification, and no evidence for it");
  }
  const file = await inventory.sources(path);
  if ("fault" in file) return refuse(file.fault);
  if (!(await inventory.tree.files()).includes(path)) refuse("git ignores it, so no other checkout could compare it");
  if (checkout !== null && await isFiltered(checkout, path)) {
    refuse("git stores it through a filter, so no commit could be compared with it");
  }
  if (file.text.includes("\0")) refuse("it is not text");
  const subject = await namedSubject({ ...named, file: path }, file, compare);
  if ("fault" in subject) return refuse(subject.fault);
  const isEmptyOfTests = named.role === "test" && subject.name === WHOLE_FILE && !isTestCode(path) &&
    file.language !== undefined && (await file.tests(compare)).marks.length === 0;
  return isEmptyOfTests ? refuse("it holds no test") : subject;
}

/** Without those that are marked, or in the list, already. */
export function distinct(subjects: readonly Subject[], { sites, tests }: Anchor): Subject[] {
  const isMarked = ({ role, file, parts }: Subject): boolean =>
    [...sites, ...tests].some((marked) =>
      marked.role === role && marked.file === file && !marked.region &&
      parts.every(({ evidence }) => evidence.name === marked.name && evidence.to === marked.to)
    );
  const byName = new Map(
    subjects.map(({ named }, index) => [`${named?.role} ${named?.file} ${named?.symbol} ${named?.lines}`, index]),
  );
  return subjects.filter((subject, index) => [...byName.values()].includes(index) && !isMarked(subject));
}

export const outputOf = ({ reviewer, report, requested_edits, excuse }: Answer): Output => ({
  reviewer,
  report,
  requested_edits,
  ...excuse && { excuse },
});

export interface Recorded {
  /** Why the rule stays red: the edits that were requested, or what it lacks. Nothing when it is accepted. */
  readonly objections: readonly string[];
  readonly notes: readonly string[];
}

export function recordedAs(watch: Watch, answer: Answer): Recorded {
  const { anchor, watched } = watch;
  const { requested_edits: edits, excuse } = answer;
  const lacks = lackingIn(withNamed(anchor, namedEvidence(watch)), outputOf(answer));
  const takenWhole = namedIn(answer).filter(({ role, file, symbol }) =>
    symbol !== undefined &&
    watched.some((one) =>
      one.role === role && one.name === WHOLE_FILE && one.file.path === insidePath(file) && !one.file.language
    )
  );
  return {
    objections: edits.length > 0 ? edits : lacks.map((lack) => `no ${lack} that counts was named for this rule`),
    notes: [
      ...excuse ? [`${excuse.kind}: ${excuse.reason}`] : [],
      ...takenWhole.map(({ file, symbol }) =>
        `${file} has no grammar, so all of it is watched, and nothing shows that '${symbol}' is defined there or runs`
      ),
    ],
  };
}
