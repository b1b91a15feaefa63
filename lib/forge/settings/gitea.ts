// Gitea gives every secret to every branch. So a second, locked repository holds the keys and runs the jobs.

import * as z from "zod/mini";
import { once } from "../../runtime/memoized.ts";
import { toBase64 } from "../../text/digest.ts";
import { encodeText } from "../../text/encoding.ts";
import { listed } from "../../text/wording.ts";
import { type ForgeAddress, KEY_SECRETS } from "../forge.ts";
import { giteaApi } from "../gitea.ts";
import { onStatus } from "../http.ts";
import { accountState, TOKEN_SECRETS } from "./gitea_account.ts";
import { giteaHistory, giteaRequiredCheck } from "./gitea_rules.ts";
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

const WORKFLOW_ID = "countersign.yml";
const WORKFLOW = `.gitea/workflows/${WORKFLOW_ID}`;

const repositoryState = z.object({
  has_actions: z.boolean(),
  private: z.boolean(),
  archived: z.boolean(),
  empty: z.boolean(),
});
const workflow = z.object({ id: z.string(), state: z.string() });
const user = z.object({ login: z.string(), id: z.int() });

export function giteaSettings(address: ForgeAddress): ForgeSettings {
  const api = giteaApi(address);
  const lockedName = `${address.repository}-countersign`;
  const [repo, locked] = [`repos/${address.repository}`, `repos/${lockedName}`];
  const [owner = "", name = ""] = lockedName.split("/");
  const self = once(() => api.get("user", z.extend(user, { is_admin: z.boolean() })));
  const lockedRepository = () =>
    api.get(locked, repositoryState)
      .catch(onStatus([404], null));
  const secretsOf = async (path: string): Promise<string[]> =>
    (await api.all(`${path}/actions/secrets?limit=50`, z.object({ name: z.string() })).catch(onStatus([404], []))).map((
      one,
    ) => one.name);
  const storeSecret = (secret: string, data: string): Promise<void> =>
    api.send("PUT", `${locked}/actions/secrets/${secret}`, { data });
  const variableOf = (variable: string) =>
    api.get(`${locked}/actions/variables/${variable}`, z.object({ data: z.string() })).catch(onStatus([404], null));
  const storeVariable = async (variable: string, value: string): Promise<void> =>
    api.send(await variableOf(variable) ? "PUT" : "POST", `${locked}/actions/variables/${variable}`, { value });
  async function workflows(): Promise<z.output<typeof workflow>[]> {
    const found = await lockedRepository();
    // Gitea fails to list them where there is no commit.
    if (!found || found.empty) return [];
    return (await api.get(`${locked}/actions/workflows`, z.object({ workflows: z.array(workflow) }))).workflows;
  }
  const vault = {
    name: lockedName,
    secrets: () => secretsOf(locked),
    storeSecret,
    variable: async (variable: string) => (await variableOf(variable))?.data ?? null,
    storeVariable,
  };

  /** The jobs may run in another CI, which cannot be seen from here. */
  const whereLocked = (check: () => Promise<SettingState>) => async (): Promise<SettingState> => {
    const found = await check();
    return found.state === "fine" || await lockedRepository()
      ? found
      : { ...found, ...unknown(`there is no ${lockedName} that this token can see`) };
  };

  async function onlyOwnersWrite({ owners }: WantedSettings): Promise<SettingState> {
    const found = await lockedRepository();
    if (!found) {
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
    if (!found.private) {
      return wrong(
        `${lockedName} is public, and so are the logs of the reviews`,
        `make ${lockedName} private`,
        () => api.send("PATCH", locked, { private: true }),
      );
    }
    const stray = (await workflows()).find(({ id }) => id !== WORKFLOW_ID);
    if (stray) return wrong(`the workflow ${stray.id} in ${lockedName} can read CI's key too`, "delete it");
    const deployKeys = await api.all(
      `${locked}/keys?limit=50`,
      z.object({ title: z.string(), read_only: z.boolean() }),
    );
    const others = deployKeys.filter(({ read_only }) => !read_only).map(({ title }) => `the deploy key ${title}`);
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
      "take that access away, also where a team gives it; if a key is stored there, replace and revoke it",
    );
  }

  async function noCopy(): Promise<SettingState> {
    // A person's own secrets go to all their repositories, and Gitea does not list them.
    const secrets = [...await secretsOf(repo), ...await secretsOf(`orgs/${owner}`).catch(onStatus([403], []))];
    const copy = [...KEY_SECRETS, TOKEN_SECRETS[1]].find((secret) => secrets.includes(secret));
    if (!copy) return fine(`no secret of ${address.repository} has the name of CI's key`);
    return wrong(
      `${copy} is a secret of ${address.repository} or its organisation, so any writer can read it`,
      "delete it there, and replace and revoke it",
    );
  }

  async function runsJobs({ jobs }: WantedSettings): Promise<SettingState> {
    const file = await api.get(`${locked}/contents/${WORKFLOW}`, z.object({ sha: z.string(), content: z.string() }))
      .catch(onStatus([404], null));
    const content = toBase64(encodeText(await jobs() ?? ""));
    const found = await lockedRepository();
    if (found?.archived) return wrong(`${lockedName} is archived, so no job runs`, "unarchive it");
    if ((await workflows()).some(({ id, state }) => id === WORKFLOW_ID && state !== "active")) {
      return wrong(
        `the workflow in ${lockedName} is disabled`,
        `enable the workflow in ${lockedName}`,
        () => api.send("PUT", `${locked}/actions/workflows/${WORKFLOW_ID}/enable`),
      );
    }
    const isOn = found?.has_actions;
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
    async loginOf(id) {
      const { data } = await api.get(`users/search?uid=${id}`, z.object({ data: z.array(user) }));
      return data.find((account) => account.id === id)?.login ?? null;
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
        await storeVariable(publicVariableOf(secret), value);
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
      { id: "ci_account", check: whereLocked(() => accountState(address, vault, wanted)) },
      { id: "jobs", check: whereLocked(() => runsJobs(wanted)) },
    ],
    history: (branch) => giteaHistory(api, repo, branch),
    requiredCheck: (branch) => giteaRequiredCheck(api, repo, branch),
  };
}
