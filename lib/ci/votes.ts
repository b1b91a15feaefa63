// Approve and Request changes, witnessed into the ledger.

import { givenBy, nameOfFinding, type SignedEntry } from "../coverage/entries.ts";
import { gatesOf, POLICY_APPROVAL } from "../coverage/gates.ts";
import { isByPerson, isOwner, isReviewer } from "../coverage/people.ts";
import type { Conversation, Post } from "../forge/forge.ts";
import { newIds } from "../recording/signed/finding_ids.ts";
import { entryAbout, NOTHING_FOUND } from "../recording/signed/new_entry.ts";
import { owedAmong } from "../recording/signed/owed.ts";
import { state } from "../recording/signed/statements.ts";
import type { GatedChange } from "../recording/signed/subject.ts";
import { WouldNotCount } from "../recording/signed/trial.ts";
import { addEntry } from "../recording/signed/write.ts";
import { clipped } from "../text/wording.ts";
import { obtain } from "./job.ts";
import { asProse, nameInComment, withoutAccountIds } from "./markdown.ts";
import { choiceOf, gatesAt, type RequestView } from "./request_view.ts";
import { isBoundTo, NO_WITNESS, type SigningJob, wantsOwner, witnessed, witnessOf } from "./signer.ts";

interface Voting {
  readonly job: SigningJob;
  readonly view: RequestView<Conversation>;
  readonly post: Post;
  readonly person: Awaited<ReturnType<typeof witnessOf>>;
}

const gatesNow = ({ job, view }: Voting, head?: string): Promise<GatedChange[]> =>
  gatesAt(job, choiceOf(job, view, head));

/** The gates of the change that this person reviews. */
function theirGates({ person }: Voting, gates: readonly GatedChange[]): GatedChange[] {
  return owedAmong(gates).filter(({ cover: { span } }) =>
    span.files.length > 0 && gatesOf(span).some(({ reviewers }) => isReviewer(reviewers, person))
  );
}

const policyGate = ({ job, person }: Voting, gates: readonly GatedChange[]): GatedChange[] =>
  gates.filter((gated) => wantsOwner(job, gated) && isOwner(job.policy, person));

/** Their findings against this very change. An approval names those of earlier pushes as fixed. */
function theirFindings({ person }: Voting, { cover, standing }: GatedChange, isAll: boolean) {
  const isOfThisChange = (id: string): boolean => cover.entries.some((signed) => signed.id === id);
  return [...cover.open, ...standing]
    .filter(({ by, reviewer, entry }) =>
      by === "person" && isByPerson(person, reviewer) && (isAll || isOfThisChange(entry))
    )
    .map((finding) => [nameOfFinding(finding), finding.bucket] as const);
}

function theirApprovals({ person }: Voting, { rounds }: GatedChange) {
  const isTheirs = ({ entry }: SignedEntry): boolean =>
    givenBy(entry) === "person" && isByPerson(person, entry.reviewer);
  const withdrawn = rounds.filter(isTheirs).map(({ entry }) => entry.about);
  return rounds
    .filter((signed) =>
      isTheirs(signed) && ["verdict", "policy"].includes(signed.entry.kind) && signed.entry.major === 0
    )
    .filter(({ id }) => !withdrawn.includes(id))
    .map(({ id, bucket }) => [id, bucket] as const);
}

/** `named` gives what to take back in a gate, each with the bucket that it is in. */
async function withdraw(voting: Voting, named: (gated: GatedChange) => (readonly [string, number])[]): Promise<void> {
  const { job, person } = voting;
  const done = new Set<string>();
  for (const gated of (await gatesNow(voting)).filter(({ cover }) => cover.span.files.length > 0)) {
    for (const [about, bucket] of named(gated)) {
      if (done.has(about)) continue;
      done.add(about);
      const entry = await entryAbout(gated, { kind: "withdrawal", ...person, ...NOTHING_FOUND, about });
      await addEntry(job.repository, bucket, entry, job.keyFile);
    }
  }
}

const NO_REVIEWER = "they are not among the `reviewers` of a gate that this change touches";

async function approve(voting: Voting): Promise<string | null> {
  const { job, view: { request, landing }, post, person } = voting;
  const gates = await gatesNow(voting);
  const counts = gates.some(({ cover }) =>
    cover.entries.some((signed) => signed.entry.witness?.link === post.link && !cover.approvals.uncounted.has(signed))
  );
  const signed = await witnessed(job, post, ["verdict", "policy"]);
  if (counts && signed.isSigned) return null;
  if (post.author.id === request.author.id) return "an author cannot approve their own request";
  if ([...theirGates(voting, gates), ...policyGate(voting, gates)].length === 0) return NO_REVIEWER;
  if (!job.witness) return NO_WITNESS;
  const isCurrent = post.vote?.head === request.head && !post.isBeforeRetarget;
  const outdated = counts
    ? null
    : `it was given before the last ${
      post.isBeforeRetarget ? "change of target" : "push, or the change has become another"
    }${landing ? "" : "; approve again"}`;
  if (signed.isSigned || !isCurrent) return outdated;
  const isAfterLanding = landing?.landed_at && Date.parse(post.at) > Date.parse(landing.landed_at);
  if (isAfterLanding && gates.some((gated) => theirFindings(voting, gated, true).length > 0)) {
    return "their block has landed, so only an owner can lift it";
  }

  await withdraw(voting, (gated) => theirFindings(voting, gated, false));
  const now = await gatesNow(voting);
  let whyNot = outdated;
  for (const gated of [...policyGate(voting, now), ...theirGates(voting, now)]) {
    if (!await isBoundTo(signed, gated)) continue;
    const kind = gated.cover.span.gate === POLICY_APPROVAL ? "policy" : "verdict";
    whyNot = await state(gated, { kind, ...person, ...NOTHING_FOUND }, job.keyFile).then(() => null, reasonIn);
  }
  return whyNot;
}

function reasonIn(error: unknown): string {
  if (error instanceof WouldNotCount) return asProse(withoutAccountIds(error.reason));
  throw error;
}

/** A block counts though a push came before it was witnessed. Otherwise an author could outrun it. */
async function block(voting: Voting): Promise<string | null> {
  const { job, view: { request }, post, person } = voting;
  const signed = await witnessed(job, post, ["verdict"]);
  // A key that was replaced keeps its blocks.
  const isKept = (await gatesNow(voting)).some(({ rounds }) =>
    rounds.some(({ entry }) => entry.kind === "verdict" && entry.witness?.link === post.link)
  );
  if (signed.isSigned || isKept) return null;
  if (job.witness) await withdraw(voting, (gated) => theirApprovals(voting, gated));
  const seen = post.vote?.head ?? request.head;
  const earlier = seen !== request.head && await obtain(job.repository, seen)
    ? await gatesNow(voting, seen).catch(() => [])
    : [];
  const gates = theirGates(voting, earlier).length > 0 ? earlier : await gatesNow(voting);
  if (theirGates(voting, gates).length === 0) return NO_REVIEWER;
  if (!job.witness) return NO_WITNESS;
  const message = post.edit === "edited" ? "" : clipped(post.body.trim(), 4000).toWellFormed();
  const findings = [{ severity: "major", message, id: newIds(gates)() } as const];
  for (const gated of theirGates(voting, gates)) {
    await state(gated, { kind: "verdict", ...person, ...NOTHING_FOUND, major: 1, findings }, job.keyFile);
  }
  return null;
}

async function witnessVote(job: SigningJob, view: RequestView<Conversation>, post: Post): Promise<string | null> {
  if (post.author.isBot) return post.vote?.says === "nothing" ? null : "a bot is no reviewer";
  const voting = { job, view, post, person: await witnessOf(job, post) };
  if (post.vote?.says === "approve") return approve(voting);
  if (post.vote?.says === "block") return block(voting).catch(reasonIn);
  if (job.witness) {
    await withdraw(voting, (gated) => [...theirApprovals(voting, gated), ...theirFindings(voting, gated, true)]);
  }
  return null;
}

/** Signs what each person pressed last. Gives a sentence for each vote that does not count. */
export async function witnessVotes(job: SigningJob, view: RequestView<Conversation>): Promise<string[]> {
  const landed = view.landing && Date.parse(view.landing.landed_at ?? "");
  // What has landed can still be approved, and no longer be blocked.
  const votes = view.request.posts.filter(({ vote, at }) =>
    vote && (landed === null || vote.says === "approve" || Date.parse(at) <= landed)
  );
  const notes = [];
  for (const post of new Map(votes.map((post) => [post.author.id, post])).values()) {
    const whyNot = await witnessVote(job, view, post);
    const [what, does] = post.vote?.says === "approve" ? ["approval", "count"] : ["request for changes", "block"];
    if (whyNot) notes.push(`The ${what} by ${nameInComment(post.author.login)} does not ${does}: ${whyNot}.`);
  }
  return notes;
}
