// An audit cut down to the changes that landed between two days.

import type { Finding } from "../findings/finding.ts";
import type { CheckDetails } from "../project/run_checks.ts";
import { passes, setAsideOf } from "../project/set_aside.ts";
import { Refusal } from "../runtime/refusal.ts";
import { clipped } from "../text/wording.ts";
import type { ChangeTrail } from "./changes.ts";

/** Days in UTC, both included. */
export interface Period {
  readonly from: string | null;
  readonly to: string | null;
}

const DAY = 86_400;

function startOf(day: string): number {
  const date = new Date(`${day}T00:00:00Z`);
  if (Number.isNaN(date.getTime()) || date.toISOString().slice(0, 10) !== day) {
    throw new Refusal(`--from and --to take a day such as 2026-03-31, not '${clipped(day)}'`);
  }
  return date.getTime() / 1000;
}

/** Refuses days that make no period. */
export function containsIn({ from, to }: Period): (seconds: number) => boolean {
  const [start, end] = [from === null ? -Infinity : startOf(from), to === null ? Infinity : startOf(to) + DAY];
  if (start >= end) throw new Refusal(`--from ${from} is after --to ${to}`);
  return (seconds) => start <= seconds && seconds < end;
}

/** What is found about files, or about the policy, stays. */
export function during(period: Period, checked: CheckDetails, all: readonly ChangeTrail[]) {
  if (period.from === null && period.to === null) return { result: checked, changes: all };
  const contains = containsIn(period);
  const changes = all.filter(({ time }) => time === null || contains(time));
  const outside = new Set(all.filter(({ time }) => time !== null && !contains(time)).map(({ id }) => id));
  const stays = ({ commit, code }: Finding): boolean => !outside.has(commit) || code === "gate_bypassed";
  const [findings, excused] = [checked.findings.filter(stays), checked.excused.filter(stays)];
  const note = "these notes are about the whole range; rules and plans are judged at its end, whatever the period";
  const cut: CheckDetails = {
    ...checked,
    ok: passes(findings, checked.strict),
    checked: { ...checked.checked, commits: changes.length },
    findings,
    excused,
    policyChanges: checked.policyChanges.filter(({ commit }) => !outside.has(commit)),
    setAside: setAsideOf(excused),
    notes: [note, ...checked.notes],
  };
  return { result: cut, changes };
}
