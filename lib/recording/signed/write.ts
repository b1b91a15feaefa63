// Makes entries, signs them, and adds them to the ledger.

import { issuesNamedIn } from "../../checks/intents/work.ts";
import { cutTo, exactOf, patchOf } from "../../checks/verdicts/ledger/cover.ts";
import type { Gate } from "../../config/config.ts";
import { textOfPath } from "../../git/path.ts";
import { Repository } from "../../git/repository.ts";
import { addToLedger } from "../../ledger/branch/sync.ts";
import { bucketOf, fileInBucket } from "../../ledger/bucket.ts";
import { type Entry, sealEntry } from "../../ledger/entry.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { distrust } from "../../ledger/trust.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { LEDGER_NAMESPACE } from "../../signing/namespaces.ts";
import { sign } from "../../signing/sign.ts";
import { fingerprintOf } from "../../signing/sshsig.ts";
import { shortId } from "../../text/wording.ts";
import { commitsOfSpan, lastRound } from "./rounds.ts";
import { type NamedChange, NO_LEDGER, trustsOf } from "./subject.ts";

/** What a review or a waiver says; the rest of an entry comes from the change. */
export type EntryContent =
  & Pick<Entry, "kind" | "reviewer" | "major" | "moderate" | "minor">
  & Partial<Pick<Entry, "findings" | "reason" | "rubric" | "unread" | "time">>;

const MOST_PATHS = 1000;

export async function entryAbout(
  ledger: Ledger,
  subject: NamedChange,
  gate: Gate,
  content: EntryContent,
): Promise<Entry> {
  const { repository, request } = subject;
  const span = cutTo(gate, subject.span);
  if (span.files.length === 0) {
    throw new Refusal(
      `that change is empty${
        gate.paths.length ? ` within the paths of the gate ${gate.name}` : ""
      }, and needs no entry`,
    );
  }
  const messages = (await commitsOfSpan(repository, span)).map(({ text }) => text).join("\n");
  const issues = issuesNamedIn(messages);
  const { kind, reviewer, major, moderate, minor } = content;
  return {
    kind,
    gate: gate.name,
    exact: exactOf(gate, span),
    patch: await patchOf(repository, gate, span),
    base: span.base,
    head: span.head,
    request: request?.id ?? null,
    follows: (await lastRound(ledger, subject, gate))?.file ?? null,
    reviewer,
    major,
    moderate,
    minor,
    findings: content.findings ?? [],
    reason: content.reason ?? null,
    rubric: content.rubric ?? null,
    unread: content.unread ?? [],
    paths: major > 0 ? span.files.slice(0, MOST_PATHS).map(({ path }) => textOfPath(path)) : [],
    plan_issues: [...new Set(issues)].sort(),
    time: content.time ?? new Date().toISOString(),
  };
}

/** An entry stays for good, so one that would count for nothing is never added. */
export async function requireCounting(
  subject: NamedChange,
  entry: Pick<Entry, "kind" | "reviewer">,
  keyFile: string,
): Promise<void> {
  const { policies } = subject;
  if (policies.length === 0) throw new Refusal(NO_LEDGER);
  const key = fingerprintOf(
    (await sign(LEDGER_NAMESPACE, "", { file: keyFile, env: subject.repository.shell.env })).key,
  );
  const trusts = await trustsOf(subject);
  const reasons = trusts.map((trust) => distrust(trust, { entry, key }));
  if (reasons.includes(null)) return;
  const signers = policies[0]?.config.ledger?.signers;
  throw new Refusal(
    `the entry would count for nothing: ${
      reasons[0]
    }; --reviewer must name the key's holder in ${signers}, as that has landed`,
  );
}

export interface Sealed {
  readonly file: string;
  readonly text: string;
}

export async function sealed(subject: NamedChange, gate: Gate, entry: Entry, keyFile: string): Promise<Sealed> {
  await requireCounting(subject, entry, keyFile);
  const { text } = await sealEntry(entry, { file: keyFile, env: subject.repository.shell.env });
  return { file: fileInBucket(bucketOf(gate.name, cutTo(gate, subject.span).files), text), text };
}

export function addEntries(repository: Repository, entries: readonly Sealed[], title: string): Promise<void> {
  return addToLedger(repository, new Map(entries.map(({ file, text }) => [file, text])), title);
}

export const titleOfEntry = ({ kind, gate, head }: Entry): string => `Record a ${kind} for ${gate} on ${shortId(head)}`;
