// `init --ledger`: the config, the signers, the branch and the jobs' files.

import { CONFIG_FILE, DEFAULT_SIGNERS } from "../config/config.ts";
import { configOf, policyText } from "../config/policy.ts";
import { hasReviewer } from "../config/reviewer.ts";
import type { AgentName, Config } from "../config/schema.ts";
import { Repository } from "../git/repository.ts";
import { LEDGER_BRANCH } from "../ledger/branch/refs.ts";
import { addToLedger } from "../ledger/branch/sync.ts";
import type { Project } from "../project/project.ts";
import { exists, writeAtomically } from "../runtime/files.ts";
import { Refusal } from "../runtime/refusal.ts";
import { LEDGER_NAMESPACE } from "../signing/namespaces.ts";
import { ensureKey } from "../signing/new_key.ts";
import { pathToWrite } from "../tree/path_to_write.ts";
import { requireRepository } from "../tree/workspace.ts";
import { appendSection, hasSection, setInConfig } from "./config_file.ts";
import { WAITING_FILE } from "./gitlab_recipe.ts";
import { runsTheJobs, writeJobFiles } from "./job_files.ts";
import { landedPolicy } from "./landed.ts";
import { allowOurNamespace, ciKeyPath, keysListedFor, listKey } from "./ledger_signers.ts";
import { pinOf } from "./pin.ts";
import type { Site } from "./recipe.ts";
import { defaultBranchFor, type ForgeKind, forgeKindOf, RECIPES, repositoryNameOf, siteFor } from "./site.ts";
import { CI_REVIEWER, ledgerSection, REVIEWER_SECTION } from "./templates.ts";

export interface LedgerSetup {
  /** Default: the one that the jobs' files, origin's URL or the CI files suggest. */
  readonly forge?: string;
  readonly reviewerAgent?: AgentName;
  readonly sourceUrl?: string;
  readonly isUpgrade?: boolean;
}

export interface ForgePlace extends Pick<Site, "defaultBranch" | "repository"> {
  readonly kind: ForgeKind;
}

export interface CiSigner {
  /** The signers file, and the name that CI signs under. */
  readonly file: string;
  readonly name: string;
}

type Say = (line: string) => void;

export function ciSignerOf({ ledger, verdicts, reviewer }: Config): CiSigner {
  return { file: ledger?.signers ?? verdicts.signers ?? DEFAULT_SIGNERS, name: reviewer.name ?? CI_REVIEWER };
}

export async function placeOfClone(repository: Repository, forge: string | undefined, say: Say): Promise<ForgePlace> {
  const known = await forgeKindOf(repository, forge);
  if (!known) {
    say("took the forge for GitHub, since nothing here names one; `--forge gitea` or `--forge gitlab` names another");
  }
  const kind = known ?? "github";
  return {
    kind,
    defaultBranch: await defaultBranchFor(repository, say),
    repository: await repositoryNameOf(repository, kind),
  };
}

async function writeReviewer(project: Project, agent: AgentName | undefined, say: Say): Promise<void> {
  if (!await hasSection(project, "reviewer")) {
    await appendSection(project, REVIEWER_SECTION, `\`reviewer: { name: ${CI_REVIEWER} }\``);
    say(`added the reviewer ${CI_REVIEWER} to the end of ${CONFIG_FILE}`);
  }
  const { reviewer, ledger } = await configOf(project.onDisk());
  // A ledger's reviewer that has no name signs under its program's, for which its key is listed.
  if (!reviewer.name && !ledger) await setInConfig(project, "reviewer", "name", CI_REVIEWER);
  if (!agent || agent === reviewer.agent) return;
  if (reviewer.command) {
    throw new Refusal(`${CONFIG_FILE} has a reviewer.command; take that out, or leave out --reviewer-agent`);
  }
  await setInConfig(project, "reviewer", "agent", agent);
  say(`set reviewer.agent to ${agent}`);
}

/** For a key that a person hands to the forge. */
export async function keyOnDisk(project: Project, { file, name }: CiSigner, say: Say): Promise<void> {
  if (keysListedFor(await policyText(project.onDisk(), file), name).length > 0) return say(`kept ${file}`);
  const path = ciKeyPath(requireRepository(project, "--ledger"));
  if (!exists(path)) say(`made a key for CI, ${path}`);
  await listKey(project, file, name, await ensureKey(path, project.shell.env));
  say(`listed the key of ${name} in ${file}`);
}

/** The older binary judges the change that replaces its workflow, and refuses a newer config. So that follows in a second. */
async function upgradeConfig(
  project: Project,
  { version, ledger }: Config,
  { name }: CiSigner,
  say: Say,
): Promise<void> {
  if (version < 2) {
    await setInConfig(project, null, "version", "2");
    say(`set version: 2 in ${CONFIG_FILE}`);
  }
  if (ledger?.witnesses?.length) return;
  await setInConfig(project, "ledger", "witnesses", [name]);
  say(`made ${name} a witness, so that Approve and the commands count`);
}

/** The jobs must not be included any more, and the waiting job must. */
async function upgradeInclude(project: Project, say: Say): Promise<void> {
  const text = await policyText(project.onDisk(), ".gitlab-ci.yml");
  if (!text?.includes(RECIPES.gitlab.path)) return;
  const path = pathToWrite(project.root, ".gitlab-ci.yml");
  writeAtomically(path, Deno.readTextFileSync(path).replaceAll(RECIPES.gitlab.path, WAITING_FILE));
  say(`.gitlab-ci.yml now includes ${WAITING_FILE}; in this one request, start its job by hand`);
}

export interface WrittenLedger {
  readonly site: Site;
  /** The default branch still has the jobs of an older release. */
  readonly isHalfUpgraded: boolean;
}

/** `provideKey` sees to it that the signers list CI's key. */
export async function writeLedger(
  project: Project,
  wanted: LedgerSetup,
  place: ForgePlace,
  provideKey: (signer: CiSigner) => Promise<void>,
  say: Say,
): Promise<WrittenLedger> {
  const repository = requireRepository(project, "--ledger");
  const recipe = RECIPES[place.kind];
  await writeReviewer(project, wanted.reviewerAgent, say);
  const config = await configOf(project.onDisk());
  const signer = ciSignerOf(config);
  // The signers come first: a config that names a file with no key in it is refused.
  if (await allowOurNamespace(project, signer.file)) {
    say(`added the namespace ${LEDGER_NAMESPACE} to the keys in ${signer.file}`);
  }
  await provideKey(signer);
  if (!config.ledger) {
    await appendSection(project, ledgerSection(signer.file, signer.name), `\`ledger: { signers: ${signer.file} }\``);
    say(`added the ledger to the end of ${CONFIG_FILE}`);
  }
  await addToLedger(repository, new Map(), "Start the ledger");
  say(`the ledger is the branch ${LEDGER_BRANCH}`);

  const pin = pinOf(wanted.sourceUrl);
  const site = siteFor(config, place, pin);
  (await writeJobFiles(project, recipe, site, wanted.isUpgrade ?? false)).forEach(say);
  pin.warnings.forEach(say);
  const landedJobs = await (await landedPolicy(repository, place.defaultBranch))?.text(recipe.path) ?? null;
  const isHalfUpgraded = landedJobs !== null && !runsTheJobs(landedJobs);
  if (wanted.isUpgrade && isHalfUpgraded && place.kind === "gitlab") await upgradeInclude(project, say);
  if (wanted.isUpgrade && !isHalfUpgraded) await upgradeConfig(project, await configOf(project.onDisk()), signer, say);
  return { site, isHalfUpgraded };
}

const listItem = (text: string): string => `- ${text}`;

export const NEEDS_REVIEWER =
  "name the reviewer, with `countersign init --ledger --upgrade --reviewer-agent NAME` or reviewer.command";

export const secondUpgrade = (branch: string): string =>
  `once this is on ${branch}, pull, and run \`countersign init --ledger --upgrade\` again: it then upgrades the config`;

/** What `--apply` would do, for a person to do. */
export async function stepsByHand(
  project: Project,
  { isUpgrade }: LedgerSetup,
  { kind }: ForgePlace,
  { site, isHalfUpgraded }: WrittenLedger,
): Promise<string[]> {
  const config = await configOf(project.onDisk());
  const { name } = ciSignerOf(config);
  const keyPath = ciKeyPath(requireRepository(project, "--ledger"));
  const here = [
    ...hasReviewer(config) ? [] : [NEEDS_REVIEWER],
    ...config.ledger?.owners.length
      ? []
      : [`list your account in ledger.owners, as "@NAME#ID", or nobody can waive or guard the policy`],
    ...isUpgrade ? [] : ["run `countersign ledger push`"],
    `commit these files, and bring them to ${site.defaultBranch}`,
    ...isUpgrade && isHalfUpgraded ? [secondUpgrade(site.defaultBranch)] : [],
  ];
  const hasKey = exists(keyPath);
  const there = [
    ...RECIPES[kind].settings(site, hasKey ? `the text of ${keyPath}` : `the private key of ${name}`),
    ...hasKey ? [`delete ${keyPath}: whoever can read it can sign as ${name}`] : [],
  ];
  const isSetThere = isUpgrade && kind === "github";
  return [
    "next, here:",
    ...here.map(listItem),
    ...isSetThere ? [] : [
      `and on ${RECIPES[kind].name}${kind === "gitlab" ? "" : ", where --apply would do it for you"}:`,
      ...there.map(listItem),
    ],
    "`countersign doctor` then says whether all is well",
  ];
}
