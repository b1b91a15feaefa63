// The stand-in for GitHub, with what an administrator can set.

import sodium from "libsodium-wrappers";
import { OnGitHub } from "./github.ts";

await sodium.ready;

const REPO = "/repos/{owner}/{repo}";
const ENVIRONMENT = `${REPO}/environments/{environment_name}`;
const NOT_FOUND = [404, { message: "Not Found" }];
const { ORIGINAL } = sodium.base64_variants;
const secretList = (secrets) => [200, { secrets: Object.keys(secrets).map((name) => ({ name })) }];

export class WithSettings extends OnGitHub {
  settings = { environments: {}, secrets: {}, rulesets: [], classic: {}, hasPlan: true, isAdmin: true };
  #keys = sodium.crypto_box_keypair();

  #inEnvironment = (answer) => (call) => {
    const environment = this.settings.environments[call.environment_name];
    return environment ? answer(environment, call) : NOT_FOUND;
  };

  #setVariable = (status) =>
    this.#inEnvironment(({ variables }, { json }) => [status, void (variables[json.name] = json.value)]);

  constructor() {
    super();
    const { settings } = this;
    Object.assign(this.routes, {
      "GET /user": () => [200, { login: "owner", id: this.ids.owner }],
      "GET /user/{account_id}": () => [200, { login: "owner", id: this.ids.owner }],
      "GET /users/{username}/keys": () => [200, []],
      [`GET ${REPO}`]: () => [200, { default_branch: "main", permissions: { admin: settings.isAdmin } }],
      [`GET ${REPO}/actions/secrets`]: () => secretList(settings.secrets),
      [`GET ${REPO}/actions/organization-secrets`]: () => secretList({}),

      [`GET ${ENVIRONMENT}`]: this.#inEnvironment((
        { deployment_branch_policy, wait_timer },
      ) => [200, { deployment_branch_policy, protection_rules: wait_timer ? [{ wait_timer }] : [] }]),
      [`PUT ${ENVIRONMENT}`]: ({ environment_name: name, json }) => {
        settings.environments[name] = {
          branches: [],
          secrets: {},
          variables: {},
          ...settings.environments[name],
          wait_timer: 0,
          ...json,
        };
        return [200, {}];
      },
      [`GET ${ENVIRONMENT}/deployment-branch-policies`]: this.#inEnvironment((
        { branches },
      ) => [200, { branch_policies: branches }]),
      [`POST ${ENVIRONMENT}/deployment-branch-policies`]: this.#inEnvironment((
        { branches },
        { json },
      ) => [200, branches[branches.push(json) - 1]]),
      [`GET ${ENVIRONMENT}/secrets`]: this.#inEnvironment(({ secrets }) => secretList(secrets)),
      [`GET ${ENVIRONMENT}/secrets/public-key`]:
        () => [200, { key_id: "1", key: sodium.to_base64(this.#keys.publicKey, ORIGINAL) }],
      [`PUT ${ENVIRONMENT}/secrets/{secret_name}`]: this.#inEnvironment(({ secrets }, { secret_name, json }) => {
        const { publicKey, privateKey } = this.#keys;
        secrets[secret_name] = sodium.crypto_box_seal_open(
          sodium.from_base64(json.encrypted_value, ORIGINAL),
          publicKey,
          privateKey,
          "text",
        );
        return [204];
      }),
      [`GET ${ENVIRONMENT}/variables`]: this.#inEnvironment((
        { variables },
      ) => [200, { variables: Object.entries(variables).map(([name, value]) => ({ name, value })) }]),
      [`POST ${ENVIRONMENT}/variables`]: this.#setVariable(201),
      [`PATCH ${ENVIRONMENT}/variables/{name}`]: this.#setVariable(204),

      [`GET ${REPO}/rulesets`]: ({ url }) =>
        settings.hasPlan
          ? this.paged(settings.rulesets.map(({ id, name }) => ({ id, name })), url)
          : [403, { message: "Upgrade to GitHub Pro" }],
      [`GET ${REPO}/rulesets/{ruleset_id}`]: ({ ruleset_id }) => [200, settings.rulesets[ruleset_id]],
      [`POST ${REPO}/rulesets`]: (
        { json },
      ) => [201, settings.rulesets[settings.rulesets.length] = { id: settings.rulesets.length, ...json }],
      [`PUT ${REPO}/rulesets/{ruleset_id}`]: (
        { ruleset_id, json },
      ) => [200, Object.assign(settings.rulesets[ruleset_id], json)],
      [`GET ${REPO}/rules/branches/{branch}`]: ({ branch, url }) => {
        const active = settings.rulesets.filter(({ enforcement, conditions }) =>
          enforcement === "active" && conditions.ref_name.include.includes(`refs/heads/${decodeURIComponent(branch)}`)
        );
        return this.paged(active.flatMap(({ id, rules }) => rules.map((rule) => ({ ...rule, ruleset_id: id }))), url);
      },
      [`GET ${REPO}/branches/{branch}/protection`]: ({ branch }) =>
        settings.classic[branch] ? [200, settings.classic[branch]] : NOT_FOUND,
    });
  }
}
