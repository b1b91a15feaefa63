// The forge of a person's own clone, with their token.

import * as z from "zod/mini";
import { originRef } from "../ci/job.ts";
import { jobEnvironment } from "../ci/job_environment.ts";
import type { Config } from "../config/schema.ts";
import { forgeAddress, type ForgeFlags, openForge } from "../forge/address.ts";
import { contextFor, type ForgeAddress } from "../forge/forge.ts";
import { openApi } from "../forge/http.ts";
import { parseRemoteUrl } from "../forge/remote_url.ts";
import { giteaSettings } from "../forge/settings/gitea.ts";
import { githubSettings } from "../forge/settings/github.ts";
import { gitlabSettings } from "../forge/settings/gitlab.ts";
import type { ForgeSettings, KeyStore, Safeguard, WantedSettings } from "../forge/settings/safeguard.ts";
import { branchNames, commitOfRef } from "../git/refs.ts";
import { findRepository, Repository } from "../git/repository.ts";
import { originUrl } from "../git/settings.ts";
import { LEDGER_BRANCH } from "../ledger/branch/refs.ts";
import { fetchBranches } from "../ledger/branch/transport.ts";
import { isKept } from "../ledger/branches.ts";
import { AGENT_RELEASES } from "../reviewer/agents/releases.ts";
import { Refusal } from "../runtime/refusal.ts";
import { type Environment, inheriting, type Shell } from "../runtime/shell.ts";
import { lossyText } from "../text/encoding.ts";
import type { ForgePlace } from "./ledger.ts";
import { agentsOf, forgeKindOf, repositoryNameOf } from "./site.ts";

export interface ForgeAccess {
  readonly address: ForgeAddress;
  readonly settings: ForgeSettings;
  readonly place: ForgePlace;
  /** The clone, with the token for git too. */
  readonly online: Repository;
}

const SETTINGS = { github: githubSettings, gitlab: gitlabSettings, gitea: giteaSettings };

async function tokenOfGh({ env }: Shell, url: string): Promise<string> {
  const args = ["auth", "token", "--hostname", new URL(url).host];
  try {
    return lossyText((await new Deno.Command("gh", { args, ...inheriting(env), stdin: "null" }).output()).stdout)
      .trim();
  } catch {
    return "";
  }
}

/** It answers this with no token. */
const isGitea = (url: string): Promise<boolean> =>
  openApi(`${url}/api/v1`, null, {}).get("version", z.object({ version: z.string() })).then(() => true, () => false);

/** Refuses where the forge or a token is not known. The caller closes `online`. */
export async function forgeAccess(repository: Repository, flags: ForgeFlags): Promise<ForgeAccess> {
  const { env } = repository.shell;
  const origin = parseRemoteUrl(await originUrl(repository) ?? "");
  if (!origin && !flags.url) throw new Refusal("origin is not on a forge; pass --forge, --forge-url and --repository");
  const folder = origin?.path.split("/").slice(0, -2).map((name) => `/${name}`).join("") ?? "";
  const given = env.get("COUNTERSIGN_FORGE_TOKEN");
  const guess = await forgeKindOf(repository, flags.kind);
  // GitHub's workflow is also what `init` writes where nothing names the forge.
  const isDoubtful = guess === null || (guess === "github" && !flags.kind && !origin?.host.includes("github"));
  const kind = given && isDoubtful && await isGitea(flags.url ?? origin?.url + folder) ? "gitea" : guess;
  if (!kind && given) throw new Refusal("cannot tell which kind of forge origin is; pass --forge");
  const url = flags.url ?? `${origin?.url}${kind === "gitlab" ? "" : folder}`;
  const token = given || (kind === "github" ? await tokenOfGh(repository.shell, url) : "");
  if (!kind || !token) {
    throw new Refusal(
      `there is no token for ${url}; set COUNTERSIGN_FORGE_TOKEN to an administrator's${
        kind === "github" ? ", or log in with `gh`" : ""
      }`,
    );
  }
  const name = flags.repository ?? await repositoryNameOf(repository, kind) ?? undefined;
  const address = forgeAddress({ kind, url, repository: name }, {
    get: (key) => key === "COUNTERSIGN_FORGE_TOKEN" ? token : undefined,
    toObject: () => ({}),
  });
  const defaultBranch = await openForge(address).defaultBranch();
  const online = await findRepository({ cwd: repository.top, env: jobEnvironment(env, address) });
  if (!online) throw new Error("the repository is gone");
  await fetchBranches(online, defaultBranch);
  return {
    address,
    settings: SETTINGS[kind](address),
    place: { kind, defaultBranch, repository: address.repository },
    online,
  };
}

/** By `config`, which for `doctor` is the one that has landed. */
export async function wantedSettings(
  { online, place }: ForgeAccess,
  config: Config,
  jobs: () => Promise<string | null>,
  env: Environment,
): Promise<WantedSettings> {
  const { defaultBranch } = place;
  const others = [];
  for (
    const name of (await branchNames(online)).filter((name) =>
      name !== defaultBranch && name !== LEDGER_BRANCH && isKept(config, name)
    )
  ) {
    if (await commitOfRef(online, originRef(name))) others.push(name);
  }
  const [name] = agentsOf(config).map((agent) => AGENT_RELEASES[agent].keyVariable);
  return {
    defaultBranch,
    branches: [defaultBranch, ...others].map((branch) => ({
      name: branch,
      context: contextFor(branch, defaultBranch),
    })),
    ledgerBranch: LEDGER_BRANCH,
    owners: config.ledger?.owners.flatMap((owner) => /^@.*#(\d+)$/.exec(owner)?.[1] ?? []).map(Number) ?? [],
    modelKey: name === undefined ? null : { name, value: env.get(name)?.trim() },
    jobs,
    given: (variable) => env.get(variable)?.trim(),
  };
}

export const historyGuards = (settings: ForgeSettings, { branches, ledgerBranch }: WantedSettings): Safeguard[] =>
  [ledgerBranch, ...branches.map(({ name }) => name)].map((name) => ({
    id: name === ledgerBranch ? "ledger_history" : `history:${name}`,
    check: () => settings.history(name),
  }));

export const checkGuards = (settings: ForgeSettings, { branches }: WantedSettings): Safeguard[] =>
  branches.map((branch) => ({ id: `required_check:${branch.name}`, check: () => settings.requiredCheck(branch) }));

export const NO_SAFE_PLACE =
  'run the two jobs from a repository or a CI that authors cannot write to, as "Any other CI" in the manual\'s ci.md shows';

/** Refuses unless settings can be changed there, and a key kept. */
export async function requireKeyStore({ settings, address }: ForgeAccess): Promise<KeyStore> {
  if (!settings.keyStore) {
    throw new Refusal("--apply works on GitHub and Gitea; leave it out, and the steps are printed");
  }
  if (!await settings.isAdministrator()) {
    throw new Refusal(`the token is not that of an administrator of ${address.repository}`);
  }
  const why = await settings.whyUnsafe();
  if (why) throw new Refusal(`nothing was changed: ${why}. Make it public or change the plan, or ${NO_SAFE_PLACE}`);
  return settings.keyStore;
}
