// `init --ledger`: the config, the signers, the branch and the workflow.

import { join } from "node:path";
import { CONFIG_FILE } from "../config/config.ts";
import { configOf } from "../config/policy.ts";
import { hasReviewer } from "../config/reviewer.ts";
import { defaultBranchName } from "../git/refs.ts";
import type { Repository } from "../git/repository.ts";
import { settingsMatching } from "../git/settings.ts";
import { LEDGER_BRANCH } from "../ledger/branch/refs.ts";
import { addToLedger } from "../ledger/branch/sync.ts";
import type { Project } from "../project/project.ts";
import { exists, writeIfAbsent } from "../runtime/files.ts";
import { pathToWrite } from "../tree/path_to_write.ts";
import { requireRepository } from "../tree/workspace.ts";
import { appendSection, hasSection } from "./config_file.ts";
import type { Forge } from "./forge.ts";
import { GITHUB } from "./github_workflow.ts";
import { GITLAB } from "./gitlab_workflow.ts";
import { ciKeyPath, writeSigners } from "./ledger_signers.ts";
import { CI_REVIEWER, ledgerSection, REVIEWER_SECTION } from "./templates.ts";

const DEFAULT_SIGNERS = ".countersign/allowed_signers";

async function forgeOf(repository: Repository, named: string | undefined): Promise<Forge> {
  if (named !== undefined) return named === "gitlab" ? GITLAB : GITHUB;
  const url = (await settingsMatching(repository.shell, "^remote\\.origin\\.url$"))[0]?.[1] ?? "";
  const host = /^(?:\w+:\/\/)?(?:[^/@]*@)?([^/:]*)/.exec(url)?.[1]?.toLowerCase() ?? "";
  if (host.includes("github")) return GITHUB;
  return host.includes("gitlab") || exists(join(repository.top, ".gitlab-ci.yml")) ? GITLAB : GITHUB;
}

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
    await appendSection(project, ledgerSection(signers), `\`ledger: { signers: ${signers} }\``);
    say(`added the ledger to the end of ${CONFIG_FILE}`);
  }
  await addToLedger(repository, new Map(), "Start the ledger");
  say(`the ledger is the branch ${LEDGER_BRANCH}`);

  const forge = await forgeOf(repository, forgeName);
  const defaultBranch = await defaultBranchName(repository) ?? "main";
  const wrote = writeIfAbsent(pathToWrite(project.root, forge.path), forge.workflow(defaultBranch));
  say(`${wrote ? "wrote" : "kept"} ${forge.path}`);

  const here: string[] = [];
  if (!config.reviewer.name) here.push(`set reviewer.name to ${reviewer} in ${CONFIG_FILE}`);
  if (!hasReviewer(config)) here.push(`set reviewer.agent or reviewer.command in ${CONFIG_FILE}`);
  here.push(`install that agent in ${forge.path}, where the comment says`);
  if (!config.ledger?.owners.length) {
    here.push(
      `list your own key in ${signers} and your name in ledger.owners, or nobody can waive or guard the policy`,
    );
  }
  here.push("run `countersign ledger push`", `commit these files, and bring them to ${defaultBranch}`);
  const hasKey = exists(keyPath);
  const there = forge.settings(defaultBranch, hasKey ? `the text of ${keyPath}` : `the private key of ${reviewer}`);
  if (hasKey) there.push(`delete ${keyPath}: whoever can read it can sign as ${reviewer}`);
  return ["next, here:", ...here.map(listItem), `and on ${forge.name}:`, ...there.map(listItem)];
}

function listItem(text: string): string {
  return `- ${text}`;
}
