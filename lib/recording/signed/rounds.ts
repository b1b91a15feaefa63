// Which entry a new one follows.

import { cutTo } from "../../checks/verdicts/ledger/cover.ts";
import type { Gate } from "../../config/config.ts";
import type { Commit } from "../../git/history/commits.ts";
import { commitsOf, type Span } from "../../git/history/spans.ts";
import { textOfPath } from "../../git/path.ts";
import { Repository } from "../../git/repository.ts";
import type { Ledger, SignedEntry } from "../../ledger/ledger.ts";
import { distrust } from "../../ledger/trust.ts";
import { byText } from "../../text/wording.ts";
import { type NamedChange, trustsOf } from "./subject.ts";

function latest(candidates: readonly SignedEntry[]): SignedEntry | undefined {
  const followed = new Set(candidates.map(({ entry }) => entry.follows));
  return candidates.filter(({ file }) => !followed.has(file)).sort((a, b) => byText(a.entry.time, b.entry.time)).at(-1);
}

export const commitsOfSpan = (repository: Repository, { base, head }: Span): Promise<Commit[]> =>
  commitsOf(repository, base === null ? [head] : [head, `^${base}`]);

/** The last of the same request or of one of its commits, or else a block on the same files that nothing has followed. */
export async function lastRound(ledger: Ledger, subject: NamedChange, gate: Gate): Promise<SignedEntry | null> {
  const trusts = await trustsOf(subject);
  const ofGate = (await ledger.all()).filter((signed) =>
    signed.entry.gate.toLowerCase() === gate.name.toLowerCase() &&
    trusts.some((trust) => distrust(trust, signed) === null)
  );
  const commits = new Set((await commitsOfSpan(subject.repository, subject.span)).map(({ id }) => id));
  const request = subject.request?.id ?? undefined;
  const own = latest(ofGate.filter(({ entry }) => entry.request === request || commits.has(entry.head)));
  if (own) return own;
  const followed = new Set(ofGate.map(({ entry }) => entry.follows));
  const paths = new Set(cutTo(gate, subject.span).files.map(({ path }) => textOfPath(path)));
  const isOpen = ({ file, entry }: SignedEntry): boolean =>
    !followed.has(file) && entry.paths.some((path) => paths.has(path));
  return latest(ofGate.filter(isOpen)) ?? null;
}
