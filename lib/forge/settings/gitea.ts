// Gitea gives every secret to every branch. So a second, locked repository holds the keys and runs the jobs.

import * as z from "zod/mini";
import { once } from "../../runtime/memoized.ts";
import { toBase64 } from "../../text/digest.ts";
import { encodeText } from "../../text/encoding.ts";
import { listed } from "../../text/wording.ts";
import { type ForgeAddress, KEY_SECRETS } from "../forge.ts";
import { giteaApi } from "../gitea.ts";
import { onStatus } from "../http.ts";
import { accountWithTokens, newAccount, TOKEN_SECRETS } from "./gitea_account.ts";
import { allowPush, giteaHistory, giteaRequiredCheck } from "./gitea_rules.ts";
import {
  fine,
  type ForgeSettings,
  modelKeyState,
  publicVariableOf,
  type SettingState,
  unknown,
  type WantedSettings,
  wrong,
} from "./safeguard.ts";

const WORKFLOW = ".gitea/workflows/countersign.yml";

const user = z.object({ login: z.string(), id: z.int() });

export function giteaSettings(address: ForgeAddress): ForgeSettings {
  const api = giteaApi(address);
  const lockedName = `${address.repository}-countersign`;
  const [repo, locked] = [`repos/${address.repository}`, `repos/${lockedName}`];
  const [owner = "", name = ""] = lockedName.split("/");
  const self = once(() => api.get("user", z.extend(user, { is_admin: z.boolean() })));
  const lockedRepository = () => api.get(locked, z.object({ has_actions: z.boolean() })).catch(onStatus([404], null));
  const secretsOf = async (path: string): Promise<string[]> =>
    (await api.all(`${path}/actions/secrets?limit=50`, z.object({ name: z.string() })).catch(onStatus([404], []))).map((
      one,
    ) => one.name);
  const storeSecret = (secret: string, data: string): Promise<void> =>
    api.send("PUT", `${locked}/actions/secrets/${secret}`, { data });
  const variableOf = (variable: string) =>
    api.get(`${locked}/actions/variables/${variable}`, z.object({ data: z.string() })).catch(onStatus([404], null));

  /** The jobs may run in another CI, which cannot be seen from here. */
  const whereLocked = (check: () => Promise<SettingState>) => async (): Promise<SettingState> => {
    const found = await check();
    return found.state === "fine" || await lockedRepository()
      ? found
      : { ...found, ...unknown(`there is no ${lockedName} that this token can see`) };
  };

  async function onlyOwnersWrite({ owners }: WantedSettings): Promise<SettingState> {
    if (!await lockedRepository()) {
      const create = async (): Promise<void> =>
        api.send(
          "POST",
          (await self()).login.toLowerCase() === owner.toLowerCase() ? "user/repos" : `orgs/${owner}/repos`,
          { name, private: true, description: `Runs countersign for ${address.repository}` },
        );
      return wrong(
        "",
        `make the private repository ${lockedName} for the jobs, since Gitea gives every secret to every branch`,
        create,
      );
    }
    const others = [];
    for (const { login, id } of await api.get(`${locked}/assignees`, z.array(user))) {
      const { permission } = await api.get(
        `${repo}/collaborators/${login}/permission`,
        z.object({ permission: z.string() }),
      );
      if (!owners.includes(id) && permission !== "owner" && id !== (await self()).id) others.push(login);
    }
    if (others.length === 0) return fine(`only owners can write to ${lockedName}, which holds the keys`);
    return wrong(
      `${listed(others)} can write to ${lockedName}, and so read CI's key`,
      "take that access away; if a key is stored there, replace and revoke it",
    );
  }

  async function noCopy(): Promise<SettingState> {
    const secrets = [...await secretsOf(repo), ...await secretsOf(`orgs/${owner}`).catch(onStatus([403], []))];
    const copy = [...KEY_SECRETS, TOKEN_SECRETS[1]].find((secret) => secrets.includes(secret));
    if (!copy) return fine(`CI's key is in no secret of ${address.repository}`);
    return wrong(
      `${copy} is a secret of ${address.repository} or its organisation, so any writer can read it`,
      "delete it there, and replace and revoke it",
    );
  }

  async function hasTokens({ given, ledgerBranch }: WantedSettings): Promise<SettingState> {
    const secrets = await secretsOf(locked);
    if (TOKEN_SECRETS.every((secret) => secrets.includes(secret))) {
      return fine(`${lockedName} has the tokens of CI's account`);
    }
    const [read, write] = TOKEN_SECRETS.map(given);
    const detail = `${lockedName} lacks the tokens of an account for CI`;
    if (!(read && write) && !(await self()).is_admin) {
      const tokens = `${TOKEN_SECRETS[0]} (read: repository, issue, user) and ${
        TOKEN_SECRETS[1]
      } (write: repository, issue; read: user)`;
      return wrong(
        detail,
        `make an account for CI, set its tokens here as ${tokens}, and run \`countersign init --ledger --apply\``,
      );
    }
    return wrong(
      detail,
      `${
        read && write ? "take the" : "make an"
      } account for CI, give it write access, and store its tokens in ${lockedName}`,
      async () => {
        const { login, tokens } = read && write
          ? await accountWithTokens(address, [read, write])
          : await newAccount(address);
        const { permission } = await api.get(
          `${repo}/collaborators/${login}/permission`,
          z.object({ permission: z.string() }),
        );
        if (permission === "none" || permission === "read") {
          await api.send("PUT", `${repo}/collaborators/${login}`, {
            permission: "write",
          });
        }
        await allowPush(api, repo, ledgerBranch, login);
        await storeSecret(TOKEN_SECRETS[0], tokens[0]);
        await storeSecret(TOKEN_SECRETS[1], tokens[1]);
      },
    );
  }

  async function runsJobs({ jobs }: WantedSettings): Promise<SettingState> {
    const file = await api.get(`${locked}/contents/${WORKFLOW}`, z.object({ sha: z.string(), content: z.string() }))
      .catch(onStatus([404], null));
    const content = toBase64(encodeText(await jobs() ?? ""));
    const isOn = (await lockedRepository())?.has_actions;
    if (isOn && file?.content === content) return fine(`${lockedName} runs the jobs as this repository has them`);
    const detail = isOn
      ? `${lockedName} does not have the jobs as this repository has them`
      : `Actions are off in ${lockedName}`;
    return wrong(detail, `turn on Actions in ${lockedName}, and copy the jobs to its ${WORKFLOW}`, async () => {
      await api.send("PATCH", locked, { has_actions: true });
      if (file?.content === content) return;
      await api.send(file ? "PUT" : "POST", `${locked}/contents/${WORKFLOW}`, {
        content,
        sha: file?.sha,
        message: "Run countersign's jobs",
      });
    });
  }

  return {
    isAdministrator: async () =>
      (await api.get(repo, z.object({ permissions: z.object({ admin: z.boolean() }) }))).permissions.admin,
    async caller() {
      const { login, id } = await self();
      const keys = await api.get(`users/${login}/keys`, z.array(z.object({ key: z.string() })));
      return { login, id, isBot: false, sshKeys: keys.map(({ key }) => key) };
    },
    whyUnsafe: () => Promise.resolve(null),
    keyStore: {
      name: lockedName,
      async keys() {
        if (!await lockedRepository()) return null;
        const secrets = await secretsOf(locked);
        return Promise.all(KEY_SECRETS.map(async (secret) => (
          {
            secret,
            isStored: secrets.includes(secret),
            publicKey: (await variableOf(publicVariableOf(secret)))?.data ?? null,
          }
        )));
      },
      async store(secret, privateKey, value) {
        await storeSecret(secret, privateKey);
        const variable = publicVariableOf(secret);
        await api.send(await variableOf(variable) ? "PUT" : "POST", `${locked}/actions/variables/${variable}`, {
          value,
        });
      },
    },
    keyGuards: (
      wanted,
    ) => [{ id: "key_readers", check: whereLocked(() => onlyOwnersWrite(wanted)) }, {
      id: "key_copies",
      check: noCopy,
    }],
    jobGuards: (wanted) => [
      {
        id: "model_key",
        check: whereLocked(async () =>
          modelKeyState(wanted, `the secrets of ${lockedName}`, await secretsOf(locked), storeSecret)
        ),
      },
      { id: "ci_account", check: whereLocked(() => hasTokens(wanted)) },
      { id: "jobs", check: whereLocked(() => runsJobs(wanted)) },
    ],
    history: (branch) => giteaHistory(api, repo, branch),
    requiredCheck: (branch) => giteaRequiredCheck(api, repo, branch),
  };
}
