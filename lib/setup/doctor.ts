// `doctor`: whether the proof is worth anything. It judges what has landed on the default branch, and changes no setting.

import { configOf } from "../config/policy.ts";
import type { ForgeFlags } from "../forge/address.ts";
import {
  fine,
  type ForgeSettings,
  type Safeguard,
  type SettingState,
  unknown,
  wrong,
} from "../forge/settings/safeguard.ts";
import { LEDGER_BRANCH } from "../ledger/branch/refs.ts";
import { fetchLedger } from "../ledger/branch/sync.ts";
import { download } from "../ledger/branch/transport.ts";
import type { Run } from "../recording/run.ts";
import { Refusal } from "../runtime/refusal.ts";
import type { Environment } from "../runtime/shell.ts";
import { listed } from "../text/wording.ts";
import { requireRepository } from "../tree/workspace.ts";
import { hasListedKey } from "./ci_key.ts";
import {
  checkGuards,
  type ForgeAccess,
  forgeAccess,
  historyGuards,
  NO_SAFE_PLACE,
  wantedSettings,
} from "./forge_access.ts";
import { type Landed, landedPolicy } from "./landed.ts";
import { ciSignerOf, placeOfClone } from "./ledger.ts";
import { keysListedFor } from "./ledger_signers.ts";
import { repositoryGuards } from "./repository_guards.ts";
import { RECIPES } from "./site.ts";

export interface DoctorsLine extends Pick<SettingState, "state" | "detail"> {
  readonly id: string;
  readonly mend: string | null;
}

async function keyState({ keyStore: store }: ForgeSettings, landed: Landed): Promise<SettingState> {
  const stored = await store?.keys();
  if (!store || !stored) return unknown("the place where CI keeps its key cannot be seen from here");
  const { file, name } = ciSignerOf(landed.config);
  const listedKeys = keysListedFor(await landed.text(file), name);
  const has = hasListedKey(stored, listedKeys);
  if (has === null) {
    return unknown(`the key in ${store.name} was stored by hand, so whether ${file} lists it cannot be seen`);
  }
  if (!has) {
    const mend = "store it there, or run `countersign ledger rotate --apply`";
    return wrong(`${store.name} has no key that ${file} lists`, mend);
  }
  const stray = listedKeys.find((key) => !stored.some(({ publicKey }) => publicKey === key));
  if (!stray) return fine(`the key that --apply stored in ${store.name} is the one that ${file} lists`);
  return wrong(
    `${file} lists another key for ${name}, …${stray.slice(-12)}, which is not in ${store.name}`,
    `take it out of ${file}`,
  );
}

async function accountsState(settings: ForgeSettings, owners: readonly number[]): Promise<SettingState> {
  const logins = [];
  for (const id of owners) {
    const login = await settings.loginOf(id);
    if (!login) return wrong(`the forge has no account with the owner's number ${id}`, "correct ledger.owners");
    logins.push(`#${id} is ${login}`);
  }
  return fine(`on the forge, ${listed(logins)}`);
}

const FORGE_QUESTIONS = (branch: string): Record<string, string> => ({
  key_readers: "who can read CI's key",
  ledger_history: "who can rewrite the ledger",
  [`history:${branch}`]: `who can force-push ${branch}`,
  [`required_check:${branch}`]: "who can merge without the check",
});

function unseen(branch: string, why: string): Safeguard[] {
  return Object.entries(FORGE_QUESTIONS(branch)).map(([id, what]) => ({
    id,
    check: () => Promise.resolve(unknown(`${what} is not known: ${why}`)),
  }));
}

async function forgeGuards(access: ForgeAccess, landed: Landed, env: Environment): Promise<Safeguard[]> {
  const { settings, place, address, online } = access;
  if (!await settings.isAdministrator()) {
    return unseen(place.defaultBranch, `the token is not that of an administrator of ${address.repository}`);
  }
  const why = await settings.whyUnsafe();
  if (why) {
    return [
      { id: "key_readers", check: () => Promise.resolve(wrong(why, NO_SAFE_PLACE)) },
      ...unseen(place.defaultBranch, "the plan has no rulesets").slice(1),
    ];
  }
  const wanted = await wantedSettings(access, landed.config, () => landed.text(RECIPES[place.kind].path), env);
  const isPushed = async (): Promise<SettingState> =>
    await download(online, "origin")
      ? fine(`the forge has ${LEDGER_BRANCH}`)
      : wrong(`the forge has no ${LEDGER_BRANCH}`, "run `countersign ledger push` in a clone that has it");
  return [
    ...wanted.owners.length > 0 ? [{ id: "owner_accounts", check: () => accountsState(settings, wanted.owners) }] : [],
    ...settings.keyGuards(wanted),
    { id: "key", check: () => keyState(settings, landed) },
    ...settings.jobGuards(wanted),
    { id: "ledger_branch", check: isPushed },
    ...historyGuards(settings, wanted),
    ...checkGuards(settings, wanted),
  ];
}

const reasonOfRefusal = (error: unknown): string => {
  if (error instanceof Refusal) return error.message;
  throw error;
};

async function lineOfGuard({ id, check }: Safeguard): Promise<DoctorsLine> {
  const { state, detail, mend, apply } = await check().catch((error) => unknown(reasonOfRefusal(error)));
  return {
    id,
    state,
    detail,
    mend: mend === undefined ? null : apply ? `${mend}; \`countersign init --ledger --apply\` does that` : mend,
  };
}

export async function examine(run: Run, flags: ForgeFlags): Promise<DoctorsLine[]> {
  const repository = requireRepository(run.project, "doctor");
  const access = await forgeAccess(repository, flags).catch(reasonOfRefusal);
  try {
    const place = typeof access === "string"
      ? await placeOfClone(repository, flags.kind, run.progress.note)
      : access.place;
    const landed = await landedPolicy(repository, place.defaultBranch);
    if (!landed) {
      const mend = (await configOf(run.project.onDisk())).ledger
        ? `commit what init wrote, merge it into ${place.defaultBranch}, and pull`
        : "run `countersign init --ledger --apply`, and merge what it writes";
      return [{
        id: "ledger",
        state: "wrong",
        detail: `${place.defaultBranch} has no ledger, so nothing is proved`,
        mend,
      }];
    }
    const online = typeof access === "string" ? repository : access.online;
    await fetchLedger(online, "origin").catch((error) => run.progress.note(reasonOfRefusal(error)));
    const unreachable = (why: string): Safeguard[] => unseen(place.defaultBranch, why);
    const guards = [
      ...repositoryGuards(run, landed, place),
      ...typeof access === "string"
        ? unreachable(access)
        : await forgeGuards(access, landed, run.project.shell.env).catch((error) =>
          unreachable(reasonOfRefusal(error))
        ),
    ];
    const lines = [];
    for (const guard of guards) lines.push(await lineOfGuard(guard));
    return lines;
  } finally {
    if (typeof access !== "string") await access.online.close();
  }
}
