// Chooses which policy decides what. The judged does not pick the judge: wherever there is a base, that decides.

import type { Policies, RangeScope } from "../../checks/check.ts";
import { CONFIG_FILE } from "../../config/config.ts";
import { pastPolicy, writtenPolicy } from "../../config/past_policy.ts";
import { type Policy, policyOf } from "../../config/policy.ts";
import { loadUsable } from "../lazy.ts";
import type { Project } from "../project.ts";
import type { CheckOptions } from "./options.ts";
import type { NamedTree } from "./trees.ts";

/** The tip's own policy. A config that is only on disk stands in where none has been staged or committed yet. */
async function ownPolicy(
  project: Project,
  tip: NamedTree,
  options: CheckOptions,
  base: Policy | null,
  notes: string[],
) {
  const policy = await policyOf(tip.tree);
  const mayBorrow = options.staged || (tip.source === "a commit" && options.rev === undefined && !base?.written);
  const onDisk = !policy.written && mayBorrow ? await policyOf(project.asEdited()) : null;
  if (!onDisk?.written) return policy;
  if (options.staged) notes.push(`${CONFIG_FILE} is not staged, so the one on disk is used`);
  return onDisk;
}

/** Where the base has no config: the one that the range ends with, or else the one that is being tried out. */
async function firstPolicy({ repository, range }: RangeScope, own: Policy, notes: string[]): Promise<Policy | null> {
  const committed = await writtenPolicy(repository, range.tips[0] ?? "HEAD");
  const isCommitted = !("fault" in committed) && committed.written;
  const policy = isCommitted ? committed : own;
  if (!policy.written) return null;
  if (range.explicit || policy.config.verdicts.gates.length > 0) {
    notes.push(
      `the base of ${range.text} has no ${CONFIG_FILE}, so the ${isCommitted ? "tip" : "work tree"}'s is used`,
    );
  }
  return policy;
}

async function committedPolicy({ repository }: Project): Promise<Policy | null> {
  const policy = repository?.head ? await writtenPolicy(repository, repository.head) : null;
  return policy && !("fault" in policy) && policy.written ? policy : null;
}

export interface Asked {
  readonly options: CheckOptions;
  readonly tip: NamedTree;
  readonly within: RangeScope | null;
  /** Whether a range with a base was asked for. Only such a range governs more than its own commits. */
  readonly hasBefore: boolean;
}

export async function choosePolicies(project: Project, asked: Asked, notes: string[]): Promise<Policies> {
  const { options, tip, within, hasBefore } = asked;
  const base = within?.range.base ? await pastPolicy(within.repository, within.range.base) : null;
  const proposed = await ownPolicy(project, tip, options, base, notes);
  const first = within && base && !base.written ? await firstPolicy(within, proposed, notes) : null;
  if (within && base?.flaw) {
    await (await loadUsable()).requireUsable(proposed, within.repository);
    notes.push(`the base's policy is broken (${base.flaw}), so that part is taken from before it broke`);
  }
  const forCommits = first ?? base ?? proposed;
  return {
    proposed,
    base,
    forCommits,
    forFiles: hasBefore ? forCommits : proposed,
    isFirst: first !== null,
    committed: () => options.message ? committedPolicy(project) : Promise.resolve(null),
  };
}
