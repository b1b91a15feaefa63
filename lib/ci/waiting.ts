// What a request is waiting for.

import { findGate } from "../checks/verdicts/demands.ts";
import type { Config } from "../config/config.ts";
import { reviewerOf } from "../config/reviewer.ts";
import { laterBlock } from "../coverage/cover.ts";
import { plainName } from "../coverage/people.ts";
import { canPass } from "../recording/signed/already_reviewed.ts";
import type { GatedChange } from "../recording/signed/subject.ts";
import { isModelsRound } from "./request_state.ts";

/** The name that the gate's model signs under, if the config says. */
const modelOf = (config: Config, { cover }: GatedChange): string | undefined =>
  reviewerOf(config, findGate(config.verdicts.gates, cover.span.gate.name)).name;

/** Whether the model can pass this gate, and has not read the change yet. */
export function isForModel(config: Config, gated: GatedChange): boolean {
  const name = modelOf(config, gated);
  const isRead = gated.cover.entries.some((signed) => isModelsRound(signed) && !signed.entry.incomplete);
  return !isRead && !laterBlock(gated.cover) && (name === undefined || canPass(gated, name));
}

export interface LackingApprovals {
  readonly count: number;
  /** Those of the gate's reviewers whose approval would count. Empty where any key's holder will do. */
  readonly people: readonly string[];
}

/** Beyond the one that the model may still give. */
export function lackingApprovals(config: Config, gated: GatedChange): LackingApprovals {
  const { approvals: { gate, count, uncounted }, entries, span } = gated.cover;
  const approved = entries.filter((signed) =>
    signed.entry.kind === "verdict" && signed.entry.major === 0 && !uncounted.has(signed)
  );
  const others = [
    modelOf(config, gated) ?? [],
    span.terms.request?.authors ?? [],
    approved.map(({ entry }) => entry.reviewer),
  ].flat();
  return {
    count: gate.approvals - count - (isForModel(config, gated) ? 1 : 0),
    people: gate.reviewers.filter((person) => !others.some((other) => plainName(other) === plainName(person))),
  };
}
