// With `ledger.owners`, a change of policy needs an owner's approval.

import type { Scope } from "../../checks/check.ts";
import { requires } from "../../checks/signed_only.ts";
import { type Coverage, coverageOfRequest, policiesOfRequest } from "../../checks/verdicts/ledger/coverage.ts";
import { commitOnForge, flagsFor } from "../../checks/verdicts/ledger/judge.ts";
import { CONFIG_FILE } from "../../config/config.ts";
import { policyRoles } from "../../config/policy.ts";
import { type Cover, isCovered } from "../../coverage/cover.ts";
import { POLICY_APPROVAL } from "../../coverage/gates.ts";
import { type Finding, findingOf } from "../../findings/finding.ts";
import { FETCH_THE_LEDGER } from "../../ledger/ledger.ts";
import { textOfPath } from "../../text/git_path.ts";
import { shortId } from "../../text/wording.ts";
import { loadObjections } from "../lazy.ts";
import { POLICY_CHANGE_RULES } from "./changes.ts";

const finding = findingOf(POLICY_CHANGE_RULES);

export interface Approvals {
  /** Errors that no level and no baseline can soften, since those are policy too. */
  readonly lacking: readonly Finding[];
  /** Whether the owners have a say about this commit, so that no warning is needed. */
  governs(commit: string | null): boolean;
}

function helpFor(coverage: Coverage, cover: Cover): string {
  if (!coverage.ledger.exists) return FETCH_THE_LEDGER;
  const commit = commitOnForge(coverage, cover);
  const how = commit
    ? `approve its request, or write \`/countersign approve ${commit}\``
    : `run \`countersign attest policy ${flagsFor(coverage, cover)} --reviewer NAME --key FILE\``;
  return `have an owner read the whole change, and ${how}`;
}

async function unagreed(scope: Scope, coverage: Coverage): Promise<Finding[]> {
  const { within } = coverage;
  const { base, tips: [head] } = within.range;
  const policies = base !== null && await within.isRequest() ? await policiesOfRequest(scope, within) : [];
  const hasSigned = policies.some(({ config }) => requires(config, "validations") || requires(config, "intents"));
  if (base === null || head === undefined || !hasSigned || policies.every(({ config }) => config.version < 2)) {
    return [];
  }
  const judged = coverage.request ? coverage : await coverageOfRequest(scope, within, base, head);
  const cover = judged?.decision.gates.find(({ cover }) => cover.span.gate === POLICY_APPROVAL)?.cover;
  if (!judged?.request || !cover || isCovered(cover)) return [];
  const help = helpFor(judged, cover);
  return (await (await loadObjections()).dismissalsIn(scope, judged.request)).map(({ subject, what }) => {
    const sentence = `this request ${what}, and no owner has agreed to that`;
    return { ...finding("policy_changed", subject, sentence, { commit: head }, { help }), level: "error" };
  });
}

export async function judgeApprovals(scope: Scope, coverage: Coverage): Promise<Approvals> {
  const covers = new Map(
    coverage.covers.flatMap((all) => [...all]).filter(([, { span }]) => span.gate === POLICY_APPROVAL),
  );
  const lacking = [...new Set(covers.values())].filter((cover) => !isCovered(cover)).flatMap((cover) => {
    const { files, head, terms } = cover.span;
    const help = helpFor(coverage, cover);
    const roleOf = policyRoles(scope.tip.config);
    const changed = files.filter(({ path }) => roleOf(path) || terms.policies.some(({ guards }) => guards(path)));
    const names = changed.length > 0 ? changed.map(({ path }) => textOfPath(path)) : [CONFIG_FILE];
    return names.map((file): Finding => {
      const sentence = `${shortId(head)} changes the policy, ${file}, and no owner has approved that`;
      return { ...finding("policy_changed", file, sentence, { file, commit: head }, { help }), level: "error" };
    });
  });
  return { lacking: [...lacking, ...await unagreed(scope, coverage)], governs: (commit) => covers.has(commit ?? "") };
}
