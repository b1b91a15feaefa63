// Changes that the ledger does not cover, and entries that count for nothing.

import { blockingIn, type Cover, laterBlock, type Silence } from "../../../coverage/cover.ts";
import { type Entry, givenBy, nameOfFinding, type RaisedFinding } from "../../../coverage/entries.ts";
import { versionOf } from "../../../coverage/gates.ts";
import { isReviewer } from "../../../coverage/people.ts";
import { type Finding, findingOf } from "../../../findings/finding.ts";
import { rulesOf } from "../../../findings/rule.ts";
import type { FailedReview } from "../../../ledger/failed_reviews.ts";
import { FETCH_THE_LEDGER } from "../../../ledger/ledger.ts";
import { insidePath } from "../../../text/paths.ts";
import type { Place } from "../../../text/place.ts";
import { clipped, listed, shortId } from "../../../text/wording.ts";
import { type Counts, renderCounts } from "../message/grammar.ts";
import { TRAILER_RULES } from "../rules/trailer_rules.ts";

export const LEDGER_RULES = rulesOf("verdicts", {
  ledger_entry_invalid: {
    level: "warning",
    what: "An entry of the ledger is damaged, or signed by a key that does not count.",
    why: "It passes nothing and blocks nobody, but somebody meant it to.",
    mend: "see `countersign ledger verify`; delete the file on the ledger's branch, or list the key first",
  },
});

const finding = findingOf({ ...TRAILER_RULES, ...LEDGER_RULES });

/** The flags that name a change again. */
export function spanFlags({ span: { base, head, terms } }: Cover, isOneCommit: boolean): string {
  const [branch] = terms.branches;
  return [
    isOneCommit || base === null ? `--rev ${shortId(head)}` : `--range ${shortId(base)}..${shortId(head)}`,
    ...terms.request?.id ? [`--request ${terms.request.id}`] : [],
    ...branch && !branch.isDefault ? [`--target ${branch.name}`] : [],
  ].join(" ");
}

/** Why an entry that fits a change does not speak. */
export function whySilent(
  { entry, key }: { entry: Pick<Entry, "kind" | "reviewer"> & Partial<Entry>; key: string },
  silence: Silence,
): string {
  const name = clipped(entry.witness?.name ?? entry.reviewer);
  const what = entry.kind === "waiver" ? "waiver" : entry.kind === "policy" ? "approval" : "review";
  return {
    revoked: `its key ${key} is revoked`,
    unlisted: `its key ${key} is not listed for ${name}`,
    no_owner: `${clipped(entry.reviewer)} is not among ledger.owners`,
    replaced: `it was made after the key ${key} had been taken from ${name}`,
    afterwards: `the ledger's ${what} of this change belongs to another landing of it`,
    used: `the ledger's ${what} of this change belongs to another landing of it`,
    rebased: `the change was rebased after its ${what}, and \`rebased: refuse\` is set`,
    other_branch: `the ledger's ${what} of this change was given for ${clipped(entry.target ?? "")}`,
    other_request: `the ledger's ${what} of this change was given for request ${clipped(entry.request ?? "")}`,
    withdrawn: `${clipped(entry.reviewer)} withdrew their approval`,
  }[silence];
}

export const isKeyFault = (silence: Silence): boolean =>
  ["revoked", "unlisted", "no_owner", "replaced"].includes(silence);

export function whyMissing(cover: Cover): string {
  const { span, approvals: { gate, count, uncounted }, silent, overtaken } = cover;
  if (laterBlock(cover)) return "this change landed with no review, and was then blocked in another request";
  if (overtaken.length > 0) {
    return "the request undoes everything that was reviewed earlier, and CI has not recorded that yet";
  }
  const reasons = new Set(uncounted.values());
  if (reasons.has("own_work")) {
    return "an approval by the request's author, or by whoever last pushed to it, does not count";
  }
  if (count > 0) {
    return `${count} of the ${gate.approvals} ${
      versionOf(span) > 1 ? "reviewers" : "keys"
    } that it needs have passed this change`;
  }
  if (reasons.size > 0 && gate.reviewers.length === 0) {
    return "it was approved only on the forge, which counts only where a gate lists `reviewers`";
  }
  if (reasons.size > 0) return `this change was passed only by others than its reviewers (${listed(gate.reviewers)})`;
  const [signed, silence] = [...silent].find(([, silence]) => !isKeyFault(silence)) ?? [];
  if (signed && silence) return whySilent(signed, silence);
  const isRevoked = [...silent.values()].includes("revoked");
  return isRevoked ? "the key that signed its review is revoked" : "the ledger has no review of this change";
}

export interface Remedies {
  /** Those that name the change. */
  readonly flags: string;
  readonly hasOwners: boolean;
  /** The commit to name on a request, where some owner is an account. */
  readonly onForge: string | null;
  mayDispute(finding: RaisedFinding): boolean;
  /** The name that CI's reviewer signs under, if the config says. */
  readonly model: string | undefined;
  readonly failure: FailedReview | null;
  /** False where the clone lacks the ledger's branch. */
  readonly hasLedger: boolean;
}

function waiverFor(gate: string, { flags, hasOwners, onForge }: Remedies): string {
  if (onForge) {
    return `have an owner write \`/countersign waive ${onForge} REASON\` on its request (for a direct push, on any request)`;
  }
  const waiver = `have an owner run \`countersign waive ${gate} ${flags} --reviewer NAME --reason TEXT --key FILE\``;
  return hasOwners ? waiver : `name ledger.owners on the default branch, and ${waiver}`;
}

function blockFindings(
  cover: Cover,
  remedies: Remedies,
): Finding[] {
  const { flags, hasOwners, onForge, mayDispute } = remedies;
  const { span, entries, trailers } = cover;
  const { name } = span.gate;
  const owners = waiverFor(name, remedies);
  const at = { commit: span.head };
  const helpFor = (isLasting: boolean): string => {
    if (!span.terms.request) return `it has landed, so fix it in a new change, and ${owners}`;
    return `${
      isLasting ? "push a fix, and have them approve it with `countersign attest`" : "push a fix"
    }, or ${owners}`;
  };
  const plain = (verdict: Counts & { reviewer: string }, help: string): Finding => {
    const sentence = `${name}: ${clipped(verdict.reviewer)} blocks this change (${renderCounts(verdict)})`;
    return finding("verdict_blocked", name, sentence, at, { help });
  };
  const raised = new Map(blockingIn(cover).map((one) => [nameOfFinding(one), one]));
  const ofEntries = [...raised.values()].map((one) => {
    const [dispute, overrule] = onForge
      ? [
        `reply \`/countersign dispute ${one.id} REASON\` on the request`,
        `have an owner write \`/countersign overrule ${one.id} REASON\``,
      ]
      : [
        `dispute it with \`countersign dispute ${one.id} ${flags} --reason TEXT --key REVIEWERS_KEY\``,
        `have an owner run \`countersign overrule ${one.id} ${flags} --reviewer NAME --reason TEXT --key FILE\``,
      ];
    const answers = [...one.by === "model" && mayDispute(one) ? [dispute] : [], ...hasOwners ? [overrule] : []];
    const ifWrong = span.terms.request && answers.length > 0 ? `. If ${one.id} is wrong, ${answers.join(", or ")}` : "";
    const help = helpFor(one.by === "person" && versionOf(span) > 1) + ifWrong;
    const source = entries.find(({ id }) => id === one.entry)?.entry;
    if (source && one.message === "") return plain(source, help);
    const what = one.message || "their block of an earlier push stands";
    const sentence = `${name}: ${clipped(one.reviewer)} blocks ${shortId(span.head)}: ${what}`;
    return finding("verdict_blocked", name, sentence, { ...at, ...placeOfRemark(one) }, { help });
  });
  return [...ofEntries, ...trailers.filter(({ major }) => major > 0).map((trailer) => plain(trailer, helpFor(false)))];
}

export function placeOfRemark({ file, line }: Entry["findings"][number]): Place {
  const path = file ? insidePath(file) : null;
  return path ? { file: path, line: line && line > 0 ? line : undefined } : {};
}

export function coverFindings(cover: Cover, remedies: Remedies): Finding[] {
  const { flags, model, failure } = remedies;
  if (cover.state === "blocked") return blockFindings(cover, remedies);
  if (cover.state !== "missing") return [];
  const { span: { gate: { name }, head }, entries } = cover;
  if (failure) {
    const what = failure.is_down ? `the reviewer was down: ${failure.reason}` : failure.reason;
    const help = `run the review again; or, to let a hotfix through, ${waiverFor(name, remedies)}`;
    return [finding("verdict_missing", name, `the gate ${name}: ${clipped(what, 800)}`, { commit: head }, { help })];
  }
  const isForPeople = model !== undefined && !isReviewer(cover.approvals.gate.reviewers, { reviewer: model });
  const help = !remedies.hasLedger && !cover.span.terms.request
    ? FETCH_THE_LEDGER
    : laterBlock(cover)
    ? waiverFor(name, remedies)
    : isForPeople && remedies.onForge
    ? `${cover.span.terms.request ? "have one of its reviewers approve the request, or " : ""}${
      waiverFor(name, remedies)
    }`
    : isForPeople || entries.some(({ entry }) => givenBy(entry) === "model")
    ? `have ${
      isForPeople ? "one" : "another"
    } of its reviewers run \`countersign attest ${name} ${flags} --reviewer NAME --major N --moderate N --minor N --key FILE\``
    : `have CI review it, or run \`countersign run verdicts ${flags} --reviewer NAME --key FILE\`; \`countersign ledger fetch\` brings in newer entries`;
  return [finding("verdict_missing", name, `the gate ${name}: ${whyMissing(cover)}`, { commit: head }, { help })];
}

export function invalidEntry(file: string, reason: string): Finding {
  return finding("ledger_entry_invalid", file, `the entry ${clipped(file, 200)} counts for nothing: ${reason}`, {});
}

export const unacceptedNote = (commit: string, branch: string): string =>
  `${
    shortId(commit)
  } changed who may sign on ${branch}, and nobody who could sign before has approved that; until one ` +
  `does, the new keys mend nothing older. If those keys are lost, start anew with \`--root ${shortId(commit)}\``;
