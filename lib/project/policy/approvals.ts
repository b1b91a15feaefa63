// With `ledger.owners`, a change of policy needs an owner's approval.

import type { Scope } from "../../checks/check.ts";
import { isCovered } from "../../checks/verdicts/ledger/cover.ts";
import type { Coverage } from "../../checks/verdicts/ledger/coverage.ts";
import { spanFlags } from "../../checks/verdicts/ledger/ledger_rules.ts";
import { CONFIG_FILE } from "../../config/config.ts";
import { policyRoles } from "../../config/policy.ts";
import { type Finding, findingOf } from "../../findings/finding.ts";
import { textOfPath } from "../../git/path.ts";
import { shortId } from "../../text/wording.ts";
import { POLICY_CHANGE_RULES } from "./changes.ts";

const finding = findingOf(POLICY_CHANGE_RULES);

export interface Approvals {
  /** Errors that no level and no baseline can soften, since those are policy too. */
  readonly lacking: readonly Finding[];
  /** Whether the owners have a say about this commit, so that no warning is needed. */
  governs(commit: string | null): boolean;
}

export async function judgeApprovals(scope: Scope, coverage: Coverage): Promise<Approvals> {
  const covers = await coverage.approvals();
  const roleOf = policyRoles(scope.policies.forCommits.config, scope.tip.config);
  const lacking = [...new Set(covers.values())].filter((cover) => !isCovered(cover)).flatMap(({ span }) => {
    const flags = spanFlags(span, !coverage.isRequest);
    const help =
      `have an owner read the whole change, and run \`countersign attest policy ${flags} --reviewer NAME --key FILE\``;
    const changed = span.files.filter(({ path }) => roleOf(path));
    const files = changed.length > 0 ? changed.map(({ path }) => textOfPath(path)) : [CONFIG_FILE];
    return files.map((file): Finding => {
      const sentence = `${shortId(span.head)} changes the policy, ${file}, and no owner has approved that`;
      return { ...finding("policy_changed", file, sentence, { file, commit: span.head }, { help }), level: "error" };
    });
  });
  return { lacking, governs: (commit) => covers.has(coverage.judged.get(commit ?? "") ?? "") };
}
