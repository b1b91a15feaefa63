// The account that the jobs use on Gitea, and its two tokens.

import * as z from "zod/mini";
import { Refusal } from "../../runtime/refusal.ts";
import { toBase64 } from "../../text/digest.ts";
import { encodeText } from "../../text/encoding.ts";
import type { ForgeAddress } from "../forge.ts";
import { giteaApi } from "../gitea.ts";
import { onStatus, openApi } from "../http.ts";

export const TOKEN_SECRETS = ["COUNTERSIGN_READ_TOKEN", "COUNTERSIGN_WRITE_TOKEN"] as const;

export interface CiAccount {
  readonly login: string;
  readonly tokens: readonly [read: string, write: string];
}

const user = z.object({ login: z.string(), id: z.int() });

export async function accountWithTokens(address: ForgeAddress, tokens: CiAccount["tokens"]): Promise<CiAccount> {
  const [caller, ci] = [
    await giteaApi(address).get("user", user),
    await giteaApi({ ...address, token: tokens[1] }).get("user", user),
  ];
  if (ci.id !== caller.id) return { login: ci.login, tokens };
  throw new Refusal(
    `${TOKEN_SECRETS[1]} is your own token, so your approvals would never count; use an account for CI alone`,
  );
}

/** One account a repository, so that its tokens reach no other. Only the site's administrator can make one. */
export async function newAccount(address: ForgeAddress): Promise<CiAccount> {
  const api = giteaApi(address);
  const { id } = await api.get(`repos/${address.repository}`, z.object({ id: z.int() }));
  const [login, password] = [`countersign-${id}`, `${crypto.randomUUID()}-Aa1!`];
  const account = { email: `${login}@noreply.invalid`, password, must_change_password: false };
  const found = await api.get(`users/${login}`, z.object({ email: z.string() })).catch(onStatus([404], null));
  if (found && found.email !== account.email) {
    throw new Refusal(`the account ${login} is somebody else's; give ${TOKEN_SECRETS.join(" and ")}`);
  }
  if (found) await api.send("PATCH", `admin/users/${login}`, { ...account, login_name: login, source_id: 0 });
  else {await api.send("POST", "admin/users", {
      ...account,
      username: login,
      full_name: "countersign",
      send_notify: false,
    });}

  // A token is made only with the password, which is then forgotten.
  const own = openApi(address.apiUrl, null, { authorization: `Basic ${toBase64(encodeText(`${login}:${password}`))}` });
  async function tokenThat(access: string): Promise<string> {
    await own.send("DELETE", `users/${login}/tokens/${access}`).catch(onStatus([404], undefined));
    const scopes = [`${access}:repository`, `${access}:issue`, "read:user"];
    return (await own.create(`users/${login}/tokens`, { name: access, scopes }, z.object({ sha1: z.string() }))).sha1;
  }
  return { login, tokens: [await tokenThat("read"), await tokenThat("write")] };
}
