// The report as a table: one row for each change and gate.

import { stringify } from "csv-stringify/browser/esm/sync";
import { totalOf } from "../checks/verdicts/message/grammar.ts";
import { POLICY_GATE } from "../config/config.ts";
import { inert } from "../output/inert.ts";
import { grouped } from "../runtime/grouped.ts";
import type { Audit } from "../trail/audit.ts";
import type { ChangeTrail, GateTrail } from "../trail/changes.ts";
import type { ChangeException } from "../trail/exceptions.ts";
import type { LandedChange } from "../trail/landed_changes.ts";

const NO_GATE: GateTrail = {
  gate: "",
  marks: [],
  passed: false,
  signed: false,
  late: false,
  waived: false,
  credited: false,
  verdicts: [],
  reviewers: [],
  keys: [],
  story: [],
  unread: [],
  carriedBy: null,
};

const NO_CHANGE: ChangeTrail = {
  id: null,
  time: null,
  author: "",
  title: "",
  files: [],
  issues: [],
  marks: [],
  gates: [],
};

/** Those of this gate, and those that belong to no gate. */
function errorsOf({ marks, gates }: ChangeTrail, name: string): string[] {
  const has = ({ marks }: GateTrail, word: string): boolean => marks.some((mark) => mark.word === word);
  return marks.filter(({ tone }) => tone === "bad").map(({ word }) => word).filter((word) => {
    const owners = gates.filter((gate) => has(gate, word));
    return owners.length === 0 || owners.some(({ gate, carriedBy }) => gate === name && carriedBy === null);
  });
}

function rowOf(change: ChangeTrail, gate: GateTrail, inner: readonly ChangeTrail[], landed?: LandedChange) {
  const { story, verdicts, credited } = gate;
  const rounds = story.filter(({ kind }) => kind === "verdict");
  const reviewedIn = story.findLast(({ request }) => request !== null)?.request ?? null;
  const isForRow = ({ gate: name }: ChangeException): boolean =>
    name === null || name === gate.gate || name === POLICY_GATE;
  const all = [change, ...inner];
  const recorded = landed?.link ? landed : null;
  const [standing] = gate === NO_GATE ? change.marks : gate.marks;
  return {
    commit: change.id,
    landed: change.time === null ? null : new Date(change.time * 1000).toJSON(),
    title: recorded?.title ?? change.title,
    request: landed ? landed.request : reviewedIn,
    author: recorded?.author ?? [...new Set(all.map(({ author }) => author))].join(", "),
    gate: gate === NO_GATE ? null : gate.gate,
    status: standing?.word ?? null,
    reviewed: gate.passed,
    reviewer: gate.reviewers.join(", ") || null,
    key: gate.keys.join(", ") || null,
    late: gate.late,
    rounds: credited ? verdicts.length : 0,
    ...totalOf(credited ? verdicts : []),
    findings: rounds.flatMap(({ findings }, index) =>
      findings.map(({ severity, message, file = null, line = null }) => ({
        round: index + 1,
        severity,
        file,
        line,
        message,
      }))
    ),
    waiver_reason: gate.waiverReason ?? null,
    unread: gate.unread,
    plan_issues: [...new Set(all.flatMap(({ issues }) => issues))],
    carried: inner.flatMap(({ id }) => id ?? []),
    errors: [...new Set(all.flatMap((one) => errorsOf(one, gate.gate)))],
    exceptions: [...new Set(landed?.exceptions.filter(isForRow).map(({ kind }) => kind))],
    change: landed?.commit ?? null,
    branch: landed?.branch ?? null,
    link: landed?.link ?? null,
    landed_by: landed?.landed_by ?? null,
    reviewed_at: rounds.findLast(({ counts }) => counts)?.time ?? null,
    reviewed_in: reviewedIn,
    model: [...new Set(rounds.flatMap(({ model }) => model ?? []))].join(", ") || null,
  };
}

export type Row = ReturnType<typeof rowOf>;

/** A commit that landed inside a span is part of that span's row. One that owed nothing has a row with no gate. */
export function rowsOf({ commits: changes, facts }: Audit): Row[] {
  const landed = new Map(facts.changes.flatMap((change) => change.commits.map((id) => [id, change])));
  const shown = new Set(changes.map(({ id }) => id));
  const isInside = (id: string | null, { carriedBy }: GateTrail): boolean =>
    carriedBy !== null && shown.has(carriedBy) && landed.get(carriedBy) === landed.get(id ?? "");
  const inner = grouped(
    changes,
    ({ id, gates }) => gates.filter((one) => isInside(id, one)).map(({ gate, carriedBy }) => `${carriedBy} ${gate}`),
  );
  return changes.flatMap((change) =>
    (change.gates.length > 0 ? change.gates : [NO_GATE])
      .filter((gate) => !isInside(change.id, gate))
      .map((gate) => rowOf(change, gate, inner.get(`${change.id} ${gate.gate}`) ?? [], landed.get(change.id ?? "")))
  );
}

function findingText({ round, severity, file, line, message }: Row["findings"][number]): string {
  const where = file === null ? "" : ` ${file}${line === null ? "" : `:${line}`}`;
  return `round ${round}, ${severity}${where}: ${message}`;
}

/** A spreadsheet that splits on another mark than ours, or on every line, must find no formula either. */
const asCell = (text: string): string => inert(text).replace(/(?<=^|[;\t\n])(?=[\s"]*[=+\-@＝＋－＠])/g, "'");

export function csvOf(rows: readonly Row[]): string {
  const records = rows.map((row) => ({ ...row, findings: row.findings.map(findingText) }));
  return stringify(records, {
    header: true,
    columns: Object.keys(rowOf(NO_CHANGE, NO_GATE, [])),
    record_delimiter: "windows",
    quoted_match: /\n/,
    cast: {
      string: asCell,
      boolean: String,
      object: (items) => asCell(Object.values(items).join("\n")),
    },
  });
}
