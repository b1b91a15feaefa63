// GitHub: two environments hold the keys.

import sodium from "libsodium-wrappers";
import * as z from "zod/mini";
import { listed } from "../../text/wording.ts";
import { type ForgeAddress, KEY_SECRETS } from "../forge.ts";
import { githubApi } from "../github.ts";
import { type Api, onStatus } from "../http.ts";
import { githubHistory, githubRequiredCheck } from "./github_rules.ts";
import { fine, type ForgeSettings, modelKeyState, publicVariableOf, type SettingState, wrong } from "./safeguard.ts";

const [REVIEW, SIGN] = ["countersign-review", "countersign-sign"];

const named = z.array(z.object({ name: z.string() }));
const environment = z.object({
  deployment_branch_policy: z.nullish(z.object({ custom_branch_policies: z.boolean() })),
  protection_rules: z.optional(z.array(z.object({
    wait_timer: z.optional(z.int()),
    prevent_self_review: z.optional(z.boolean()),
    reviewers: z.optional(z.array(z.object({ type: z.string(), reviewer: z.object({ id: z.int() }) }))),
  }))),
});

async function secretsAt(api: Api, path: string): Promise<string[] | null> {
  const found = await api.get(`${path}?per_page=100`, z.object({ secrets: named })).catch(onStatus([404, 422], null));
  return found && found.secrets.map(({ name }) => name);
}

async function storeSecret(api: Api, path: string, name: string, value: string): Promise<void> {
  const { key, key_id } = await api.get(
    `${path}/secrets/public-key`,
    z.object({ key: z.string(), key_id: z.string() }),
  );
  await sodium.ready;
  const { ORIGINAL } = sodium.base64_variants;
  const sealed = sodium.crypto_box_seal(value, sodium.from_base64(key, ORIGINAL));
  await api.send("PUT", `${path}/secrets/${name}`, { encrypted_value: sodium.to_base64(sealed, ORIGINAL), key_id });
}

/** "Protected branches only" will not do: it admits every branch while none has classic protection. */
async function limitedTo(api: Api, repo: string, name: string, branch: string): Promise<SettingState> {
  const path = `${repo}/environments/${name}`;
  const found = await api.get(path, environment).catch(onStatus([404], null));
  const isCustom = found?.deployment_branch_policy?.custom_branch_policies ?? false;
  const policy = z.object({ name: z.string(), type: z.optional(z.string()) });
  const { branch_policies: policies = [] } = isCustom
    ? await api.get(`${path}/deployment-branch-policies?per_page=100`, z.object({ branch_policies: z.array(policy) }))
    : {};
  const others = policies.filter((one) => one.name !== branch || one.type === "tag").map((one) => one.name);
  if (others.length > 0) {
    return wrong(
      `whoever can push to ${listed(others)} can read the secrets of ${name}`,
      `in that environment, allow only the branch ${branch}`,
    );
  }
  if (policies.length > 0) return fine(`only ${branch} can use the environment ${name}`);

  async function limit(): Promise<void> {
    // This call replaces the environment's rules, so those that it has are sent again.
    const rules = found?.protection_rules ?? [];
    await api.send("PUT", path, {
      wait_timer: rules.find((rule) => rule.wait_timer !== undefined)?.wait_timer,
      prevent_self_review: rules.find((rule) => rule.reviewers)?.prevent_self_review,
      reviewers: rules.find((rule) => rule.reviewers)?.reviewers?.map(({ type, reviewer }) => ({
        type,
        id: reviewer.id,
      })),
      deployment_branch_policy: { protected_branches: false, custom_branch_policies: true },
    });
    await api.send("POST", `${path}/deployment-branch-policies`, { name: branch, type: "branch" });
  }
  const detail = !found
    ? `there is no environment ${name}`
    : isCustom
    ? `no branch can use ${name}`
    : `other branches can read the secrets of ${name}`;
  return wrong(
    detail,
    `${found ? "limit" : "make"} the environment ${name}${found ? " to" : ", for"} the branch ${branch}`,
    limit,
  );
}

export function githubSettings(address: ForgeAddress): ForgeSettings {
  const api = githubApi(address);
  const repo = `repos/${address.repository}`;
  const [review, sign] = [`${repo}/environments/${REVIEW}`, `${repo}/environments/${SIGN}`];
  const variables = async () =>
    (await api.get(
      `${sign}/variables?per_page=30`,
      z.object({ variables: z.array(z.object({ name: z.string(), value: z.string() })) }),
    )).variables;

  async function noCopy(): Promise<SettingState> {
    const places = {
      "the repository's secrets": `${repo}/actions/secrets`,
      "the organisation's secrets": `${repo}/actions/organization-secrets`,
      [REVIEW]: `${review}/secrets`,
    };
    for (const [place, path] of Object.entries(places)) {
      const secrets = await secretsAt(api, path);
      const copy = KEY_SECRETS.find((name) => secrets?.includes(name));
      if (copy) {
        return wrong(
          `${copy} is in ${place}, where others can read it`,
          "delete it there, and replace and revoke that key",
        );
      }
    }
    return fine(`CI's key is in no secret outside ${SIGN}`);
  }

  return {
    isAdministrator: async () =>
      (await api.get(repo, z.object({ permissions: z.optional(z.object({ admin: z.boolean() })) }))).permissions
        ?.admin ?? false,
    async caller() {
      const { login, id } = await api.get("user", z.object({ login: z.string(), id: z.int() }));
      const keys = await api.get(`users/${login}/keys`, z.array(z.object({ key: z.string() })));
      return { login, id, isBot: false, sshKeys: keys.map(({ key }) => key) };
    },
    loginOf: (id) =>
      api.get(`user/${id}`, z.object({ login: z.string() })).then(({ login }) => login, onStatus([404], null)),
    async whyUnsafe() {
      const hasRulesets = await api.get(`${repo}/rulesets`, z.unknown()).then(() => true, onStatus([403], false));
      return hasRulesets
        ? null
        : "on its plan this private repository has no rulesets and no environment secrets, so any writer could read CI's key";
    },
    keyStore: {
      name: `the environment ${SIGN}`,
      async keys() {
        const secrets = await secretsAt(api, `${sign}/secrets`) ?? [];
        const halves = secrets.length > 0 ? await variables() : [];
        return KEY_SECRETS.map((secret) => (
          {
            secret,
            isStored: secrets.includes(secret),
            publicKey: halves.find(({ name }) => name === publicVariableOf(secret))?.value ?? null,
          }
        ));
      },
      async store(secret, privateKey, value) {
        await storeSecret(api, sign, secret, privateKey);
        const name = publicVariableOf(secret);
        const isThere = (await variables()).some((one) => one.name === name);
        await api.send(isThere ? "PATCH" : "POST", `${sign}/variables${isThere ? `/${name}` : ""}`, { name, value });
      },
    },
    keyGuards: ({ defaultBranch }) => [
      { id: "key_readers", check: () => limitedTo(api, repo, SIGN, defaultBranch) },
      { id: "key_copies", check: noCopy },
      { id: "model_key_readers", check: () => limitedTo(api, repo, REVIEW, defaultBranch) },
    ],
    jobGuards: (wanted) => [{
      id: "model_key",
      async check() {
        // The job gets the repository's secrets too.
        const stored = [
          await secretsAt(api, `${review}/secrets`),
          await secretsAt(api, `${repo}/actions/secrets`),
          await secretsAt(api, `${repo}/actions/organization-secrets`),
        ];
        return modelKeyState(
          wanted,
          `the secrets of ${REVIEW}`,
          stored.flatMap((all) => all ?? []),
          (name, value) => storeSecret(api, review, name, value),
        );
      },
    }],
    history: (branch) => githubHistory(api, repo, branch),
    requiredCheck: (branch) => githubRequiredCheck(api, repo, branch),
  };
}
