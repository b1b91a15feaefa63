// What a reviewer is told about a change, beside the change itself.

import { type DiaryEntry, versionsIn } from "../checks/verdicts/records/diary.ts";
import { remarkLine } from "../checks/verdicts/records/remarks.ts";
import type { Entry } from "../coverage/entries.ts";
import type { Change, FileChange } from "../git/change.ts";
import { filesChanged, stagedAgainst } from "../git/files/listings.ts";
import type { Commit } from "../git/history/commits.ts";
import { commitsOf } from "../git/history/spans.ts";
import type { Repository } from "../git/repository.ts";
import { fromByteString } from "../text/encoding.ts";
import { textOfPath } from "../text/git_path.ts";
import { shortId } from "../text/wording.ts";
import type { Proposal } from "./brief/brief.ts";
import { fileDiffs, renderDiff } from "./brief/file_diffs.ts";
import type { NamedChange } from "./signed/subject.ts";

const CHANGE = "The change";
const MESSAGES = "The commit messages";
const LAST_ROUND = "What the last round found; report again whatever is not mended";
const SINCE = "What changed since the last round";

const messagesOf = (commits: readonly Commit[]): string =>
  commits.map(({ id, text }) => `commit ${shortId(id)}\n${text.trimEnd()}`).reverse().join("\n\n");

export interface LocalChange {
  readonly change: Change;
  readonly base: string | null;
  /** Null for the index. */
  readonly commit: string | null;
  /** The commit whose message it has. */
  readonly described: string | null;
  readonly last: DiaryEntry | undefined;
}

export async function localProposal(repository: Repository, local: LocalChange): Promise<Proposal> {
  const { change, base, commit, described, last } = local;
  const paths = new Set(change.files.map(({ path }) => path));
  const views = change.merged.length === 0 ? [{ title: CHANGE, files: change.files }] : [];
  for (const parent of change.merged) {
    const all = commit === null
      ? await stagedAgainst(repository, parent)
      : await filesChanged(repository, parent, commit);
    views.push({
      title: `The files this merge settles by hand, against its parent ${shortId(parent)}`,
      files: all.filter(({ path }) => paths.has(path)),
    });
  }
  const commits = described === null ? [] : await commitsOf(repository, ["--max-count=1", described]);
  const background: [string, string][] = [[MESSAGES, messagesOf(commits)]];
  if (last && last.findings.length > 0) {
    const reviewed = new Map(last.files);
    const edited = versionsIn(change).filter(([path, version]) => reviewed.get(path) !== version);
    background.push([LAST_ROUND, last.findings.map(remarkLine).join("\n")]);
    background.push([SINCE, edited.map(([path]) => fromByteString(path)).join("\n")]);
  }
  return { views, base, background };
}

/** Nothing, if a forced push has taken that round's commit away. */
async function changedSince(
  last: Entry,
  { within: { repository }, span }: NamedChange,
  files: readonly FileChange[],
): Promise<string> {
  if (!await repository.commitOf(last.head)) return "";
  const paths = new Set([...last.paths, ...files.map(({ path }) => textOfPath(path))]);
  const since = (await filesChanged(repository, last.head, span.head)).filter(({ path }) =>
    paths.has(textOfPath(path))
  );
  return (await fileDiffs(repository, since)).map(renderDiff).join("\n");
}

export async function ledgerProposal(
  subject: NamedChange,
  files: readonly FileChange[],
  judge: string | null,
  last?: Entry,
): Promise<Proposal> {
  const background: [string, string][] = [
    ["The request's title", subject.within.request?.title ?? ""],
    [MESSAGES, messagesOf(subject.commits)],
  ];
  if (last && last.findings.length > 0) {
    background.push([LAST_ROUND, last.findings.map(remarkLine).join("\n")]);
    background.push([SINCE, await changedSince(last, subject, files)]);
  }
  return { views: [{ title: CHANGE, files }], base: judge, background };
}
