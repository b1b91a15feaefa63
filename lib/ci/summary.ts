// The one comment that says where a request stands.

import { whyMissing } from "../checks/verdicts/ledger/ledger_rules.ts";
import { allowsDisputes } from "../config/reviewer.ts";
import { blockingIn, laterBlock } from "../coverage/cover.ts";
import { type EntryFinding, givenBy, type RaisedFinding, type SignedEntry } from "../coverage/entries.ts";
import type { Finding } from "../findings/finding.ts";
import { exactOfGate, type GatedChange } from "../recording/signed/subject.ts";
import { textOfPath } from "../text/git_path.ts";
import { counted, listed } from "../text/wording.ts";
import { asCode, asProse, commandId, mentionOf, nameInComment, withoutAccountIds } from "./markdown.ts";
import { isModelsRound, type RequestState } from "./request_state.ts";
import type { RequestView } from "./request_view.ts";
import type { SigningJob } from "./signer.ts";
import { isForModel, lackingApprovals } from "./waiting.ts";

export interface SummaryComment {
  readonly outcome: RequestState["outcome"];
  /** In plain words of ours, for the status too. */
  readonly headline: string;
  readonly text: string;
}

interface Told {
  readonly job: SigningJob;
  readonly view: RequestView;
  readonly state: RequestState;
  readonly signedRules: readonly string[];
}

/** Of one list. GitHub takes 65,536 characters in a comment. */
const LIST_CHARACTERS = 14_000;

function fitted(lines: readonly string[]): string[] {
  let size = 0;
  const shown = lines.filter((line) => (size += line.length) <= LIST_CHARACTERS);
  const left = lines.length - shown.length;
  return left > 0 ? [...shown, `And ${left} more, which \`countersign ci status\` lists.`] : shown;
}

const placeText = ({ file, line }: Pick<EntryFinding, "file" | "line">): string =>
  file ? ` ${asCode(line ? `${file}:${line}` : file)}` : "";

export const findingInComment = (found: EntryFinding, place = placeText(found)): string =>
  `**${found.id ? `${asProse(found.id, 20)}, ` : ""}${found.severity}**${place} ${asProse(found.message)}`;

/** Two gates may find the same thing, so where several block, each finding names its own. */
function blockText({ state: { rounds, gates } }: Told, found: RaisedFinding): string {
  const gate = rounds.find(({ id }) => id === found.entry)?.entry.gate;
  const isShared = gates.filter(({ cover }) => blockingIn(cover).length > 0).length > 1;
  if (found.by === "model") return findingInComment(found) + (gate && isShared ? ` (gate ${asCode(gate)})` : "");
  const message = found.message === "" ? "." : `: ${asProse(found.message)}`;
  return `**${asProse(found.id, 20)}** ${nameInComment(found.reviewer)} requested changes${message}`;
}

const errorText = (found: Finding): string =>
  `**\`${found.code}\`**${placeText(found)} ${asProse(found.sentence)}. To mend it: ${asProse(found.remedy)}.`;

/** Where an owner writes a command. */
const ownerWrites = ({ forge }: SigningJob): string =>
  forge.showsEdits ? "reply" : "submit a review (Files Changed, then Review) that says";

function remedyText(job: SigningJob, found: Pick<RaisedFinding, "id" | "by">): string {
  const id = asProse(found.id, 20);
  const answers = [
    ...found.by === "model" && allowsDisputes(job.config)
      ? [`If ${id} is wrong, reply \`/countersign dispute ${id} REASON\`.`]
      : [],
    ...job.policy.owners.length > 0 ? [`An owner can ${ownerWrites(job)} \`/countersign overrule ${id} REASON\`.`] : [],
  ];
  return [found.by === "model" ? "Push a fix." : "Push a fix, and ask them to approve.", ...answers].join(" ");
}

function waiverText({ job, view: { request, landing } }: Told): string {
  if (job.policy.owners.length === 0) return "Nobody can waive it, since `ledger.owners` is empty.";
  return `An owner can ${ownerWrites(job)} \`/countersign waive ${commandId(landing?.last ?? request.head)} REASON\`.`;
}

function remedies(told: Told): string[] {
  const { job, view, state: { blocking } } = told;
  const first = blocking.find(({ by }) => by === "model") ?? blocking[0];
  if (!first) return [];
  if (!view.landing) return [remedyText(job, first)];
  return [
    `It has landed, so fix it in a new request. ${asCode(view.request.target)} stays red until it is waived. ${
      waiverText(told)
    }`,
  ];
}

function modelText(told: Told, gated: GatedChange): string {
  const { job, view: { request } } = told;
  const gate = asCode(gated.cover.span.gate.name);
  const failure = job.file.failed?.findLast(({ exact }) => exact === exactOfGate(gated));
  // What a failed program printed may hold a secret, which only the log masks.
  if (failure?.is_down) {
    return `the review for ${gate}. **The reviewer is down**, and the job's log says why. The next run asks again. ${
      waiverText(told)
    }`;
  }
  if (failure) {
    return `the review for ${gate}. **The reviewer could not judge this change**: ${asProse(failure.reason)} ${
      waiverText(told)
    }`;
  }
  if (request.isDraft) {
    return `the review for ${gate}. A draft is reviewed once it is ready, or when a writer replies \`/countersign review\`.`;
  }
  return `the review for ${gate}.`;
}

function gateWaits(told: Told, gated: GatedChange): string[] {
  const { cover, cover: { span: { gate, files } } } = gated;
  if (files.length === 0) return [`CI to record that the request undoes everything that was reviewed earlier.`];
  if (laterBlock(cover)) return [`a waiver: ${asProse(whyMissing(cover))}. ${waiverText(told)}`];
  const model = isForModel(told.job.config, gated) ? [modelText(told, gated)] : [];
  const { count, people } = lackingApprovals(told.job.config, gated);
  if (count <= 0) return model;
  const approvals = count === 1 ? "an approval" : `${count} approvals`;
  const changed = listed(files.map(({ path }) => asCode(textOfPath(path))), 3);
  const why = gate.paths.length > 0 ? `because ${changed} changed` : `for ${asCode(gate.name)}`;
  if (told.view.landing) {
    return [
      ...model,
      `a waiver, since it landed without ${approvals} ${why}. The branch is red until then. ${waiverText(told)}`,
    ];
  }
  if (people.length > 0) return [...model, `${approvals} by ${people.map(mentionOf).join(" or ")}, ${why}.`];
  if (cover.approvals.gate.reviewers.length === 0) return [...model, `${approvals} signed with a listed key, ${why}.`];
  return [
    ...model,
    `${approvals} ${why}, and none of the gate's other \`reviewers\` is left to give it. ${waiverText(told)}`,
  ];
}

function waits(told: Told): string[] {
  const { job, view: { request, landing }, state: { lacking, unapproved, unreviewed } } = told;
  const command = `\`/countersign approve ${commandId(landing?.last ?? request.head)}\``;
  const owners = job.policy.owners.map(mentionOf).join(" or ");
  const lines = [
    ...lacking.flatMap((gated) => gateWaits(told, gated)),
    ...unapproved.length > 0
      ? [
        `an owner's approval, by ${owners}, because of ${listed(unapproved.map(asCode), 3)}. ${
          landing ? "An" : "On their own request, an"
        } owner can ${ownerWrites(job)} ${command}.`,
      ]
      : [],
    ...unreviewed.length > 0
      ? [`the review of ${listed([...new Set(unreviewed.map(({ subject }) => asCode(subject)))], 5)}.`]
      : [],
  ];
  return lines.map((line) => `**Waiting for** ${line}`);
}

/** What became of earlier findings, and who has let the change through. */
function settled({ state: { rounds, gates, blocking } }: Told): string[] {
  const isGone = (id: string): boolean => blocking.every((found) => found.id !== id);
  const idsIn = (names: readonly (string | undefined)[]): string[] =>
    [...new Set(names.flatMap((name) => name?.split("#")[1] ?? []))].filter(isGone).map((id) => asProse(id, 20));
  const named = (kind: string) =>
    idsIn(rounds.filter(({ entry }) => entry.kind === kind).map(({ entry }) => entry.about));
  const speaking = gates.flatMap(({ cover }) =>
    cover.entries.filter((signed) => !cover.approvals.uncounted.has(signed))
  );
  const people = (kind: string): string[] => {
    const theirs = speaking.filter(({ entry }) =>
      entry.kind === kind && entry.major === 0 && givenBy(entry) === "person"
    );
    return [...new Set(theirs.map(({ entry }) => nameInComment(entry.reviewer)))];
  };
  const lists = {
    "Fixed:": idsIn(rounds.flatMap(({ entry }) => entry.fixed ?? [])),
    "Withdrawn:": named("withdrawal"),
    "Overruled:": named("overruling"),
    "Approved by": people("verdict"),
    "Waived by": people("waiver"),
  };
  const sentences = Object.entries(lists).flatMap(([start, items]) =>
    items.length > 0 ? `${start} ${listed(items, 20)}.` : []
  );
  return sentences.length > 0 ? [sentences.join(" ")] : [];
}

/** Those that this request's own reviews and commands gave. */
function excusesIn({ state: { result }, signedRules }: Told): string[] {
  return result.findings.filter(({ code, subject }) => code === "validation_excused" && signedRules.includes(subject))
    .map(({ sentence }) => `Excused: ${asProse(withoutAccountIds(sentence))}`);
}

const folded = (title: string, lines: readonly string[]): string[] =>
  lines.length > 0
    ? [`<details><summary>${title}</summary>\n\n${fitted(lines).map((line) => `- ${line}`).join("\n")}\n\n</details>`]
    : [];

function entryText({ file, entry }: SignedEntry): string {
  const { kind, gate, reviewer, head, usage, unread, witness } = entry;
  const facts = [
    `${kind} for ${asCode(gate)} at \`${commandId(head)}\`, by ${nameInComment(reviewer)}${
      witness ? " (witnessed)" : ""
    }`,
    ...[usage?.agent, usage?.model].flatMap((name) => name ? asCode(name) : []),
    ...usage?.cost_usd === undefined ? [] : [`${usage.cost_usd.toFixed(2)} USD`],
    ...unread.length > 0 ? [`not read: ${listed(unread.map(asCode), 3)}`] : [],
  ];
  return `${facts.join(", ")}: ${asCode(file)}`;
}

function headlineOf({ view: { landing }, state: { outcome, blocking, errors, gates } }: Told): string {
  const isWaived = gates.some(({ cover }) => cover.state === "waived");
  if (landing) {
    return {
      passed: isWaived ? "Landed, by a waiver." : "Landed, and passed.",
      waiting: "Landed without its review.",
      blocked: "Landed, and blocked.",
    }[outcome];
  }
  if (outcome === "blocked") return `Blocked: ${counted(blocking.length + errors.length, "finding")} must be fixed.`;
  if (outcome === "waiting") return "Not ready: it still needs a review or an approval.";
  return isWaived ? "Waived by an owner." : "Passed.";
}

export function summaryFor(
  job: SigningJob,
  view: RequestView,
  state: RequestState,
  signedRules: readonly string[],
): SummaryComment {
  const told = { job, view, state, signedRules };
  const { outcome, blocking, errors, remarks, rounds, result } = state;
  const round = new Set(
    rounds.filter((signed) => isModelsRound(signed) && signed.entry.request === view.request.number).map((
      { entry },
    ) => entry.head),
  ).size;
  const isRead = state.gates.some(({ cover }) => cover.entries.some(isModelsRound));
  const headline = headlineOf(told);
  const [moderate = [], minor = []] = ["moderate", "minor"].map((wanted) =>
    remarks.filter(({ severity }) => severity === wanted)
  );
  const text = [
    `**${headline}** ${round > 0 && isRead ? `Round ${round}, at` : "At"} \`${commandId(view.request.head)}\`.`,
    ...fitted([...blocking.map((found) => blockText(told, found)), ...errors.map(errorText)]),
    ...remedies(told),
    ...waits(told),
    ...settled(told),
    ...fitted(excusesIn(told)),
    ...state.waived.length > 0
      ? ["Waived, and still to be fixed:", ...fitted(state.waived.map((found) => blockText(told, found)))]
      : [],
    ...result.notes.filter((note) => /^(?:squash or merge this request|trust begins at)/.test(note)).map((note) =>
      `Note: ${asProse(note)}.`
    ),
    ...moderate.length > 0
      ? ["Worth fixing, though it does not block:", ...fitted(moderate.map((found) => findingInComment(found)))]
      : [],
    ...folded(counted(minor.length, "minor finding"), minor.map((found) => findingInComment(found))),
    ...folded(`${counted(signedRules.length, "rule")} reviewed`, signedRules.slice(0, 40).map(asCode)),
    ...folded("Model, cost and the signed entries", rounds.slice(-20).map(entryText)),
  ].join("\n\n");
  return { outcome, headline, text };
}

/** Of a request that cannot be judged. */
export function troubleSummary(head: string, trouble: string): SummaryComment {
  const headline = "Not checked.";
  return { outcome: "waiting", headline, text: `**${headline}** At \`${commandId(head)}\`: ${asProse(trouble)}.` };
}
