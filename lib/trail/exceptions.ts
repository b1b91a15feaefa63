// How a change that landed falls short of a review, before it landed, by someone other than its author. Each exception
// is about how things stood when it landed, so no later review erases one.

import type { LedgerReview, ShownEntry } from "../checks/verdicts/ledger/reviews.ts";
import { POLICY_GATE } from "../config/config.ts";
import { plainName } from "../coverage/people.ts";
import { listed } from "../text/wording.ts";

/** Worst first. */
export const EXCEPTION_KINDS = [
  "never reviewed",
  "landed while blocked",
  "too few approvals",
  "pushed directly",
  "merged before its review",
  "waived",
  "overruled",
  "withdrawn after a dispute",
  "approved by its own author",
  "waived by its own author",
  "files not read",
] as const;

export interface ChangeException {
  readonly kind: typeof EXCEPTION_KINDS[number];
  readonly gate: string | null;
  /** Null where that is not recorded. */
  readonly who: string | null;
  readonly when: string | null;
  readonly why: string;
}

export interface Arrival {
  readonly by: string | null;
  readonly at: string | null;
  readonly isDirect: boolean;
  /** Its request's author, and those of its commits. */
  readonly authors: readonly string[];
}

export const isOwnWord = (reviewer: string, authors: readonly string[]): boolean =>
  authors.some((author) => plainName(author) === plainName(reviewer));

const isReview = ({ kind }: ShownEntry): boolean => kind === "verdict" || kind === "policy";
const isPersons = ({ by, rubric }: ShownEntry): boolean => (by ?? (rubric === null ? "person" : "model")) === "person";
const timeOf = ({ signed_at, time }: ShownEntry): string => signed_at ?? time;

/** The major findings of these entries that none of them lifts. */
function blocksAmong(entries: readonly ShownEntry[]): string[] {
  const lifted = entries.flatMap(({ kind, about, fixed = [] }) =>
    [kind === "upholding" ? [] : about ?? [], fixed].flat()
  );
  return entries.flatMap(({ id, major, findings, standing = [], reviewer }) => {
    const own = findings.map((found, index) => ({ ...found, entry: id, id: found.id ?? `F${index + 1}`, reviewer }));
    const majors = own.filter(({ severity }) => severity === "major");
    const unlisted = major > 0 && majors.length === 0 ? [{ entry: id, id: "F0", message: "", reviewer }] : [];
    return [...majors, ...unlisted, ...standing].filter((found) => !lifted.includes(`${found.entry}#${found.id}`))
      .map((found) => found.message || `${found.reviewer} requested changes`);
  });
}

function afterwardsIn({ entries }: LedgerReview): string {
  const later = entries.filter((entry) => entry.after_landing && entry.kind === "verdict");
  const [first] = later;
  if (!first) return "It was not reviewed afterwards.";
  const blocks = blocksAmong(later);
  const found = blocks.length > 0 ? `found: ${listed(blocks, 3)}` : "passed it.";
  return `Afterwards, on ${timeOf(first).slice(0, 10)}, ${first.reviewer} reviewed it, and ${found}`;
}

/** What it lacked when it landed. Null if nothing. */
function shortfallIn(review: LedgerReview, { isDirect }: Arrival): Pick<ChangeException, "kind" | "why"> | null {
  const { state, entries, late, gate, approvals_needed: needed } = review;
  if (state === "empty") {
    return { kind: "never reviewed", why: "Another change undid it, so that together they needed no review." };
  }
  const timely = entries.filter(({ after_landing }) => !after_landing);
  if (timely.some(({ kind }) => kind === "waiver")) return null;
  const blocks = blocksAmong(timely);
  if (blocks.length > 0) return { kind: "landed while blocked", why: listed(blocks, 3) };
  const reviews = timely.filter(isReview);
  const passes = reviews.filter((entry) =>
    !entry.uncounted && !entry.incomplete && !(entry.major > 0 && isPersons(entry))
  );
  const count = new Set(passes.map(({ reviewer }) => reviewer)).size + review.signed_trailers;
  if (state === "signed" ? !late : state !== "missing" && count >= needed) return null;
  if (gate === POLICY_GATE) {
    return { kind: "too few approvals", why: "It changed the policy, and no owner had approved that." };
  }
  if (reviews.length + review.signed_trailers > 0) {
    return { kind: "too few approvals", why: `It had ${Math.min(count, needed - 1)} of the ${needed} that it needed.` };
  }
  if (!entries.some(isReview)) return { kind: "never reviewed", why: "The ledger has no review of it." };
  return isDirect ? null : { kind: "merged before its review", why: afterwardsIn(review) };
}

function ofEntry(
  review: LedgerReview,
  entry: ShownEntry,
  { authors }: Arrival,
): Pick<ChangeException, "kind" | "why">[] {
  const { kind, reason, reviewer, about, disputed, unread } = entry;
  const finding = about?.split("#")[1];
  const isOwn = isPersons(entry) && isOwnWord(reviewer, [...authors, entry.author ?? []].flat());
  const speaks = review.entries.includes(entry);
  if (kind === "overruling") return [{ kind: "overruled", why: `${finding}: ${reason}` }];
  if (kind === "withdrawal" && disputed !== undefined) {
    return [{ kind: "withdrawn after a dispute", why: `${finding}. The dispute: ${disputed} The reviewer: ${reason}` }];
  }
  if (kind === "waiver" && speaks) {
    const isRead = review.entries.some((one) => one.kind === "verdict" && !one.after_landing);
    const why = `“${reason}” ${isRead ? "It had been reviewed." : afterwardsIn(review)}`;
    return [
      { kind: "waived", why },
      ...isOwn ? [{ kind: "waived by its own author", why: `“${reason}”` } as const] : [],
    ];
  }
  if (!speaks || !isReview(entry) || entry.uncounted) return [];
  const others = review.entries.filter((one) =>
    isReview(one) && one.major === 0 && !one.uncounted && !one.after_landing && one.reviewer !== reviewer
  );
  const wasNeeded = new Set(others.map((one) => one.reviewer)).size < review.approvals_needed;
  return [
    ...isOwn && entry.major === 0 && wasNeeded
      ? [
        {
          kind: "approved by its own author",
          why: kind === "policy" ? "It changed the policy." : "That approval counted.",
        } as const,
      ]
      : [],
    ...unread.length > 0 ? [{ kind: "files not read", why: listed(unread) } as const] : [],
  ];
}

export function exceptionsIn(reviews: readonly LedgerReview[], arrival: Arrival): ChangeException[] {
  const landed = { who: arrival.by, when: arrival.at };
  const reviewed = reviews.find(({ entries }) => entries.some(({ kind }) => kind === "verdict")) ?? reviews[0];
  const wasRead = reviewed?.entries.some(({ kind, after_landing }) => kind === "verdict" && !after_landing);
  const why = ["It came in no request.", wasRead ? "It had been reviewed." : reviewed ? afterwardsIn(reviewed) : []]
    .flat().join(" ");
  return [
    ...arrival.isDirect ? [{ kind: "pushed directly", gate: null, ...landed, why } as const] : [],
    ...reviews.flatMap((review) => {
      const { gate, entries, earlier } = review;
      const shortfall = shortfallIn(review, arrival);
      return [
        ...shortfall ? [{ ...shortfall, gate, ...landed }] : [],
        ...[...earlier, ...entries].flatMap((entry) =>
          ofEntry(review, entry, arrival).map((found) => ({ ...found, gate, who: entry.reviewer, when: timeOf(entry) }))
        ),
      ];
    }),
  ];
}

export const worstFirst = (a: ChangeException, b: ChangeException): number =>
  EXCEPTION_KINDS.indexOf(a.kind) - EXCEPTION_KINDS.indexOf(b.kind);
