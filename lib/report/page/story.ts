// One change that landed, from its first round to its merge.

import { listed, shortId } from "../../text/wording.ts";
import type { LandedChange } from "../../trail/landed_changes.ts";
import type { StoryFinding, StoryStep } from "../../trail/story.ts";
import { exceptionBadge, requestName } from "./answer.ts";
import { badge } from "./badge.ts";
import { type Child, h, moment, person, section } from "./dom.ts";

function findingLine({ id, severity, file, line, message, fate }: StoryFinding): Child {
  const where = [file, line].filter(Boolean).join(":");
  const became = fate && [" ", badge({ word: fate, tone: fate === "fixed" ? "good" : "warn" })];
  return h(
    "li",
    { class: "quoted" },
    h("strong", {}, `${id}, ${severity}`),
    " ",
    where && [h("code", {}, where), " "],
    message,
    became,
  );
}

function deedOf({ kind, round, major, about, counts, disputed }: StoryStep): string {
  if (round !== null) return `Round ${round}: ${major > 0 ? "blocked" : "found nothing new that blocks"}`;
  if (kind === "verdict") {
    return major > 0 ? "Requested changes" : counts ? "Approved" : "Approved, which did not count for what landed";
  }
  if (kind === "withdrawal") {
    return about ? `Withdrew ${about}${disputed === null ? "" : " after a dispute"}` : "Took an approval back";
  }
  return {
    waiver: "Waived",
    policy: "Approved the change of policy",
    overruling: `Overruled ${about}`,
    upholding: `Upheld ${about} after a dispute`,
    undoing: "Recorded that the request took its work back",
  }[kind];
}

export function stepItem(step: StoryStep, request: string | null): Child {
  const {
    reviewer,
    gate,
    head,
    time,
    key,
    reason,
    disputed,
    findings,
    unread,
    witness,
    model,
    round,
    new_titles,
    changed_files,
  } = step;
  const isWeb = witness && /^https?:\/\//.test(witness.link);
  return h(
    "li",
    {},
    h(
      "div",
      { class: "meta" },
      h("h3", {}, deedOf(step)),
      h(
        "span",
        {},
        h("strong", {}, person(reviewer)),
        model && ` (${model})`,
        `, gate ${gate}, at `,
        h("code", { title: head }, shortId(head)),
      ),
      step.request !== null && step.request !== request && h("span", {}, `in request ${step.request}`),
      h("span", { class: "muted" }, moment(time)),
    ),
    new_titles.length > 0 && h("p", {}, `${round === 1 ? "Commits" : "New commits"}: ${listed(new_titles, 20)}`),
    changed_files.length > 0 &&
      h("p", {}, `${round === 1 ? "Files" : "Files changed since the round before"}: ${listed(changed_files, 20)}`),
    disputed !== null && h("p", { class: "quoted" }, `The dispute: ${disputed}`),
    reason !== null && h("p", { class: "quoted" }, `Reason: ${reason}`),
    findings.length > 0 && h("ul", { class: "prose" }, findings.map(findingLine)),
    unread.length > 0 && h("p", {}, `Not read: ${unread.join(", ")}`),
    h(
      "p",
      { class: "help" },
      witness
        ? [
          isWeb ? h("a", { href: witness.link }, "Seen on the forge") : "Seen on the forge",
          ` by ${witness.name}, and signed with `,
        ]
        : "Signed with ",
      h("code", {}, key),
    ),
  );
}

export function storySection(change: LandedChange): Child {
  const { request, author, branch, landed_by, landed_at, time_is_recorded, story, exceptions } = change;
  const opened = h(
    "li",
    {},
    h(
      "div",
      { class: "meta" },
      h("h3", {}, "Written"),
      h("span", {}, "by ", h("strong", {}, person(author)), request !== null && [", in ", requestName(change)]),
    ),
  );
  const landed = h(
    "li",
    {},
    h(
      "div",
      { class: "meta" },
      h("h3", {}, `Landed on ${branch}`),
      landed_by !== null &&
        h("span", {}, request === null ? "pushed by " : "merged by ", h("strong", {}, person(landed_by))),
      h("span", { class: "muted" }, moment(landed_at), !time_is_recorded && ", by the committer's date"),
      exceptions.map(exceptionBadge),
    ),
  );
  const steps = (isAfter: boolean): Child =>
    story.filter(({ after_landing }) => after_landing === isAfter).map((step) => stepItem(step, request));
  return section(
    "The story of this change",
    h("ol", { class: "card rows" }, opened, steps(false), landed, steps(true)),
  );
}
