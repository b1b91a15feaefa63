// What GitHub forbids on a branch. Rulesets add up, so ours are added, and nobody else's is changed.

import * as z from "zod/mini";
import { type Api, onStatus } from "../http.ts";
import { fine, type GuardedBranch, type SettingState, wrong } from "./safeguard.ts";

const contexts = z.array(z.object({ context: z.string() }));
const rule = z.object({
  type: z.string(),
  ruleset_id: z.int(),
  parameters: z.optional(z.object({ required_status_checks: z.optional(contexts) })),
});
const enabled = z.optional(z.object({ enabled: z.optional(z.boolean()) }));
const classic = z.object({
  allow_force_pushes: enabled,
  allow_deletions: enabled,
  enforce_admins: enabled,
  required_status_checks: z.optional(z.object({ contexts: z.array(z.string()) })),
});

/** The rules on a branch that nobody may bypass, and its classic protection. */
async function rulesOn(api: Api, repo: string, branch: string) {
  const all = await api.all(`${repo}/rules/branches/${encodeURIComponent(branch)}?per_page=100`, rule);
  const binding = [];
  for (const id of new Set(all.map(({ ruleset_id }) => ruleset_id))) {
    const { bypass_actors } = await api.get(
      `${repo}/rulesets/${id}`,
      z.object({ bypass_actors: z.optional(z.array(z.unknown())) }),
    );
    // They are left out for an organisation's ruleset that the token may not edit.
    if (bypass_actors?.length === 0) binding.push(...all.filter(({ ruleset_id }) => ruleset_id === id));
  }
  const protection = await api.get(`${repo}/branches/${encodeURIComponent(branch)}/protection`, classic).catch(
    onStatus([404], null),
  );
  return { all, binding, protection };
}

async function putRuleset(
  api: Api,
  repo: string,
  name: string,
  branch: string,
  wanted: readonly { type: string }[],
): Promise<void> {
  const all = await api.all(
    `${repo}/rulesets?includes_parents=false&per_page=100`,
    z.object({ id: z.int(), name: z.string() }),
  );
  const ours = all.find((one) => one.name === name);
  const kept = z.object({
    rules: z.array(
      z.looseObject({
        type: z.string(),
        parameters: z.optional(z.looseObject({ required_status_checks: z.optional(z.array(z.unknown())) })),
      }),
    ),
    conditions: z.object({ ref_name: z.object({ include: z.array(z.string()) }) }),
  });
  // Somebody may have added to ours since.
  const had = ours && await api.get(`${repo}/rulesets/${ours.id}`, kept);
  const rules = [...had?.rules ?? [], ...wanted.filter(({ type }) => !had?.rules.some((one) => one.type === type))];
  const include = [...new Set([...had?.conditions.ref_name.include ?? [], `refs/heads/${branch}`])];
  const ruleset = {
    name,
    target: "branch",
    enforcement: "active",
    bypass_actors: [],
    conditions: { ref_name: { include, exclude: [] } },
    rules,
  };
  await api.send(ours ? "PUT" : "POST", `${repo}/rulesets${ours ? `/${ours.id}` : ""}`, ruleset);
}

export async function githubHistory(api: Api, repo: string, branch: string): Promise<SettingState> {
  const { all, binding, protection } = await rulesOn(api, repo, branch);
  const forbids = (type: string, allowed: z.output<typeof enabled>): boolean =>
    binding.some((one) => one.type === type) || (protection !== null && !allowed?.enabled);
  if (forbids("non_fast_forward", protection?.allow_force_pushes) && forbids("deletion", protection?.allow_deletions)) {
    return fine(`nobody can force-push or delete ${branch}`);
  }
  const rules = [{ type: "non_fast_forward" }, { type: "deletion" }];
  const who = rules.every(({ type }) => all.some((one) => one.type === type))
    ? "whoever may bypass its ruleset"
    : "any writer";
  return wrong(
    `${who} can force-push or delete ${branch}`,
    `add a ruleset that blocks force pushes and deletion on ${branch}, with no bypass`,
    () => putRuleset(api, repo, `countersign: history of ${branch}`, branch, rules),
  );
}

export async function githubRequiredCheck(
  api: Api,
  repo: string,
  { name, context }: GuardedBranch,
): Promise<SettingState> {
  const { all, binding, protection } = await rulesOn(api, repo, name);
  const requires = ({ parameters }: z.output<typeof rule>): boolean =>
    parameters?.required_status_checks?.some((one) => one.context === context) ?? false;
  const isClassic = protection?.required_status_checks?.contexts.includes(context);
  if (binding.some(requires) || (isClassic && protection?.enforce_admins?.enabled)) {
    return fine(`nothing lands on ${name} without the check ${context}`);
  }
  const who = all.some(requires) ? "whoever may bypass its ruleset" : isClassic ? "an administrator" : "any writer";
  const parameters = { required_status_checks: [{ context }], strict_required_status_checks_policy: false };
  const rules = [{ type: "required_status_checks", parameters }];
  return wrong(
    `${who} can merge into ${name} without the check ${context}`,
    `add a ruleset that requires the check ${context} on ${name}, with no bypass`,
    () => putRuleset(api, repo, `countersign: check ${context}`, name, rules),
  );
}
