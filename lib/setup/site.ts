// What the jobs' files are made from: the forge, the default branch and the reviewer. Each guess is said.

import { join } from "node:path";
import type { AgentName, Config } from "../config/config.ts";
import type { ForgeAddress } from "../forge/forge.ts";
import { parseRemoteUrl } from "../forge/remote_url.ts";
import { branchNames, defaultBranchName, refsNamed, unbornBranch } from "../git/refs.ts";
import type { Repository } from "../git/repository.ts";
import { originUrl } from "../git/settings.ts";
import { LEDGER_BRANCH } from "../ledger/branch/refs.ts";
import { AGENT_RELEASES } from "../reviewer/agents/releases.ts";
import { exists } from "../runtime/files.ts";
import { Refusal } from "../runtime/refusal.ts";
import { listed } from "../text/wording.ts";
import { GITEA } from "./gitea_recipe.ts";
import { GITHUB } from "./github_recipe.ts";
import { GITLAB } from "./gitlab_recipe.ts";
import type { Pin } from "./pin.ts";
import type { Recipe, Site } from "./recipe.ts";

export type ForgeKind = ForgeAddress["kind"];

export const RECIPES: Record<ForgeKind, Recipe> = { github: GITHUB, gitlab: GITLAB, gitea: GITEA };

const KINDS: readonly ForgeKind[] = ["gitea", "gitlab", "github"];

/** By the flag, the jobs that are there, origin's host, or other CI files. Null where none of these says. */
export async function forgeKindOf(repository: Repository, named: string | undefined): Promise<ForgeKind | null> {
  const has = (path: string): boolean => exists(join(repository.top, path));
  const host = parseRemoteUrl(await originUrl(repository) ?? "")?.host ?? "";
  return KINDS.find((kind) => kind === named) ?? KINDS.find((kind) => has(RECIPES[kind].path)) ??
    KINDS.find((kind) => host.includes(kind)) ?? (has(".gitlab-ci.yml") ? "gitlab" : has(".gitea") ? "gitea" : null);
}

/** Where origin has not said which it is, `say` is told of the guess. */
export async function defaultBranchFor(repository: Repository, say: (line: string) => void): Promise<string> {
  const named = await defaultBranchName(repository);
  if (named && (await refsNamed(repository, ["refs/remotes/origin/HEAD"])).size > 0) return named;
  const branches = (await branchNames(repository)).filter((name) => name !== LEDGER_BRANCH);
  const guess = named ?? (branches.length > 1 ? null : branches[0] ?? await unbornBranch(repository));
  const mend = "`git remote set-head origin NAME`";
  if (!guess) throw new Refusal(`cannot tell which of ${listed(branches)} is the default branch; name it with ${mend}`);
  say(`took ${guess} for the default branch, since origin has not named one; ${mend} names another`);
  return guess;
}

/** The gates' and the fallback's too. */
export function agentsOf({ reviewer, verdicts }: Config): AgentName[] {
  return [
    ...new Set([
      reviewer,
      ...verdicts.gates.map((gate) => gate.reviewer),
      reviewer.fallback,
    ].flatMap((one) => one?.agent ?? [])),
  ];
}

/** `OWNER/NAME`. Gitea may be served from a folder of its host. */
export async function repositoryNameOf(repository: Repository, kind: ForgeKind): Promise<string | null> {
  const path = parseRemoteUrl(await originUrl(repository) ?? "")?.path;
  return (kind === "gitlab" ? path : path?.split("/").slice(-2).join("/")) ?? null;
}

export function siteFor(config: Config, place: Pick<Site, "defaultBranch" | "repository">, pin: Pin): Site {
  const releases = agentsOf(config).map((name) => AGENT_RELEASES[name]);
  return {
    ...place,
    branches: config.ledger?.branches ?? [],
    install: pin.install,
    isBuilt: pin.isBuilt,
    installReviewer: releases.map(({ npm, version }) => `npm install --global ${npm}@${version}`).join("\n"),
    modelKeys: releases.map(({ keyVariable }) => keyVariable),
    ownSteps: [],
    ownVariables: {},
    ownSettings: {},
  };
}
