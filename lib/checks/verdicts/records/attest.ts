// Issues a verdict for a change, and finds the ones already issued.

import type { Gate } from "../../../config/config.ts";
import { type Change, within } from "../../../git/change.ts";
import { trueParents } from "../../../git/history/ancestry.ts";
import { changesOf, type Commit } from "../../../git/history/commits.ts";
import { commitsOf } from "../../../git/history/spans.ts";
import type { Pending } from "../../../git/next_commit/staged.ts";
import { requireCommit } from "../../../git/refs.ts";
import { FETCH_THE_REST } from "../../../git/remedies.ts";
import type { Repository } from "../../../git/repository.ts";
import { Refusal } from "../../../runtime/refusal.ts";
import { exactDigest, patchDigest } from "../../../signing/change_digests.ts";
import { TOKEN_NAMESPACE } from "../../../signing/namespaces.ts";
import { sign } from "../../../signing/sign.ts";
import { compactOf } from "../../../signing/sshsig.ts";
import { readText } from "../../../tree/tree.ts";
import { workTree } from "../../../tree/work_tree.ts";
import { type Counts, MOST, type Verdict } from "../message/grammar.ts";
import { blobsOf, fitOf } from "../token/fit.ts";
import { parseToken, signedPart } from "../token/token.ts";
import { appendToDiary, type DiaryEntry, versionsIn } from "./diary.ts";
import type { Remark } from "./remarks.ts";

export interface Attestation extends Counts {
  readonly reviewer: string;
  readonly findings?: readonly Remark[];
  readonly transcript?: string | null;
  readonly asked?: string;
  readonly rubric?: string;
  readonly unread?: readonly string[];
}

export function requireReviewerName(name: string): string {
  if (/^[^\s\p{Cc}]+$/u.test(name)) return name;
  throw new Refusal(`'${name}' cannot stand in a trailer; name the reviewer in one word, with no spaces`);
}

/** A commit whose parents are all in this clone. */
export async function wholeCommit(repository: Repository, revision: string): Promise<Commit> {
  const id = await requireCommit(repository, revision);
  const [commit] = await commitsOf(repository, ["--max-count=1", id]);
  if (commit && (await trueParents(repository, id)).length === commit.parents.length) return commit;
  throw new Refusal(`the parent of ${revision} is not in this clone; ${FETCH_THE_REST}`);
}

/** The change of an existing commit. */
export async function committedChange(repository: Repository, revision: string): Promise<Pending> {
  const commit = await wholeCommit(repository, revision);
  return { change: await changesOf(repository, [commit])(commit), parents: commit.parents };
}

async function roundOf(repository: Repository, { parents }: Pending): Promise<string> {
  const head = await readText(workTree(repository.gitDir, null), "HEAD");
  return [typeof head === "string" && head.startsWith("ref:") ? head.slice(4).trim() : "", ...parents].join(" ");
}

const isOf = (gate: Gate) => (entry: DiaryEntry): boolean => entry.gate.toLowerCase() === gate.name.toLowerCase();

/** The gate's last review on this branch and these parents. */
export async function lastOfRound(
  repository: Repository,
  diary: readonly DiaryEntry[],
  gate: Gate,
  pending: Pending,
): Promise<DiaryEntry | undefined> {
  const round = await roundOf(repository, pending);
  return diary.filter(isOf(gate)).findLast((entry) => entry.round === round);
}

/** Binds a review to the gate's part of a change, signs it if there is a key, and notes it in the diary. */
export async function attest(
  repository: Repository,
  gate: Gate,
  pending: Pending,
  review: Attestation,
  keyFile?: string,
): Promise<Verdict> {
  const change = within(pending.change, gate.paths);
  const round = await roundOf(repository, pending);
  const { reviewer, major, moderate, minor } = review;
  const entry = await appendToDiary(repository, async (earlier) => {
    const last = (await lastOfRound(repository, earlier, gate, pending))?.verdict;
    const fields = { reviewer, major, moderate, minor, resets: last?.resets ?? 0 };
    // Saying the same thing about the same change again is not starting over.
    const again = last && parseToken(last.token)?.exact !== exactDigest(gate.name, fields, change);
    const assessment = { ...fields, resets: Math.min(MOST, fields.resets + (again ? 1 : 0)) };
    const digests = signedPart({
      exact: exactDigest(gate.name, assessment, change),
      patch: await patchDigest(gate.name, assessment, change, blobsOf(repository)),
    });
    const token = keyFile === undefined
      ? digests
      : `${digests}.${
        compactOf((await sign(TOKEN_NAMESPACE, digests, { file: keyFile, env: repository.shell.env })).signature)
      }`;
    return {
      version: 1,
      gate: gate.name,
      verdict: { ...assessment, token },
      round,
      head: repository.head,
      files: versionsIn(change),
      findings: [...review.findings ?? []],
      transcript: review.transcript ?? null,
      asked: review.asked,
      rubric: review.rubric,
      unread: review.unread && [...review.unread],
    };
  });
  return entry.verdict;
}

/** The gate's latest verdict that fits a change, blocking or not. */
export async function latestFitting(
  repository: Repository,
  diary: readonly DiaryEntry[],
  gate: Gate,
  change: Change,
  rebased: "accept" | "refuse",
): Promise<DiaryEntry | null> {
  const scope = within(change, gate.paths);
  for (const entry of diary.filter(isOf(gate)).reverse()) {
    if (entry.files.length !== scope.files.length) continue;
    const fit = await fitOf(gate.name, entry.verdict, [scope], blobsOf(repository));
    if (fit === "exact" || (fit && rebased === "accept")) return entry;
  }
  return null;
}
