// Who reviews one gate's part of a change, by what, and what they are shown.

import type { Side } from "../../checks/check.ts";
import { gateNamed } from "../../checks/verdicts/demands.ts";
import { NO_POLICY, pastPolicy } from "../../config/past_policy.ts";
import { reviewerOf } from "../../config/reviewer.ts";
import type { Config, Gate } from "../../config/schema.ts";
import { once } from "../../runtime/memoized.ts";
import { commitTree } from "../../tree/stored_tree.ts";
import type { Tree } from "../../tree/tree.ts";
import type { Proposal } from "../brief/brief.ts";
import { type Rubric, rubricOf } from "../brief/rubric.ts";
import { ledgerProposal } from "../proposals.ts";
import { type ReviewerChoice, withFlags } from "../reviewer_choice.ts";
import type { Run } from "../run.ts";
import { judgingCommit } from "./judge.ts";
import type { GatedChange } from "./subject.ts";
import type { LedgerRun } from "./verdicts.ts";

export interface GateReview {
  readonly config: Config;
  readonly gate: Gate;
  readonly chosen: ReviewerChoice;
  rubric(): Promise<Rubric>;
  proposal(): Promise<Proposal>;
  /** After the change, and before it. */
  readonly trees: readonly Tree[];
}

export async function gateReviewOf(
  run: Run,
  gated: GatedChange,
  { isolated, keyOf }: Pick<LedgerRun, "isolated" | "keyOf">,
): Promise<GateReview> {
  const { subject: { within, span }, cover } = gated;
  const { repository } = within;
  const judge = await judgingCommit(within, span);
  const { config } = judge === null ? NO_POLICY : await pastPolicy(repository, judge);
  const gate = { ...gateNamed(config.verdicts.gates, cover.span.gate.name), paths: [...cover.span.gate.paths] };
  const treeOf = (commit: string): Tree => commitTree(repository, repository.top, commit);
  const sideAt = (commit: string): Side => ({ tree: treeOf(commit), config, cache: run.project.cache, repository });
  const settings = withFlags(run, reviewerOf(config, gate));
  const proposed = treeOf(span.head);

  const before = span.base === null ? null : sideAt(span.base);
  const conventions = judge === null || gate.rubric.length > 0 ? null : treeOf(judge);
  return {
    config,
    gate,
    chosen: { settings, base: judge, proposed, isolated, keyFile: keyOf(config), isForEntry: true },
    rubric: once(() => rubricOf(gate, judge === null ? [] : [treeOf(judge)])),
    proposal: once(() => ledgerProposal(gated, judge, { before, after: sideAt(span.head), conventions })),
    trees: [proposed, ...before ? [before.tree] : []],
  };
}
