// Whose rules a range is judged by. They come from its base, so that a change cannot loosen them for itself.

import type { Range } from "../git/range.ts";
import type { Repository } from "../git/repository.ts";
import { fieldsOf, git } from "../git/run.ts";
import { Refusal } from "../runtime/refusal.ts";
import { decodeText } from "../text/encoding.ts";
import { shortId } from "../text/wording.ts";
import { storedFile } from "../tree/stored_tree.ts";
import type { Tree } from "../tree/tree.ts";
import { policyText } from "../tree/workspace.ts";
import { BASELINE_FILE, type Config, CONFIG_FILE, defaultConfig, parseConfig } from "./config.ts";

/** A config, and the files that lie beside it. */
export interface Policy {
  readonly config: Config;
  /** False when there is no config file, and these are the defaults. */
  readonly written: boolean;
  /** Null when the file is absent. */
  text(path: string): Promise<string | null>;
}

export const policyOf = (tree: Tree, config: Config | null): Policy => ({
  config: config ?? defaultConfig(),
  written: config !== null,
  text: (path) => policyText(tree, path),
});

async function storedText(repository: Repository, commit: string, path: string): Promise<string | null> {
  const bytes = await storedFile(repository, `${commit}:${path}`);
  if (bytes === null) return null;
  const text = decodeText(bytes);
  if (typeof text === "string") return text;
  throw new Refusal(`cannot read ${shortId(commit)}:${path}: ${text.fault}`);
}

export async function policyAt(repository: Repository, commit: string): Promise<Policy> {
  const text = await storedText(repository, commit, CONFIG_FILE);
  return {
    config: text === null ? defaultConfig() : parseConfig(text, `${shortId(commit)}:${CONFIG_FILE}`),
    written: text !== null,
    text: (path) => storedText(repository, commit, path),
  };
}

/** A partial clone answers "missing" for a file it has not fetched, which must not pass for a base without rules. */
async function requireAbsent(repository: Repository, commit: string): Promise<void> {
  const listed = fieldsOf(await git(repository.top, ["ls-tree", "-z", commit, "--", CONFIG_FILE]));
  if (listed.length === 0) return;
  throw new Refusal(
    `the contents of ${shortId(commit)}:${CONFIG_FILE} are not in this clone; fetch it without --filter`,
  );
}

/** The base's rules; where it has none, the tip's, or else the local ones, with a note that says so. */
export async function policyOfRange(
  repository: Repository,
  range: Range,
  local: Policy,
): Promise<{ readonly policy: Policy; readonly note?: string }> {
  const [tip] = range.tips;
  if (tip === undefined) return { policy: local };
  if (range.base === null) return { policy: local.written ? local : await policyAt(repository, tip) };
  const base = await policyAt(repository, range.base);
  if (base.written) return { policy: base };
  const [atTip] = await Promise.all([policyAt(repository, tip), requireAbsent(repository, range.base)]);
  const [chosen, whose] = atTip.written ? [atTip, "the tip's"] : [local, "the work tree's"];
  if (!chosen.written) return { policy: base };
  const baseline = await base.text(BASELINE_FILE);
  const text: Policy["text"] = async (path) => (path === BASELINE_FILE ? baseline : null) ?? await chosen.text(path);
  return { policy: { ...chosen, text }, note: `the base of ${range.text} has no ${CONFIG_FILE}, so ${whose} is used` };
}
