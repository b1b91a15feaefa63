// How the reviewer is doing, by gate and model.

import { grouped } from "../runtime/grouped.ts";
import type { LandedChange } from "./landed_changes.ts";
import type { Fate } from "./story.ts";

export interface ReviewerFigures {
  readonly gate: string;
  /** The reviewer's name, where its program reports no model. */
  readonly model: string;
  readonly requests: number;
  readonly rounds: number;
  /** Major findings, and what became of them. */
  readonly blocks: number;
  readonly fixed: number;
  readonly withdrawn: number;
  readonly overruled: number;
  /** Of its rounds and second looks. Null where none reported a cost. */
  readonly cost_usd: number | null;
}

/** A review that served a backport too is counted once, with the change that it first served. */
export function reviewerFigures(changes: readonly LandedChange[]): ReviewerFigures[] {
  const steps = new Map(
    changes.flatMap(({ commit, story }) => story.map((step) => [step.id, { ...step, commit }] as const)),
  );
  const ofModels = [...steps.values()].filter(({ by, kind }) => by === "model" && kind !== "undoing");
  return [...grouped(ofModels, ({ gate, model, reviewer }) => [JSON.stringify([gate, model ?? reviewer])]).values()]
    .flatMap((all) => {
      const [first] = all;
      const rounds = all.filter(({ round }) => round !== null);
      const fates = rounds.flatMap(({ findings }) => findings).flatMap(({ fate }) => fate ?? []);
      const countOf = (fate: Fate): number => fates.filter((one) => one === fate).length;
      const costs = all.flatMap(({ cost_usd }) => cost_usd ?? []);
      return !first ? [] : {
        gate: first.gate,
        model: first.model ?? first.reviewer,
        requests: new Set(rounds.map(({ request, commit }) => request ?? commit)).size,
        rounds: rounds.length,
        blocks: fates.length,
        fixed: countOf("fixed"),
        withdrawn: countOf("withdrawn"),
        overruled: countOf("overruled"),
        cost_usd: costs.length > 0 ? Number(costs.reduce((sum, cost) => sum + cost).toFixed(6)) : null,
      };
    });
}
