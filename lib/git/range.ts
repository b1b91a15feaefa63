// What a `--range` names: its tips, what it leaves out, and the base whose rules apply.

import { Refusal } from "../runtime/refusal.ts";
import type { Repository } from "./repository.ts";
import { fieldsOf, tryGit } from "./run.ts";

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

export const FETCH_THE_REST =
  "fetch the rest with `git fetch --unshallow` (GitHub Actions: `fetch-depth: 0`; GitLab CI: `GIT_DEPTH: 0`)";

/** The range as arguments for `git log` or `git rev-list`. */
export const revisionsOf = ({ tips, excluded }: Range): string[] => [...tips, ...excluded.map((id) => `^${id}`)];

export async function resolveRange(repository: Repository, text: string): Promise<Range> {
  const words = text.split(/\s+/).filter(Boolean);
  const bad = (reason: string): Refusal => new Refusal(`bad revision range '${text}': ${reason}`);
  if (words.length === 0 || words.some((word) => /^\^?-/.test(word))) {
    throw bad("it takes revisions, such as main..HEAD, and no options");
  }
  if (repository.head === null && text === "HEAD") return { text, tips: [], excluded: [], base: null, explicit: true };
  const { code, stdout } = await tryGit(repository.top, ["rev-parse", ...words, "--"]);
  const names = fieldsOf(stdout, "\n").slice(0, -1);
  const ids = await Promise.all(names.map((name) => repository.commitOf(name.replace("^", ""))));
  if (code !== 0 || ids.includes(null)) {
    const remedy = repository.shallow
      ? `this is a shallow clone, so ${FETCH_THE_REST}`
      : "check the spelling, or fetch it";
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

/** The commits ahead of the upstream branch, else the one commit alone. */
export async function defaultRange(repository: Repository, revision: string | null): Promise<Range> {
  const tip = revision ?? repository.head;
  if (tip === null) return { text: "HEAD", tips: [], excluded: [], base: null, explicit: false };
  const [upstream, parents] = await Promise.all([
    revision === null ? tryGit(repository.top, ["rev-parse", "--verify", "--quiet", "@{upstream}"]) : null,
    tryGit(repository.top, ["rev-parse", `${tip}^@`]),
  ]);
  const ahead = upstream?.code === 0;
  const excluded = fieldsOf(ahead ? upstream.stdout : parents.stdout, "\n");
  const text = ahead ? "@{upstream}..HEAD" : `${revision ?? "HEAD"}^!`;
  return { text, tips: [tip], excluded, base: excluded[0] ?? null, explicit: false };
}
