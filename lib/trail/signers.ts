// Who could sign, and when, by the policies of the default branch.

import type { Coverage } from "../checks/verdicts/ledger/coverage.ts";
import type { LedgerReview } from "../checks/verdicts/ledger/reviews.ts";
import { POLICY_GATE } from "../config/config.ts";
import { pastPolicy } from "../config/past_policy.ts";
import { lineOf } from "../coverage/history.ts";
import { commitsOf } from "../git/history/spans.ts";
import { ledgerPolicyOf } from "../ledger/policy_facts.ts";
import { grouped } from "../runtime/grouped.ts";
import { parseSigners } from "../signing/signers.ts";
import { fingerprintOf } from "../signing/sshsig.ts";
import { byText } from "../text/wording.ts";
import { isoTime } from "./landed_changes.ts";

export interface Right {
  readonly name: string;
  /** `key`, `owner`, `witness`, or `reviewer of GATE`. */
  readonly role: string;
  /** The fingerprint, for a key. */
  readonly key: string | null;
}

/** A change of policy that gave a right, or took it. */
export interface Turn {
  readonly commit: string;
  readonly time: string | null;
  /** In words: who approved it, or why nobody had to. */
  readonly approval: string;
}

export interface SigningRight extends Right {
  readonly from: Turn;
  readonly to: Turn | null;
  /** Its entries count nowhere, in the past neither. */
  readonly is_revoked: boolean;
}

async function rightsAt({ within: { repository } }: Coverage, commit: string): Promise<Map<string, Right>> {
  const written = await pastPolicy(repository, commit);
  const policy = await ledgerPolicyOf(written);
  const keys = parseSigners(await written.text(written.config.ledger?.signers ?? "") ?? "").flatMap((
    { principals, entry },
  ) =>
    "key" in entry ? principals.split(",").map((name) => ({ name, role: "key", key: fingerprintOf(entry.key) })) : []
  );
  const named = (role: string, names: readonly string[] = []): Right[] =>
    names.map((name) => ({ name, role, key: null }));
  const rights = [
    ...keys.filter(({ name, key }) => policy?.lists(name, key) && !policy.revoked.includes(key)),
    ...named("owner", policy?.owners),
    ...named("witness", policy?.witnesses),
    ...policy?.gates.flatMap(({ name, reviewers }) => named(`reviewer of ${name}`, reviewers)) ?? [],
  ];
  return new Map(rights.map((right) => [JSON.stringify(right), right]));
}

/** Gives, for a commit that changed the policy, who approved that. */
export function approvalsIn({ history }: Coverage, reviews: readonly LedgerReview[]): (commit: string) => string {
  const byCommit = grouped(
    reviews.filter(({ gate }) => gate === POLICY_GATE),
    ({ commit, carried }) => [commit, ...carried],
  );
  return (commit) => {
    if (commit === history.root.id) return "the root of trust, which needs no approval";
    const facts = history.commits.get(commit);
    if (!facts) return "before the root of trust";
    const entries = byCommit.get(commit)?.flatMap(({ entries }) => entries).filter(({ kind }) => kind === "policy") ??
      [];
    const names = entries.map(({ reviewer, after_landing }) =>
      after_landing ? `${reviewer}, after it landed` : reviewer
    );
    if (names.length > 0) return `approved by ${names.join(" and ")}`;
    if (!facts.before?.owners.length) return "there were no owners to approve it";
    return byCommit.has(commit) ? "no owner approved it" : "its approval is outside this report's range";
  };
}

/** Oldest first. `timeOf` gives when a commit landed, if that is recorded. */
export async function signingRights(
  coverage: Coverage,
  reviews: readonly LedgerReview[],
  timeOf: (commit: string) => string | undefined,
): Promise<SigningRight[]> {
  const { within, history: { root, commits, log, defaultBranch } } = coverage;
  const approvalOf = approvalsIn(coverage, reviews);
  const [first] = await commitsOf(within.repository, ["--max-count=1", root.id]);
  const turns = lineOf(commits, defaultBranch.tip).map(({ commit }) => commit).filter(({ before, after }) =>
    before?.people !== after?.people
  );
  const [ended, held] = [[] as SigningRight[], new Map<string, SigningRight>()];
  for (const { id } of [root, ...turns]) {
    const turn = {
      commit: id,
      time: timeOf(id) ?? isoTime((log.get(id)?.commit ?? first)?.time ?? null),
      approval: approvalOf(id),
    };
    const rights = await rightsAt(coverage, id);
    for (const [name, right] of held) {
      if (rights.has(name)) continue;
      ended.push({ ...right, to: turn });
      held.delete(name);
    }
    for (const [name, right] of rights) {
      const is_revoked = defaultBranch.policy?.revoked.includes(right.key ?? "") ?? false;
      if (!held.has(name)) held.set(name, { ...right, from: turn, to: null, is_revoked });
    }
  }
  return [...ended, ...held.values()].sort((a, b) => byText(a.from.time ?? "", b.from.time ?? ""));
}
