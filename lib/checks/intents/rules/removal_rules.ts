// What the base's plan had, and the tip's lacks.

import { type Finding, findingOf, type Particulars } from "../../../findings/finding.ts";
import { relatedAt } from "../../../findings/related.ts";
import { rulesOf } from "../../../findings/rule.ts";
import { grouped } from "../../../runtime/grouped.ts";
import type { Place } from "../../../text/place.ts";
import { singleSpaced } from "../../../text/spacing.ts";
import { clipped, listed } from "../../../text/wording.ts";
import {
  intentsServed,
  isNamed,
  isRetired,
  liveIntents,
  type Plan,
  readable,
  servingIssues,
  stampOf,
} from "../plan.ts";
import { isScaffold } from "../records/brief.ts";
import type { LoadedPlan } from "../records/load.ts";
import type { Critique, Intent, Issue } from "../records/records.ts";
import { wordingOf } from "../revision.ts";
import { isOpenBlocker, isResolved } from "../status.ts";
import { intentTarget } from "../targets.ts";

export const PLAN_REMOVAL_RULES = rulesOf("intents", {
  intent_removed: {
    level: "warning",
    what: "An intent that is live at the base of the range is deleted, cancelled or superseded at the tip.",
    why: "None of its criteria or blockers holds any work back now.",
    mend: "restore the intent, or have the change's reviewer confirm that it is given up",
  },
  criterion_removed: {
    level: "warning",
    what: "An intent lost a criterion, or the criterion became optional or lost a rule.",
    why: "The intent can now be finished without it.",
    mend: "restore the criterion, or have the change's reviewer confirm that it is given up",
  },
  gap_removed: {
    level: "warning",
    what: "A live intent lost its gap.",
    why: "Nothing says any more what the plan started from.",
    mend: "restore the gap from git, or record a new one with `countersign run intents`",
  },
  critique_removed: {
    level: "warning",
    what: "A live intent lost its critique.",
    why: "What the reviewer found is gone with it.",
    mend: "restore the critique from git",
  },
  blocker_removed: {
    level: "error",
    what: "An open blocking finding was deleted, reworded or made non-blocking, and not resolved.",
    why: "Work could start with the reviewer's objection unanswered.",
    mend: "restore the finding as it was, then plan it into an issue or reject it with a reason",
  },
  issue_removed: {
    level: "warning",
    what: "A live issue was deleted, left its intent, or no longer says that it was started.",
    why: "Work that has begun would pass as not begun.",
    mend: "restore it; to give an issue up, set `cancelled: true`",
  },
});

const finding = findingOf(PLAN_REMOVAL_RULES);

type CritiqueFinding = Critique["findings"][number];

const was = (intent: string | undefined, place: Place): Particulars => ({
  target: intent ? intentTarget(intent) : undefined,
  related: relatedAt("at the base", place),
});

function intentFinding(old: Intent, now: Intent | undefined): Finding {
  const report = (fate: string, place: Place): Finding =>
    finding("intent_removed", old.id, `the intent ${old.id} ${fate}`, place, was(old.id, old.at("id")));
  if (!now) return report("is gone", { file: old.file });
  if (now.cancelled) return report("is now cancelled", now.at("cancelled"));
  return report(`is now superseded by ${now.superseded_by}`, now.at("superseded_by"));
}

function weakening(old: Intent["satisfaction"][number] | undefined, now: typeof old): string | null {
  if (!old || !now) return null;
  if (now.optional && !old.optional) return "is now optional";
  const dropped = old.anchors?.filter((id) => !now.anchors?.includes(id)) ?? [];
  return (now.anchors?.length ?? 0) < (old.anchors?.length ?? 0) ? `no longer needs ${listed(dropped)}` : null;
}

function* lostCriteria(old: Intent, now: Intent): Generator<Finding> {
  const oldIds = new Set(old.satisfaction.map(({ id }) => id));
  const ids = new Set(now.satisfaction.map(({ id }) => id));
  const positions = new Map(now.satisfaction.map(({ id }, index) => [id, index]));
  const added = now.satisfaction.filter(({ id }) => !oldIds.has(id));
  const addedByText = grouped(added, ({ criterion }) => [singleSpaced(criterion)]);
  for (const [index, { id, criterion }] of old.satisfaction.entries()) {
    const kept = positions.get(id) ?? -1;
    const loss = weakening(old.satisfaction[index], now.satisfaction[kept]);
    if (loss !== null) {
      const place = now.at("satisfaction", kept);
      yield finding(
        "criterion_removed",
        `${old.id}#${id}`,
        `the criterion ${old.id}#${id} ${loss}`,
        place,
        was(now.id, old.at("satisfaction", index)),
      );
    }
    if (ids.has(id)) continue;
    const renamed = addedByText.get(singleSpaced(criterion))?.shift();
    if (renamed) continue;
    const subject = `${old.id}#${id}`;
    const sentence = `the criterion ${subject} is gone; it said: ${clipped(singleSpaced(criterion))}`;
    const particulars = was(now.id, old.at("satisfaction", index));
    yield finding("criterion_removed", subject, sentence, now.at("satisfaction"), particulars);
  }
}

/** A scaffold is no review: losing one is no loss, and becoming one is. */
function* lostReviews(old: Intent, now: Intent, before: Plan, after: Plan): Generator<Finding> {
  for (const kind of ["gap", "critique"] as const) {
    const earlier = before[`${kind}s`].get(old.id);
    const later = after[`${kind}s`].get(now.id);
    if (!earlier || isScaffold(earlier) || later === null) continue;
    const report = (fate: string, place: Place): Finding =>
      finding(`${kind}_removed`, old.id, `the ${kind} of ${old.id} ${fate}`, place, was(now.id, earlier.at("intent")));
    if (later === undefined) yield report("is gone", { file: earlier.file });
    else if (isScaffold(later)) yield report("is now blank", later.at("intent"));
    else if ("findings" in earlier && "findings" in later) {
      const lostReviewer = isNamed(earlier.reviewed_by) && !isNamed(later.reviewed_by);
      if (lostReviewer) yield report("no longer names a reviewer", later.at("reviewed_by"));
    }
  }
}

const textOf = ({ finding }: CritiqueFinding): string => singleSpaced(finding);

/** `heirs` are the critiques that a blocker may have moved to. */
function* lostBlockers(old: Critique, now: Critique | undefined, heirs: readonly Critique[]): Generator<Finding> {
  const oldTexts = new Map(old.findings.map((found) => [found.id, textOf(found)]));
  const byId = grouped(now?.findings ?? [], ({ id }) => [id]);
  const arrivals = [
    ...now?.findings.filter((found) => oldTexts.get(found.id) !== textOf(found)) ?? [],
    ...heirs.flatMap(({ findings }) => findings),
  ];
  const arrivalsByText = grouped(arrivals.filter((found) => found.blocking || isResolved(found)), (found) => [
    textOf(found),
  ]);
  for (const [index, blocker] of old.findings.entries()) {
    if (!isOpenBlocker(blocker)) continue;
    const text = textOf(blocker);
    const namesakes = byId.get(blocker.id) ?? [];
    if (namesakes.some((found) => textOf(found) === text && (found.blocking || isResolved(found)))) continue;
    const renamed = arrivalsByText.get(text)?.shift();
    if (renamed) continue;

    const report = (fate: string, place: Place): Finding => {
      const sentence = `the blocking finding '${blocker.id}' of ${old.intent} ${fate}, and not resolved; it said: ${
        clipped(text)
      }`;
      const particulars = was(old.intent, old.at("findings", index));
      return finding("blocker_removed", `${old.intent}:${blocker.id}`, sentence, place, particulars);
    };
    const [changed] = namesakes;
    if (!now) yield report("was deleted", { file: old.file });
    else if (!changed) yield report("was deleted", now.at("findings"));
    else if (textOf(changed) !== text) {
      yield report("was reworded", now.at("findings", now.findings.indexOf(changed), "finding"));
    } else yield report("was made non-blocking", now.at("findings", now.findings.indexOf(changed), "blocking"));
  }
}

const hasStamp = (issue: Issue): boolean => Boolean(issue.started_at || issue.verified_at || issue.completed_at);

/** An issue that only served intents in `removed` went with them. */
function* lostIssues(before: Plan, after: Plan, removed: ReadonlySet<string>): Generator<Finding> {
  const added = readable(after.issues).filter(({ id }) => !before.issues.has(id));
  const addedByTitle = grouped(added, ({ title }) => title === "" ? [] : [singleSpaced(title)]);
  for (const old of readable(before.issues)) {
    const served = intentsServed(old);
    if (old.cancelled || (served.length > 0 && served.every((id) => removed.has(id)))) continue;
    const now = after.issues.has(old.id)
      ? after.issues.get(old.id)
      : addedByTitle.get(singleSpaced(old.title))?.shift();
    const stamp = stampOf(old);
    if (now === undefined) {
      const sentence = `the issue ${old.id} is gone${stamp ? ", and work on it had started" : ""}`;
      yield finding("issue_removed", old.id, sentence, { file: old.file }, was(served[0], old.at("id")));
    } else if (now && stamp && !hasStamp(now)) {
      const sentence = `the issue ${old.id} lost its ${stamp}, and now passes as not started`;
      yield finding("issue_removed", old.id, sentence, now.at("id"), was(served[0], old.at(stamp)));
    } else if (now && !now.cancelled && served.length > 0 && now.serves.length === 0) {
      const sentence = `the issue ${old.id} no longer serves ${
        listed([...new Set(served)])
      }, and waits for no critique`;
      yield finding("issue_removed", old.id, sentence, now.at("id"), was(served[0], old.at("serves")));
    }
  }
}

/** Retiring an intent settles nothing if its work goes on, or if it comes back without its blockers. */
function* dodgedBlockers(before: Plan, after: Plan): Generator<Finding> {
  const serving = servingIssues(before);
  for (const old of readable(before.intents)) {
    const now = after.intents.get(old.id);
    const critique = before.critiques.get(old.id);
    const critiqueNow = after.critiques.get(old.id);
    if (!now || !critique || critiqueNow === null || isRetired(old) === isRetired(now)) continue;
    if (isRetired(old)) {
      yield* lostBlockers(critique, critiqueNow, []);
      continue;
    }
    const started = serving.get(old.id)?.map(({ id }) => after.issues.get(id)).find((issue) => issue && stampOf(issue));
    const taken = started
      ? intentsServed(started).filter((id) => id !== old.id).flatMap((id) => after.critiques.get(id)?.findings ?? [])
      : [];
    for (const blocker of started ? critiqueNow?.findings.filter(isOpenBlocker) ?? [] : []) {
      if (taken.some((found) => textOf(found) === textOf(blocker))) continue;
      const sentence =
        `the blocking finding '${blocker.id}' is still open, and ${old.id} was retired while ${started?.id} goes on`;
      const place = now.at(now.cancelled ? "cancelled" : "superseded_by");
      yield finding(
        "blocker_removed",
        `${old.id}:${blocker.id}`,
        sentence,
        place,
        was(old.id, critique.at("findings")),
      );
    }
  }
}

/** What is in a file or directory that cannot be read is not called removed: that is an error already. */
export function lostPlanFindings(before: Plan, { plan: after, complete }: LoadedPlan): Finding[] {
  if (!complete) return [];
  const findings: Finding[][] = [];
  const removed = new Set<string>();
  const added = liveIntents(after).filter(({ id }) => !before.intents.has(id));
  const addedByWording = grouped(added, ({ satisfaction }) => wordingOf(satisfaction));
  for (const old of liveIntents(before)) {
    const same = after.intents.get(old.id);
    const renamed = same === undefined
      ? wordingOf(old.satisfaction).map((key) => addedByWording.get(key)?.shift())[0]
      : undefined;
    const now = renamed ?? same;
    if (now === undefined || (now !== null && isRetired(now))) {
      removed.add(old.id);
      findings.push([intentFinding(old, now)]);
    } else if (now !== null) {
      findings.push([...lostCriteria(old, now), ...lostReviews(old, now, before, after)]);
    }

    const critique = before.critiques.get(old.id);
    const critiqueNow = after.critiques.get(now?.id ?? old.id);
    if (!critique || critiqueNow === null) continue;
    // While its intent lives, a blocker that moves to another no longer holds the same work back.
    const heirs = removed.has(old.id) ? added.flatMap(({ id }) => after.critiques.get(id) ?? []) : [];
    findings.push([...lostBlockers(critique, critiqueNow, heirs)]);
  }
  return [...findings.flat(), ...dodgedBlockers(before, after), ...lostIssues(before, after, removed)];
}
