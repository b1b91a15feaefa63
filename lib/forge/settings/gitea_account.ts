// The account that the jobs use on Gitea, and its two tokens.

import * as z from "zod/mini";
import { Refusal } from "../../runtime/refusal.ts";
import { sha256, toBase64 } from "../../text/digest.ts";
import { encodeText } from "../../text/encoding.ts";
import type { ForgeAddress } from "../forge.ts";
import { giteaApi } from "../gitea.ts";
import { onStatus, openApi } from "../http.ts";
import { ledgerPushState } from "./gitea_rules.ts";
import { type SettingState, unknown, type WantedSettings, wrong } from "./safeguard.ts";

export const TOKEN_SECRETS = ["COUNTERSIGN_READ_TOKEN", "COUNTERSIGN_WRITE_TOKEN"] as const;

/** A secret cannot be read back. So this variable has the account's name, and a digest of its tokens. */
const ACCOUNT_VARIABLE = "COUNTERSIGN_ACCOUNT";

type Tokens = readonly [read: string, write: string];

interface CiAccount {
  readonly login: string;
  readonly tokens: Tokens;
}

/** The locked repository. */
export interface Vault {
  readonly name: string;
  secrets(): Promise<string[]>;
  storeSecret(name: string, value: string): Promise<void>;
  variable(name: string): Promise<string | null>;
  storeVariable(name: string, value: string): Promise<void>;
}

const user = z.object({ login: z.string(), id: z.int() });

const digestOfTokens = (tokens: Tokens): string => sha256(tokens.join(" ")).slice(0, 16);

/** Gitea does not show a token its scopes. Rendering no text changes nothing, and needs the scope that writes. */
const canWrite = (address: ForgeAddress): Promise<boolean> =>
  giteaApi(address).send("POST", `repos/${address.repository}/markdown`, { Text: "" })
    .catch(onStatus([404], undefined))
    .then(() => true, onStatus([403], false));

async function accountWithTokens(address: ForgeAddress, tokens: Tokens): Promise<CiAccount> {
  const [reader, writer] = [{ ...address, token: tokens[0] }, { ...address, token: tokens[1] }];
  const caller = await giteaApi(address).get("user", user);
  const ci = await giteaApi(writer).get("user", user);
  if (ci.id === caller.id) {
    throw new Refusal(
      `${TOKEN_SECRETS[1]} is your own token, so your approvals would never count; use an account for CI alone`,
    );
  }
  if ((await giteaApi(reader).get("user", user)).id !== ci.id) {
    throw new Refusal(`${TOKEN_SECRETS.join(" and ")} belong to two accounts; give two tokens of one`);
  }
  if (await canWrite(reader)) {
    throw new Refusal(
      `${TOKEN_SECRETS[0]} can write, and the job that runs the agent gets it; give one that only reads`,
    );
  }
  if (!await canWrite(writer)) throw new Refusal(`${TOKEN_SECRETS[1]} lacks the scope write:repository`);
  return { login: ci.login, tokens };
}

/** One account a repository, so that its tokens reach no other. Only the site's administrator can make one. */
async function newAccount(address: ForgeAddress): Promise<CiAccount> {
  const api = giteaApi(address);
  const { id } = await api.get(`repos/${address.repository}`, z.object({ id: z.int() }));
  const [login, password] = [`countersign-${id}`, `${crypto.randomUUID()}-Aa1!`];
  const account = {
    email: `${login}@noreply.invalid`,
    full_name: "countersign",
    password,
    must_change_password: false,
  };
  const found = await api.get(`users/${login}`, z.object({ email: z.string() })).catch(onStatus([404], null));
  if (found && found.email !== account.email) {
    throw new Refusal(`the account ${login} is somebody else's; give ${TOKEN_SECRETS.join(" and ")}`);
  }
  if (found) await api.send("PATCH", `admin/users/${login}`, { ...account, login_name: login, source_id: 0 });
  else await api.send("POST", "admin/users", { ...account, username: login, send_notify: false });

  // A token is made only with the password, which is then forgotten.
  const own = openApi(address.apiUrl, null, { authorization: `Basic ${toBase64(encodeText(`${login}:${password}`))}` });
  async function tokenThat(access: string): Promise<string> {
    await own.send("DELETE", `users/${login}/tokens/${access}`).catch(onStatus([404], undefined));
    const scopes = [`${access}:repository`, `${access}:issue`, "read:user"];
    return (await own.create(`users/${login}/tokens`, { name: access, scopes }, z.object({ sha1: z.string() }))).sha1;
  }
  return { login, tokens: [await tokenThat("read"), await tokenThat("write")] };
}

async function accessState(address: ForgeAddress, login: string, ledgerBranch: string): Promise<SettingState> {
  const [api, repo] = [giteaApi(address), `repos/${address.repository}`];
  const path = `${repo}/collaborators/${login}`;
  const { permission } = await api.get(`${path}/permission`, z.object({ permission: z.string() }));
  if (permission === "none" || permission === "read") {
    return wrong(
      `CI's account, ${login}, cannot write to ${address.repository}`,
      `give ${login} write access`,
      () => api.send("PUT", path, { permission: "write" }),
    );
  }
  return ledgerPushState(api, repo, ledgerBranch, login);
}

export async function accountState(
  address: ForgeAddress,
  vault: Vault,
  { given, ledgerBranch }: WantedSettings,
): Promise<SettingState> {
  const [read, write] = TOKEN_SECRETS.map(given);
  const tokens = read && write ? [read, write] as const : null;
  const secrets = await vault.secrets();
  const isStored = TOKEN_SECRETS.every((secret) => secrets.includes(secret));
  const [login, digest] = (await vault.variable(ACCOUNT_VARIABLE))?.split(" ") ?? [];
  if (isStored && login && (!tokens || digest === digestOfTokens(tokens))) {
    return accessState(address, login, ledgerBranch);
  }
  if (isStored && !tokens) {
    return unknown(`the tokens in ${vault.name} were stored by hand, so what they can do cannot be seen`);
  }

  const detail = isStored
    ? `${vault.name} has other tokens for CI than those that are set here`
    : `${vault.name} lacks the tokens of an account for CI`;
  if (!tokens && !(await giteaApi(address).get("user", z.object({ is_admin: z.boolean() }))).is_admin) {
    const wanted = `${TOKEN_SECRETS[0]} (read: repository, issue, user) and ` +
      `${TOKEN_SECRETS[1]} (write: repository, issue; read: user)`;
    return wrong(
      detail,
      `make an account for CI, set its tokens here as ${wanted}, and run \`countersign init --ledger --apply\``,
    );
  }
  const mend = `${tokens ? "take the" : "make an"} account for CI, let it write, and store its tokens in ${vault.name}`;
  return wrong(detail, mend, async () => {
    const account = tokens ? await accountWithTokens(address, tokens) : await newAccount(address);
    await vault.storeSecret(TOKEN_SECRETS[0], account.tokens[0]);
    await vault.storeSecret(TOKEN_SECRETS[1], account.tokens[1]);
    await vault.storeVariable(ACCOUNT_VARIABLE, `${account.login} ${digestOfTokens(account.tokens)}`);
  });
}
