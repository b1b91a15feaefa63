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
import type { Proposal, ShownDiff } from "./brief/brief.ts";
import { changedLines } from "./brief/changed_lines.ts";
import { fileDiffs, renderDiff } from "./brief/file_diffs.ts";
import { projectContext, type Surroundings } from "./brief/project_context.ts";
import { storyOf } from "./signed/story.ts";
import type { GatedChange } from "./signed/subject.ts";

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

async function shownAs(
  title: string,
  repository: Repository,
  files: readonly FileChange[],
  base: string | null,
): Promise<ShownDiff[]> {
  return (await fileDiffs(repository, files, base)).map((diff) => ({ ...diff, title }));
}

export async function localProposal(
  repository: Repository,
  local: LocalChange,
  around: Omit<Surroundings, "said">,
): Promise<Proposal> {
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
  const diffs = (await Promise.all(views.map(({ title, files }) => shownAs(title, repository, files, base)))).flat();
  const said = messagesOf(commits);
  const asides = [{ title: MESSAGES, text: said }, ...await projectContext({ ...around, said }, diffs)];
  if (last && last.findings.length > 0) {
    const reviewed = new Map(last.files);
    const edited = versionsIn(change).filter(([path, version]) => reviewed.get(path) !== version);
    asides.push({ title: LAST_ROUND, text: last.findings.map(remarkLine).join("\n") });
    asides.push({ title: SINCE, text: edited.map(([path]) => fromByteString(path)).join("\n") });
  }
  return { diffs, base, asides };
}

/** Nothing, if a forced push has taken that round's commit away. */
async function changedSince(
  last: Entry,
  { subject: { within: { repository }, span }, cover }: GatedChange,
): Promise<string> {
  if (!await repository.commitOf(last.head)) return "";
  const paths = new Set([...last.paths, ...cover.span.files.map(({ path }) => textOfPath(path))]);
  const since = (await filesChanged(repository, last.head, span.head)).filter(({ path }) =>
    paths.has(textOfPath(path))
  );
  return (await fileDiffs(repository, since)).map(renderDiff).join("\n");
}

/** `judge` is the commit whose reviewer is asked. */
export async function ledgerProposal(
  gated: GatedChange,
  judge: string | null,
  around: Omit<Surroundings, "said">,
): Promise<Proposal> {
  const { subject: { within: { repository, request }, commits, history, asked }, cover } = gated;
  const diffs = await shownAs(CHANGE, repository, cover.span.files, judge);
  const messages = messagesOf(commits);
  const description = request?.description ?? "";
  const last = gated.rounds.findLast(({ entry }) => entry.kind === "verdict")?.entry;
  const asides = [
    { title: asked.request ? "The branch that it is for" : "The branch that it landed on", text: history.branch.name },
    { title: "The request's title", text: request?.title ?? "" },
    { title: "The request's description", text: description },
    { title: MESSAGES, text: messages },
    ...await projectContext({ ...around, said: `${messages}\n${description}` }, diffs),
    ...(await storyOf(gated, changedLines(diffs))).map((aside) => ({ ...aside, isAboutRounds: true })),
    {
      title: SINCE,
      text: last && (last.findings.length > 0 || gated.standing.length > 0) ? await changedSince(last, gated) : "",
    },
  ];
  return { diffs, base: judge, asides };
}
