// What Gitea forbids on a branch. Only one rule applies to each, so that one is added to.

import * as z from "zod/mini";
import { listed } from "../../text/wording.ts";
import { type Api, onStatus } from "../http.ts";
import { fine, type GuardedBranch, type SettingState, unknown, wrong } from "./safeguard.ts";

const names = z.nullable(z.array(z.string()));
const rule = z.looseObject({
  rule_name: z.string(),
  enable_push: z.boolean(),
  enable_push_whitelist: z.boolean(),
  push_whitelist_usernames: names,
  push_whitelist_teams: names,
  push_whitelist_deploy_keys: z.boolean(),
  enable_force_push: z.boolean(),
  require_signed_commits: z.boolean(),
  enable_status_check: z.boolean(),
  status_check_contexts: names,
  block_admin_merge_override: z.boolean(),
  unprotected_file_patterns: z.string(),
});

type BranchRule = z.output<typeof rule>;

async function ruleOn(api: Api, repo: string, branch: string): Promise<BranchRule | undefined> {
  const found = await api.get(
    `${repo}/branches/${encodeURIComponent(branch)}`,
    z.object({ effective_branch_protection_name: z.string() }),
  )
    .catch(onStatus([404], null));
  const rules = await api.get(`${repo}/branch_protections`, z.array(rule));
  return rules.find(({ rule_name }) => rule_name === (found ? found.effective_branch_protection_name : branch));
}

/** A rule for a pattern also serves other branches. This one gets a copy, which goes before it. */
async function changeRule(api: Api, repo: string, branch: string, change: Partial<BranchRule>): Promise<void> {
  const had = await ruleOn(api, repo, branch);
  const whole = { enable_push: true, ...had, ...change, rule_name: branch };
  const isOwn = had?.rule_name === branch;
  await api.send(
    isOwn ? "PATCH" : "POST",
    `${repo}/branch_protections${isOwn ? `/${encodeURIComponent(branch)}` : ""}`,
    whole,
  );
}

const copyOf = (had: BranchRule | undefined, branch: string): string =>
  had && had.rule_name !== branch ? `, in a copy of the rule ${had.rule_name} that then goes before it` : "";

/** Whether CI's account can push to the ledger, where only some may. */
export async function ledgerPushState(api: Api, repo: string, branch: string, login: string): Promise<SettingState> {
  const had = await ruleOn(api, repo, branch);
  const allowed = had?.enable_push ? had.push_whitelist_usernames ?? [] : [];
  const isOpen = !had || (had.enable_push && !had.enable_push_whitelist);
  if (!isOpen && !allowed.includes(login)) {
    return wrong(
      `CI's account, ${login}, is not on the push allowlist of ${branch}`,
      `let ${login} push to ${branch}`,
      () =>
        changeRule(api, repo, branch, {
          enable_push: true,
          enable_push_whitelist: true,
          push_whitelist_usernames: [...allowed, login],
        }),
    );
  }
  if (!had?.require_signed_commits) return fine(`CI's account, ${login}, can push to ${branch}`);
  return unknown(`${branch} takes only signed commits, and whether the signing job makes those cannot be seen`);
}

/** Anyone may add to the ledger, since an entry counts only by its signature, and a deleted one still counts. */
export async function giteaHistory(api: Api, repo: string, branch: string): Promise<SettingState> {
  const had = await ruleOn(api, repo, branch);
  if (had && !had.enable_force_push) return fine(`nobody can force-push or delete ${branch}`);
  return wrong(
    had
      ? `the rule ${had.rule_name} allows force pushes to ${branch}`
      : `any writer can force-push or delete ${branch}`,
    `protect ${branch}, with force pushes off${copyOf(had, branch)}`,
    () => changeRule(api, repo, branch, { enable_force_push: false }),
  );
}

export async function giteaRequiredCheck(
  api: Api,
  repo: string,
  { name, context }: GuardedBranch,
): Promise<SettingState> {
  const had = await ruleOn(api, repo, name);
  const contexts = had?.enable_status_check ? had.status_check_contexts ?? [] : null;
  const isOpen = !had || (had.enable_push && !had.enable_push_whitelist);
  const faults = [
    ...contexts?.includes(context) ? [] : [`a request can be merged into ${name} without the check ${context}`],
    ...had?.block_admin_merge_override ? [] : ["an administrator can override the check"],
    ...isOpen ? [`any writer can push to ${name} directly`] : [],
  ];
  if (faults.length > 0) {
    const unused = contexts === null ? had?.status_check_contexts ?? [] : [];
    const mend = [
      `on ${name}, require the check ${context}, for administrators too`,
      isOpen ? ", and allow no direct push" : "",
      unused.length > 0 ? `; the list's ${listed(unused)} was switched off, and goes` : "",
      copyOf(had, name),
    ];
    return wrong(
      faults.join(", and "),
      mend.join(""),
      () =>
        changeRule(api, repo, name, {
          enable_status_check: true,
          // With none named, Gitea requires them all.
          status_check_contexts: [...new Set([...contexts?.length === 0 ? ["*"] : contexts ?? [], context])],
          block_admin_merge_override: true,
          enable_push: !isOpen && had.enable_push,
        }),
    );
  }
  const pushers = had?.enable_push
    ? [
      had.push_whitelist_usernames ?? [],
      had.push_whitelist_teams ?? [],
      had.push_whitelist_deploy_keys ? "deploy keys" : [],
    ].flat()
    : [];
  if (pushers.length > 0) {
    return wrong(
      `${listed(pushers)} can push to ${name} without the check`,
      `take them off the push allowlist of ${name}`,
    );
  }
  if (had?.unprotected_file_patterns) {
    return wrong(
      `any writer can push ${had.unprotected_file_patterns} to ${name} without the check`,
      "empty the rule's unprotected file patterns",
    );
  }
  return fine(`nothing lands on ${name} without the check ${context}`);
}
