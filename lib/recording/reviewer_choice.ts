// Which reviewer a review gets. The base decides, so that a change cannot choose its own.

import { basename } from "node:path";
import { findGate } from "../checks/verdicts/demands.ts";
import { type Config, CONFIG_FILE, type Gate } from "../config/config.ts";
import { pastPolicy } from "../config/past_policy.ts";
import { configOf } from "../config/policy.ts";
import { hasReviewer, reviewerOf, type ReviewerSettings } from "../config/reviewer.ts";
import { readConfig } from "../config/schema.ts";
import type { Project } from "../project/project.ts";
import { Refusal } from "../runtime/refusal.ts";
import { sha256 } from "../text/digest.ts";
import { shortId } from "../text/wording.ts";
import { commitTree } from "../tree/stored_tree.ts";
import { readText, type Tree } from "../tree/tree.ts";
import type { Run } from "./run.ts";

export interface ReviewerChoice {
  /** With the command line's flags laid over them. */
  readonly settings: ReviewerSettings;
  /** The commit that they come from; null where that is the work tree. */
  readonly base: string | null;
  /** The files as the change would leave them. */
  readonly proposed: Tree;
  /** Under `--range`: nothing in the work tree or the environment is trusted to it. */
  readonly isolated: boolean;
  readonly keyFile?: string | undefined;
  /** An entry records which version of the agent it was. */
  readonly isForEntry?: boolean;
}

export interface Base {
  readonly commit: string;
  readonly tree: Tree;
  readonly config: Config;
}

/** Null where there is no commit yet, or it has no config: a repository is then adopting countersign. */
export async function baseAt(project: Project, commit: string | null | undefined): Promise<Base | null> {
  const repository = project.enclosing;
  if (!repository || !commit) return null;
  const tree = commitTree(repository, project.root, commit);
  const text = await readText(tree, CONFIG_FILE);
  if (typeof text !== "string" && text.cause === "absent") return null;
  const config = typeof text === "string" ? readConfig(text, CONFIG_FILE) : text;
  return { commit, tree, config: "fault" in config ? (await pastPolicy(repository, commit)).config : config };
}

export function withFlags({ flags }: Run, settings: ReviewerSettings): ReviewerSettings {
  return {
    ...settings,
    ...flags.command ? { command: [...flags.command], agent: undefined } : {},
    // A model and a gateway mean nothing to another agent.
    ...flags.agent && flags.agent !== settings.agent
      ? { agent: flags.agent, command: undefined, model: undefined, base_url: undefined }
      : {},
    name: flags.name ?? settings.name,
    timeout_seconds: flags.timeout ?? settings.timeout_seconds,
  };
}

/** For work on this machine. The work tree's reviewer stands in only where the base has none, and trusts no key. */
export async function localReviewer(run: Run, base: Base | null, proposed: Tree, gate?: Gate): Promise<ReviewerChoice> {
  const own = await configOf(run.project.onDisk());
  const ownGate = gate && findGate(own.verdicts.gates, gate.name);
  const fromDisk = { settings: withFlags(run, reviewerOf(own, ownGate)), base: null, proposed, isolated: false };
  if (!base) return fromDisk;
  const baseGate = gate && findGate(base.config.verdicts.gates, gate.name);
  const trustsKeys = Boolean(base.config.verdicts.signers ?? base.config.ledger);
  if (!hasReviewer(base.config, baseGate) && hasReviewer(own, ownGate) && !trustsKeys) return fromDisk;
  const settings = withFlags(run, reviewerOf(base.config, baseGate));
  if (JSON.stringify(settings) !== JSON.stringify(fromDisk.settings)) {
    run.progress.note(`the reviewer and its limits are those of ${shortId(base.commit)}; yours apply once committed`);
  }
  return { ...fromDisk, settings, base: base.commit };
}

/** Refuses when there is no reviewer, so it is asked for only once a review is owed. */
export function reviewerName({ settings: { name, agent, command }, base }: ReviewerChoice): string {
  const program = agent ?? command?.[0];
  if (program) return name ?? basename(program).replace(/\s/g, "-");
  const where = base === null ? "" : ` in ${shortId(base)}`;
  throw new Refusal(
    `no reviewer is set${where}; commit reviewer.agent or reviewer.command in ${CONFIG_FILE}, or pass --reviewer-agent or --reviewer-command`,
  );
}

export function isBy(chosen: ReviewerChoice, reviewer: string): boolean {
  const { agent, command } = chosen.settings;
  return Boolean(agent ?? command?.[0]) && reviewerName(chosen) === reviewer;
}

/** Tells a reviewer from another program or model that was given its name. */
export function identityOf({ settings: { name, agent, command, model } }: ReviewerChoice): string {
  return sha256(JSON.stringify([name, agent, command, model]));
}
