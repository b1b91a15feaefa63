// Gates that were taken away: by a range, or for a while in history.

import { type Config, CONFIG_FILE, type Gate } from "../../../config/config.ts";
import type { Timeline } from "../../../config/timeline.ts";
import { type Finding, findingOf } from "../../../findings/finding.ts";
import { rulesOf } from "../../../findings/rule.ts";
import { within } from "../../../git/change.ts";
import { isExclusion } from "../../../git/pathspec.ts";
import { once } from "../../../runtime/memoized.ts";
import { listed, shortId } from "../../../text/wording.ts";
import { findGate } from "../demands.ts";
import type { JudgedCommit } from "../outcome.ts";

export const GATE_RULES = rulesOf("verdicts", {
  gate_removed: {
    level: "warning",
    what: "The range removes a gate that its base had.",
    why: "Once it has landed, no change needs that review.",
    mend: "restore the gate, or have a person confirm that it is no longer wanted",
  },
  gate_bypassed: {
    level: "warning",
    what: "A gate was switched off and on again, or commits went round the branch that added it.",
    why: "Today's config says that every change was reviewed, and those were not.",
    mend: "have whoever owns the policy read the commits named, and decide",
  },
});

const finding = findingOf(GATE_RULES);

type Settings = Config["verdicts"];

export function removedGates(before: Settings, after: Settings): Finding[] {
  return before.gates.filter(({ name }) => !findGate(after.gates, name)).map(({ name }) =>
    finding("gate_removed", name, `this range removes the gate ${name}`, { file: CONFIG_FILE })
  );
}

function pathsNarrowed(before: readonly string[], after: readonly string[]): boolean {
  if (after.length === 0) return false;
  const added = after.filter((spec) => !before.includes(spec));
  const dropped = before.filter((spec) => !after.includes(spec));
  return before.length === 0 || added.some(isExclusion) || dropped.some((spec) => !isExclusion(spec));
}

/** How a gate came to demand less, or null. */
function weakening(gate: Gate, { verdicts: before, ledger }: Config, next: Config): string | null {
  const after = next.verdicts;
  if (ledger && !next.ledger) return "taken off the ledger";
  const later = findGate(after.gates, gate.name);
  if (!later) return "switched off";
  if (pathsNarrowed(gate.paths, later.paths)) return "narrowed";
  if (later.advisory && !gate.advisory) return "made advisory";
  if ((later.approvals ?? 1) < (gate.approvals ?? 1)) return "left to fewer keys";
  if (next.ledger) return null;
  if (before.signers && !after.signers) return "freed from signatures";
  return before.tokens === "bound" && after.tokens !== "bound" && !after.signers ? "freed from bound tokens" : null;
}

function* lapses({ landings }: Timeline): Generator<Finding> {
  const lapsed = new Map<string, { gate: Gate; settings: Config; how: string; from: number; commit: string }>();
  for (const [index, { commit, before, after }] of landings.entries()) {
    if (before === after) continue;
    const [settings, next] = [before.config, after.config];
    for (const [name, lapse] of lapsed) {
      if (weakening(lapse.gate, lapse.settings, next) !== null) continue;
      lapsed.delete(name);
      const between = landings.slice(lapse.from + 1, index + 1).flatMap(({ commit, brought }) => [commit, ...brought]);
      const sentence = `the gate ${name} was ${lapse.how} in ${shortId(lapse.commit)}, and restored in ` +
        `${shortId(commit.id)}; landed meanwhile: ${listed(between.map(({ id }) => shortId(id)))}`;
      yield finding("gate_bypassed", name, sentence, { commit: lapse.commit });
    }
    for (const gate of settings.verdicts.gates.filter(({ name }) => !lapsed.has(name))) {
      const how = weakening(gate, settings, next);
      if (how) lapsed.set(gate.name, { gate, settings, how, from: index, commit: commit.id });
    }
  }
}

/** When a merge brings a gate in, either side may be the one that the team calls main. */
function* detours({ landings }: Timeline, rows: readonly JudgedCommit[]): Generator<Finding> {
  const rowOf = once(() => new Map(rows.map((row) => [row.id, row])));
  for (const [index, { commit, brought, before, after }] of landings.entries()) {
    if (brought.length === 0 || before === after) continue;
    const forks = new Set([commit.parents.slice(1), ...brought.map(({ parents }) => parents)].flat());
    const fork = landings.findLastIndex((landing, at) => at < index && forks.has(landing.commit.id));
    const beside = landings.slice(fork + 1, index).map((landing) => landing.commit);
    for (const { name, paths } of after.config.verdicts.gates) {
      if (findGate(before.config.verdicts.gates, name)) continue;
      const lacking = beside.filter(({ id, files }) => {
        const row = rowOf().get(id);
        const isJudged = row?.history || row?.gates.some(({ gate }) => gate.toLowerCase() === name.toLowerCase());
        return !isJudged && within({ files, merged: [] }, paths).files.length > 0;
      });
      if (lacking.length === 0) continue;
      const sentence = `made beside the branch that added the gate ${name}, with no verdict for it: ` +
        listed(lacking.map(({ id }) => shortId(id)));
      yield finding("gate_bypassed", name, sentence, { commit: commit.id });
    }
  }
}

export function bypassedGates(timeline: Timeline, rows: readonly JudgedCommit[]): Finding[] {
  return [...lapses(timeline), ...detours(timeline, rows)];
}
