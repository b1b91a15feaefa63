// `init --ledger --apply`: sets the forge up as well. It reads what is there, says what it will change, and asks.

import { join } from "node:path";
import { configOf, policyRoles, policyText } from "../config/policy.ts";
import { hasReviewer } from "../config/reviewer.ts";
import { nameOfAccount } from "../coverage/people.ts";
import type { ForgeFlags } from "../forge/address.ts";
import type { Account } from "../forge/forge.ts";
import type { Safeguard, SettingState } from "../forge/settings/safeguard.ts";
import { uncommittedPaths } from "../git/files/listings.ts";
import { LEDGER_BRANCH } from "../ledger/branch/refs.ts";
import { pushLedger } from "../ledger/branch/sync.ts";
import { download } from "../ledger/branch/transport.ts";
import { Project } from "../project/project.ts";
import { exists } from "../runtime/files.ts";
import { Refusal } from "../runtime/refusal.ts";
import { type Environment, homeFolder } from "../runtime/shell.ts";
import { gitPathOf } from "../text/git_path.ts";
import { requireRepository } from "../tree/workspace.ts";
import { hasListedKey, keyOnForge } from "./ci_key.ts";
import { setInConfig } from "./config_file.ts";
import {
  checkGuards,
  type ForgeAccess,
  forgeAccess,
  historyGuards,
  requireKeyStore,
  wantedSettings,
} from "./forge_access.ts";
import { runsTheJobs } from "./job_files.ts";
import { landedPolicy } from "./landed.ts";
import { ciSignerOf, type LedgerSetup, NEEDS_REVIEWER, secondUpgrade, writeLedger } from "./ledger.ts";
import { ciKeyPath, keysListedFor, listKey } from "./ledger_signers.ts";
import { RECIPES } from "./site.ts";

export interface Applying {
  readonly flags: ForgeFlags;
  /** Refuses unless the user agrees to these changes. */
  confirm(changes: readonly string[]): Promise<void>;
}

type Say = (line: string) => void;

/** Gives what is still not fine. */
async function mendAll(guards: readonly Safeguard[], say: Say): Promise<SettingState[]> {
  const left = [];
  for (const { check } of guards) {
    let found = await check();
    // One mend may show the next. One that is asked for again did not work.
    const tried = new Set<string | undefined>();
    while (found.state !== "fine" && found.apply && !tried.has(found.mend)) {
      tried.add(found.mend);
      await found.apply();
      found = await check();
      if (found.state === "fine") say(`now ${found.detail}`);
    }
    if (found.state !== "fine") left.push(found);
  }
  return left;
}

function ownSshKey(env: Environment, onForge: readonly string[]): string | undefined {
  const path = join(homeFolder(env), ".ssh/id_ed25519.pub");
  const keys = [...exists(path) ? [Deno.readTextFileSync(path)] : [], ...onForge];
  return keys.map((key) => /^ssh-ed25519 \S+/.exec(key)?.[0]).find(Boolean);
}

async function nameOwner(project: Project, account: Account, key: string | undefined, say: Say): Promise<void> {
  const config = await configOf(project.onDisk());
  const owners = config.ledger?.owners ?? [];
  const { file } = ciSignerOf(config);
  // A name that the signers have already may be somebody else's.
  const theirs = keysListedFor(await policyText(project.onDisk(), file), account.login);
  const hasKey = key !== undefined && (theirs.length === 0 || theirs.includes(key));
  const names = [nameOfAccount(account), ...hasKey ? [account.login] : []].filter((name) => !owners.includes(name));
  if (names.length === 0) return;
  if (hasKey) await listKey(project, file, account.login, key);
  await setInConfig(project, "ledger", "owners", [...owners, ...names]);
  say(`added ${names.join(" and the SSH key ")} to ledger.owners`);
}

async function applyWith(
  project: Project,
  access: ForgeAccess,
  wanted: LedgerSetup,
  { confirm }: Applying,
  writeConfig: () => Promise<void>,
  say: Say,
): Promise<string[]> {
  const { settings, place, online } = access;
  const { env } = project.shell;
  const store = await requireKeyStore(access);
  const caller = await settings.caller();
  const recipe = RECIPES[place.kind];
  const landed = await landedPolicy(online, place.defaultBranch);
  const landedJobs = await landed?.text(recipe.path) ?? null;
  const own = await configOf(project.onDisk());
  if (landed && !own.ledger) {
    throw new Refusal(`${place.defaultBranch} has the ledger already, and this work tree does not; pull it first`);
  }
  const config = { ...own, reviewer: { ...own.reviewer, agent: wanted.reviewerAgent ?? own.reviewer.agent } };
  // Once the jobs have landed, only what owners have approved there may run beside the key.
  const jobs = async (): Promise<string | null> => landedJobs ?? await policyText(project.onDisk(), recipe.path);
  const asked = await wantedSettings(access, config, jobs, env);
  const forKey = settings.keyGuards(asked);
  // Until the jobs have landed, no request can get the check, not even the one that brings them.
  const others = [
    ...settings.jobGuards(asked),
    ...historyGuards(settings, asked),
    ...landedJobs ? checkGuards(settings, asked) : [],
  ];

  const hasAccount = own.ledger?.owners.some((owner) => owner.startsWith("@"));
  const namesOwner = !own.ledger?.owners.length ||
    (!hasAccount && (!landed || (wanted.isUpgrade && runsTheJobs(landedJobs))));
  const sshKey = ownSshKey(env, caller.sshKeys);
  const listed = keysListedFor(await policyText(project.onDisk(), ciSignerOf(own).file), ciSignerOf(own).name);
  const mendsOf = async (guards: readonly Safeguard[]): Promise<string[]> => {
    const found = [];
    for (const { check } of guards) found.push(await check());
    return found.flatMap(({ state, mend, apply }) => state !== "fine" && apply && mend ? mend : []);
  };
  const isOnDisk = exists(ciKeyPath(online));
  const stored = await store.keys();
  const lacksKey = !landed && hasListedKey(stored, listed) === false && !stored?.[0]?.publicKey;
  const changes = [
    ...!landed || wanted.isUpgrade
      ? ["write the config, the signers and the jobs into this work tree, for you to commit"]
      : [],
    ...namesOwner
      ? [`name you as an owner: ${nameOfAccount(caller)}${sshKey ? `, and your SSH key …${sshKey.slice(-12)}` : ""}`]
      : [],
    ...await mendsOf(forKey),
    ...isOnDisk || lacksKey ? [`${isOnDisk ? "move" : "make"} CI's key, and store it in ${store.name} alone`] : [],
    ...await download(online, "origin") === null ? [`push the branch ${LEDGER_BRANCH}`] : [],
    ...await mendsOf(others),
  ];
  if (changes.length > 0) await confirm(changes);

  const [unsafe] = await mendAll(forKey, say);
  if (unsafe) throw new Refusal(`no key was stored, since ${unsafe.detail}; ${unsafe.mend}, and run this again`);
  await writeConfig();
  const { isHalfUpgraded } = await writeLedger(
    project,
    wanted,
    place,
    (signer) => keyOnForge(project, store, signer, landed !== null, say),
    say,
  );
  if (namesOwner) await nameOwner(project, caller, sshKey, say);
  if (await pushLedger(online, "origin") === "pushed") say(`pushed ${LEDGER_BRANCH}`);
  const left = await mendAll(others, say);

  const hasChanges = !landedJobs ||
    (await uncommittedPaths(online)).some((path) => policyRoles(config)(gitPathOf(path)));
  const again = `once that is merged, pull, and run \`countersign init --ledger --apply\` again`;
  const next = [
    ...hasReviewer(config) ? [] : [NEEDS_REVIEWER],
    ...left.map(({ detail, mend }) => mend ? `${detail}: ${mend}` : detail),
    ...place.kind === "gitea" && exists(join(project.root, RECIPES.github.path))
      ? ["delete .github/workflows/countersign*.yml, which are for GitHub and which Gitea would run too"]
      : [],
    ...hasChanges ? [`commit these files, and bring them to ${place.defaultBranch} in a request`] : [],
    ...!landedJobs ? [`${again}: it then requires the check, which no request can get before`] : [],
    ...isHalfUpgraded && wanted.isUpgrade ? [secondUpgrade(place.defaultBranch)] : [],
    ...landedJobs && hasChanges && place.kind === "gitea" ? [`${again}: it copies the jobs to ${store.name}`] : [],
    ...!landedJobs && place.kind === "gitea"
      ? [`see that ${store.name} has a runner that no other repository uses`]
      : [],
  ];
  return next.length > 0
    ? ["next:", ...next.map((line) => `- ${line}`)]
    : ["all is set; `countersign doctor` checks it at any time"];
}

/** `writeConfig` is the part of `init` that is not about the ledger. Gives what is left for a person to do. */
export async function applyLedger(
  project: Project,
  wanted: LedgerSetup,
  applying: Applying,
  writeConfig: () => Promise<void>,
  say: Say,
): Promise<string[]> {
  const access = await forgeAccess(requireRepository(project, "--apply"), applying.flags);
  try {
    return await applyWith(project, access, wanted, applying, writeConfig, say);
  } finally {
    await access.online.close();
  }
}
