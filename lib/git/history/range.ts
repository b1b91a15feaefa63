// What a `--range` names: its tips, what it leaves out, and the base whose rules apply.

import { Refusal } from "../../runtime/refusal.ts";
import { defaultBranchOf, unambiguous, upstreamOf } from "../refs.ts";
import { FETCH_THE_BRANCHES, FETCH_THE_REST } from "../remedies.ts";
import type { Repository } from "../repository.ts";
import { fieldsOf, tryGit } from "../run.ts";
import { parentsOf } from "./ancestry.ts";

export interface Range {
  /** As it was written. */
  readonly text: string;
  readonly tips: readonly string[];
  readonly excluded: readonly string[];
  /** `main` in `main..HEAD`; null over all history. */
  readonly base: string | null;
  /** Whether the user named it. */
  readonly explicit: boolean;
}

/** The range as arguments for `git log` or `git rev-list`. */
export const revisionsOf = ({ tips, excluded }: Range): string[] => [...tips, ...excluded.map((id) => `^${id}`)];

export async function resolveRange(repository: Repository, text: string): Promise<Range> {
  const words = text.split(/\s+/).filter(Boolean);
  const bad = (reason: string): Refusal => new Refusal(`bad revision range '${text}': ${reason}`);
  if (words.length === 0 || words.some((word) => /^\^?-/.test(word))) {
    throw bad("it takes revisions, such as main..HEAD, and no options");
  }
  if (repository.head === null && text === "HEAD") return { text, tips: [], excluded: [], base: null, explicit: true };
  const spelled = await Promise.all(words.map((word) => unambiguous(repository, word)));
  const { code, stdout } = await tryGit(repository.shell, ["rev-parse", ...spelled, "--"]);
  const names = fieldsOf(stdout, "\n").slice(0, -1);
  const ids = await Promise.all(names.map((name) => repository.commitOf(name.replace("^", ""))));
  if (code !== 0 || ids.includes(null)) {
    const ordinary = text.includes("origin/") ? FETCH_THE_BRANCHES : "fetch it";
    const remedy = repository.shallow
      ? `this is a shallow clone, so ${FETCH_THE_REST}`
      : `check the spelling, or ${ordinary}`;
    throw bad(`one of its ends is no commit here; ${remedy}`);
  }
  const side = (negative: boolean): string[] =>
    ids.filter((id, index): id is string => id !== null && names[index]?.startsWith("^") === negative);
  const [tips, excluded] = [side(false), side(true)];
  if (tips.length === 0) throw bad("it only leaves commits out; name its tip too, as in main..HEAD");
  // Git prints A...B as B, A and their merge bases. The rules are still A's.
  const base = (text.includes("...") ? tips[1] : excluded[0]) ?? null;
  return { text, tips, excluded, base, explicit: true };
}

/** The commits ahead of the upstream branch and of the default one, else the one commit alone. */
export async function defaultRange(repository: Repository, revision: string | null): Promise<Range> {
  const tip = revision ?? repository.head;
  if (tip === null) return { text: "HEAD", tips: [], excluded: [], base: null, explicit: false };
  const upstream = revision === null ? await upstreamOf(repository) : null;
  if (upstream === null) {
    const excluded = await parentsOf(repository, tip);
    return { text: `${revision ?? "HEAD"}^!`, tips: [tip], excluded, base: excluded[0] ?? null, explicit: false };
  }
  const excluded = [upstream, await defaultBranchOf(repository) ?? upstream];
  return { text: "@{upstream}..HEAD", tips: [tip], excluded, base: upstream, explicit: false };
}

export const isAllHistory = ({ explicit, base }: Range): boolean => explicit && base === null;
