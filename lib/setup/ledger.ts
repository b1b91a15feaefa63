// `init --ledger`: the config, the signers, the branch and the workflow.

import { join } from "node:path";
import { CONFIG_FILE } from "../config/config.ts";
import { configOf } from "../config/policy.ts";
import { hasReviewer } from "../config/reviewer.ts";
import { parseRemoteUrl } from "../forge/remote_url.ts";
import { defaultBranchName } from "../git/refs.ts";
import type { Repository } from "../git/repository.ts";
import { originUrl } from "../git/settings.ts";
import { LEDGER_BRANCH } from "../ledger/branch/refs.ts";
import { addToLedger } from "../ledger/branch/sync.ts";
import type { Project } from "../project/project.ts";
import { exists, writeIfAbsent } from "../runtime/files.ts";
import { pathToWrite } from "../tree/path_to_write.ts";
import { requireRepository } from "../tree/workspace.ts";
import { appendSection, hasSection } from "./config_file.ts";
import { GITEA } from "./gitea_recipe.ts";
import { GITHUB } from "./github_recipe.ts";
import { GITLAB } from "./gitlab_recipe.ts";
import { ciKeyPath, writeSigners } from "./ledger_signers.ts";
import type { Recipe } from "./recipe.ts";
import { CI_REVIEWER, ledgerSection, REVIEWER_SECTION } from "./templates.ts";

const DEFAULT_SIGNERS = ".countersign/allowed_signers";

const RECIPES: Record<string, Recipe> = { github: GITHUB, gitlab: GITLAB, gitea: GITEA };

function forgeOf(repository: Repository, host = ""): string {
  const named = Object.keys(RECIPES).find((name) => host.includes(name));
  return named ??
    (exists(join(repository.top, ".gitlab-ci.yml"))
      ? "gitlab"
      : exists(join(repository.top, ".gitea"))
      ? "gitea"
      : "github");
}

const INSTALL = `if ! command -v countersign >/dev/null; then
  release=\${COUNTERSIGN_RELEASE:?set this variable to the URL of a release}
  curl -fsSL "$release/install.sh" | sh -s "$release" "$bin"
fi`;

/** Returns what is left for a person to do. `say` is told of each step as it is done. */
export async function setUpLedger(
  project: Project,
  forgeName: string | undefined,
  say: (line: string) => void,
): Promise<string[]> {
  const repository = requireRepository(project, "--ledger");
  if (!await hasSection(project, "reviewer")) {
    await appendSection(project, REVIEWER_SECTION, `\`reviewer: { name: ${CI_REVIEWER} }\``);
    say(`added the reviewer ${CI_REVIEWER} to the end of ${CONFIG_FILE}`);
  }
  const config = await configOf(project.onDisk());
  const reviewer = config.reviewer.name ?? CI_REVIEWER;
  const signers = config.ledger?.signers ?? config.verdicts.signers ?? DEFAULT_SIGNERS;
  const keyPath = ciKeyPath(repository);
  // The signers come first: a config that names a file with no key in it is refused.
  (await writeSigners(project, keyPath, signers, reviewer)).forEach(say);
  if (!config.ledger) {
    await appendSection(project, ledgerSection(signers, reviewer), `\`ledger: { signers: ${signers} }\``);
    say(`added the ledger to the end of ${CONFIG_FILE}`);
  }
  await addToLedger(repository, new Map(), "Start the ledger");
  say(`the ledger is the branch ${LEDGER_BRANCH}`);

  const origin = parseRemoteUrl(await originUrl(repository) ?? "");
  const forge = RECIPES[forgeName ?? forgeOf(repository, origin?.host)] ?? GITHUB;
  const defaultBranch = await defaultBranchName(repository) ?? "main";
  const site = {
    defaultBranch,
    branches: config.ledger?.branches ?? [],
    repository: origin?.path ?? null,
    install: INSTALL,
    installReviewer: ": # such as: npm install --global PACKAGE@VERSION",
    modelKeys: ["ANTHROPIC_API_KEY", "CODEX_API_KEY", "GEMINI_API_KEY"],
  };
  for (const [path, text] of forge.files(site)) {
    say(`${writeIfAbsent(pathToWrite(project.root, path), text) ? "wrote" : "kept"} ${path}`);
  }

  const here: string[] = [];
  if (!config.reviewer.name) here.push(`set reviewer.name to ${reviewer} in ${CONFIG_FILE}`);
  if (!hasReviewer(config)) here.push(`set reviewer.agent or reviewer.command in ${CONFIG_FILE}`);
  here.push("install that agent in the workflow, where the comment says");
  if (!config.ledger?.owners.length) {
    here.push(
      `list your account in ledger.owners, as "@NAME#ID", or nobody can waive or guard the policy`,
    );
  }
  here.push("run `countersign ledger push`", `commit these files, and bring them to ${defaultBranch}`);
  const hasKey = exists(keyPath);
  const there = forge.settings(site, hasKey ? `the text of ${keyPath}` : `the private key of ${reviewer}`);
  if (hasKey) there.push(`delete ${keyPath}: whoever can read it can sign as ${reviewer}`);
  return ["next, here:", ...here.map(listItem), `and on ${forge.name}:`, ...there.map(listItem)];
}

function listItem(text: string): string {
  return `- ${text}`;
}
