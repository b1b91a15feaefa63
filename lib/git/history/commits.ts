// Every commit of a range, with its message and its change, from one git process.

import { LIMITS, tooLarge } from "../../runtime/limits.ts";
import { once } from "../../runtime/memoized.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { byteString, fromByteString } from "../../text/encoding.ts";
import { shortId } from "../../text/wording.ts";
import { type Change, type FileChange, readRaw } from "../change.ts";
import type { Repository } from "../repository.ts";
import { gitPieces, RAW_LOG } from "../run.ts";
import { mergeChanges } from "./merges.ts";

export interface Commit {
  readonly id: string;
  readonly tree: string;
  readonly parents: readonly string[];
  /** When it was committed, in seconds. */
  readonly time: number;
  readonly author: string;
  readonly text: string;
  /** Against its parent; empty for a merge. */
  readonly files: readonly FileChange[];
}

const FORMAT = "--format=%H %T %ct %P%x00%an%x00%B";

/** The commit whose entry starts at `at`, as far as the log reaches; null if that is not past its message. */
function commitAt(log: string, at: number): { commit: Commit; end: number } | null {
  const afterHeader = log.indexOf("\0", at) + 1;
  const afterAuthor = afterHeader && log.indexOf("\0", afterHeader) + 1;
  const afterText = afterAuthor && log.indexOf("\0", afterAuthor) + 1;
  if (afterText === 0) return null;
  const [id = "", tree = "", time, ...parents] = log.slice(at, afterHeader - 1).trimEnd().split(" ");
  if (afterText - afterAuthor > LIMITS.messageBytes) {
    throw new Refusal(`the message of ${shortId(id)} is ${tooLarge(LIMITS.messageBytes)}; leave it out of the range`);
  }
  const author = fromByteString(log.slice(afterHeader, afterAuthor - 1));
  const text = fromByteString(log.slice(afterAuthor, afterText - 1));
  const { files, end } = readRaw(log, log[afterText] === "\n" ? afterText + 1 : afterText);
  return { commit: { id, tree, parents, time: Number(time), author, text, files }, end };
}

/** Newest first, in batches as git prints them. With `only`, they are thin: each lists no other files than these. */
export async function* readCommits(
  repository: Repository,
  revisions: readonly string[],
  only?: readonly string[],
): AsyncGenerator<Commit[]> {
  const paths = only?.map((path) => `:(literal)${path}`) ?? [];
  const args = [...RAW_LOG, FORMAT, ...only ? ["--full-history", "--sparse"] : [], ...revisions, "--", ...paths];
  let [log, wanted] = ["", 0];
  /** Until git has ended, only the start of the next commit shows that one has all its files. */
  const take = (ended: boolean): Commit[] => {
    const commits: Commit[] = [];
    let at = 0;
    for (let next; (next = commitAt(log, at)) && (ended || /[0-9a-f]/.test(log.charAt(next.end))); at = next.end) {
      commits.push(next.commit);
    }
    log = log.slice(at);
    // A huge commit is not read again for every piece of it.
    wanted = 2 * log.length;
    return commits;
  };
  for await (const piece of gitPieces(repository.shell, args)) {
    log += byteString(piece);
    if (log.length > wanted) yield take(false);
  }
  yield take(true);
  if (log !== "") throw new Error("git log ended in the middle of a commit");
}

export type ChangeOf = (commit: Commit) => Change | Promise<Change>;

/** The change of any of these commits. Merges are worked out together, when the first is asked for. */
export function changesOf(
  repository: Repository,
  commits: readonly Commit[],
): ChangeOf {
  const ofMerges = once(async () => {
    const merges = commits.filter(({ parents }) => parents.length > 1);
    const changes = await mergeChanges(repository, merges);
    return new Map(merges.map((commit, index) => [commit, changes[index]]));
  });
  return (commit) =>
    commit.parents.length < 2 ? { files: commit.files, merged: [] } : ofMerges().then((changes) => {
      const change = changes.get(commit);
      if (!change) throw new Error(`no change for the merge ${commit.id}`);
      return change;
    });
}
