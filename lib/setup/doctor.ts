// `doctor`: whether the proof is worth anything. It judges what has landed on the default branch, and changes nothing.

import type { Policy } from "../config/policy.ts";
import { hasReviewer, reviewerOf } from "../config/reviewer.ts";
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
import { download } from "../ledger/branch/transport.ts";
import { identityOf } from "../recording/reviewer_choice.ts";
import { readyReviewer } from "../recording/reviewer_start.ts";
import type { Run } from "../recording/run.ts";
import { verdictQuestion } from "../recording/verdict_question.ts";
import { AGENT_RELEASES } from "../reviewer/agents/releases.ts";
import { ask } from "../reviewer/ask.ts";
import { exists } from "../runtime/files.ts";
import { Refusal } from "../runtime/refusal.ts";
import type { Environment } from "../runtime/shell.ts";
import { listed } from "../text/wording.ts";
import { parseYaml } from "../text/yaml.ts";
import { commitTree } from "../tree/stored_tree.ts";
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
import { runsTheJobs, withOwnAdditions } from "./job_files.ts";
import { landedPolicy } from "./landed.ts";
import { ciSignerOf, type ForgePlace, NEEDS_REVIEWER, placeOfClone } from "./ledger.ts";
import { ciKeyPath, keysListedFor } from "./ledger_signers.ts";
import { pinOf } from "./pin.ts";
import { agentsOf, RECIPES, siteFor } from "./site.ts";

export interface DoctorsLine extends Pick<SettingState, "state" | "detail"> {
  readonly id: string;
  readonly mend: string | null;
}

interface Landed extends Policy {
  readonly tip: string;
}

const UPGRADE = "run `countersign init --ledger --upgrade`, and land that";

function ownersState({ config }: Landed, signers: string | null): SettingState {
  const { owners = [], witnesses = [] } = config.ledger ?? {};
  if (owners.length === 0) {
    return wrong(
      "there are no owners, so any request that the reviewer passes can change the policy",
      "run `countersign init --ledger --apply`, which names you",
    );
  }
  const hasWitness = witnesses.some((name) => keysListedFor(signers, name).length > 0);
  const canAct = (owner: string): boolean =>
    owner.startsWith("@") ? /#\d+$/.test(owner) && hasWitness : keysListedFor(signers, owner).length > 0;
  const unable = owners.filter((owner) => !canAct(owner));
  if (unable.length === 0) return fine(`the owners are ${listed(owners)}`);
  return wrong(
    `${listed(unable)} cannot act as an owner`,
    'list an account as "@NAME#ID", with CI\'s key in ledger.witnesses; list any other name in the signers',
  );
}

async function workflowState(landed: Landed, place: ForgePlace): Promise<SettingState> {
  const recipe = RECIPES[place.kind];
  const text = await landed.text(recipe.path);
  if (text === null) {
    return wrong(`${place.defaultBranch} has no ${recipe.path}`, "run `countersign init --ledger`, and land that");
  }
  if (!runsTheJobs(text)) {
    return wrong(`${recipe.path} is that of an older release, which runs an unpinned script beside the key`, UPGRADE);
  }
  const site = withOwnAdditions(siteFor(landed.config, place, pinOf(undefined)), text);
  const lacking = agentsOf(landed.config).filter((name) => !text.includes(AGENT_RELEASES[name].npm));
  if (lacking.length > 0) return wrong(`${recipe.path} does not install ${listed(lacking)}`, UPGRADE);
  // Where the source is fetched from does not matter, since its commit is pinned.
  const meaningOf = (yaml: string): string =>
    JSON.stringify(parseYaml(yaml.replace(/(--depth=1|curl -fsSL) '.*'/g, "$1")));
  for (const [path, current] of recipe.files(site)) {
    const written = await landed.text(path);
    if (written === null) return wrong(`${place.defaultBranch} has no ${path}`, UPGRADE);
    if (meaningOf(written) !== meaningOf(current)) {
      return {
        ...unknown(`${path} was edited, pins another countersign, or is older than the config`),
        mend: `to see how it differs, run \`countersign init --ledger --upgrade\``,
      };
    }
  }
  return fine(`${recipe.path} is the one that this countersign writes`);
}

/** An agent is only asked its version, which costs nothing. Any other program is asked about an empty change. */
async function reviewerState(run: Run, { config, tip }: Landed): Promise<SettingState> {
  const repository = requireRepository(run.project, "doctor");
  const gates = config.verdicts.gates.filter((gate) => hasReviewer(config, gate));
  if (gates.length === 0) {
    return wrong(
      "no gate has a reviewer",
      config.verdicts.gates.length === 0 ? "add a gate under verdicts.gates" : NEEDS_REVIEWER,
    );
  }
  const started = new Map<string, string>();
  for (const gate of gates) {
    const settings = reviewerOf(config, gate);
    const chosen = {
      settings,
      base: tip,
      proposed: commitTree(repository, repository.top, tip),
      isolated: true,
      isForEntry: true,
    };
    if (started.has(identityOf(chosen))) continue;
    try {
      const reviewer = await readyReviewer(run, chosen);
      const version = reviewer.described.agent_version;
      if (settings.agent && !version) return wrong(`${settings.agent} does not start here`, "install it again");
      const brief = "This only tests that you start. The change is empty, so report no finding.";
      if (!settings.agent) await ask(reviewer, { ...verdictQuestion(gate, brief), mayFallBack: () => false });
      started.set(identityOf(chosen), settings.agent ? `${settings.agent} ${version}` : reviewer.name);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (settings.agent) {
        return unknown(`${settings.agent} is not installed here, so it was not started; CI installs its own`);
      }
      return wrong(`the reviewer of ${gate.name} does not answer: ${error.message}`, "correct reviewer.command");
    }
  }
  return fine(`${listed([...started.values()])} starts here`);
}

function repositoryGuards(run: Run, landed: Landed, place: ForgePlace): Safeguard[] {
  const { config } = landed;
  const repository = requireRepository(run.project, "doctor");
  const { file, name } = ciSignerOf(config);
  const onDisk = [ciKeyPath(repository), `${ciKeyPath(repository)}_next`].find(exists);
  const said = (diagnosis: SettingState) => () => Promise.resolve(diagnosis);
  return [
    { id: "owners", check: async () => ownersState(landed, await landed.text(file)) },
    {
      id: "config",
      check: said(
        config.version > 1 ? fine("the config has version 2") : wrong(
          "the config has version 1, under which a push clears a person's block, and other workflows are not policy",
          UPGRADE,
        ),
      ),
    },
    { id: "workflow", check: () => workflowState(landed, place) },
    { id: "reviewer", check: () => reviewerState(run, landed) },
    {
      id: "key_on_disk",
      check: said(
        onDisk
          ? wrong(
            `whoever can read ${onDisk} can sign as ${name}`,
            "give it to CI, and delete it; `countersign init --ledger --apply` does both",
          )
          : fine("this clone holds no key of CI's"),
      ),
    },
  ];
}

async function keyState({ keyStore: store }: ForgeSettings, landed: Landed): Promise<SettingState> {
  const stored = await store?.keys();
  if (!store || !stored) return unknown("the place where CI keeps its key cannot be seen from here");
  const { file, name } = ciSignerOf(landed.config);
  const has = hasListedKey(stored, keysListedFor(await landed.text(file), name));
  if (has === null) {
    return unknown(`the key in ${store.name} was stored by hand, so whether ${file} lists it cannot be seen`);
  }
  return has ? fine(`${store.name} has the key that ${file} lists`) : wrong(
    `${store.name} has no key that ${file} lists`,
    "store it there, or run `countersign ledger rotate --apply`",
  );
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
      const mend = "run `countersign init --ledger --apply`, and land what it writes";
      return [{
        id: "ledger",
        state: "wrong",
        detail: `${place.defaultBranch} has no ledger, so nothing is proved`,
        mend,
      }];
    }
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
