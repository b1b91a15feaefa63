// One commit, or one message about to become a commit, against each gate.

import { type Finding, findingOf } from "../../../findings/finding.ts";
import { rulesOf } from "../../../findings/rule.ts";
import type { Place } from "../../../text/place.ts";
import { clipped, shortId } from "../../../text/wording.ts";
import { type Demands, findGate } from "../demands.ts";
import { agentCoauthors } from "../message/coauthors.ts";
import { keyOf, renderCounts, totalOf } from "../message/grammar.ts";
import { type Line, type Message, titleOf } from "../message/message.ts";
import { type BlockingLine, blockingLinesIn, type Claimed, type GateReading, readGates } from "../message/readings.ts";
import type { GateResult, JudgedCommit } from "../outcome.ts";
import { isOurs } from "../token/token.ts";
import { type JudgedChange, judgeToken, type Pass, TOKEN_RULES } from "./token_rules.ts";

export const TRAILER_RULES = rulesOf("verdicts", {
  verdict_missing: {
    level: "error",
    what: "A required gate has no verdict: no trailer, or no entry in the ledger.",
    why: "Nothing shows that this change was reviewed for the gate.",
    mend: "run `countersign run verdicts`",
    onRequest: "wait for CI, and for the approvals that its comment names. If the reviewer is down, an owner can " +
      "write `/countersign waive COMMIT REASON`.",
  },
  verdict_misplaced: {
    level: "error",
    what: "A gate's line stands outside the trailer block.",
    why: "Git reads trailers only from a message's last paragraph, so no tool sees this verdict.",
    mend: "move the line, unindented, into the last paragraph, with only other trailers beside it",
  },
  verdict_malformed: {
    level: "error",
    what: "A gate's trailer does not follow the grammar.",
    why: "A line that can be read in two ways could hide a blocker.",
    mend: "let `countersign run verdicts` write the line",
  },
  verdict_blocked: {
    level: "error",
    what: "The review found a major problem.",
    why: "A major finding means that the change must not land as it is.",
    mend: "mend what the reviewer found, then run `countersign run verdicts`",
    onRequest: "the author pushes a fix. If finding F1 is wrong, the author writes `/countersign dispute F1 REASON`, " +
      "or an owner writes `/countersign overrule F1 REASON`. Once the change has landed, an owner must write " +
      "`/countersign waive COMMIT REASON`. On Gitea, owners write these in a review.",
  },
  verdict_legacy: {
    level: "warning",
    what: "A commit at or before `since` has a trailer in an older spelling.",
    why: "History cannot be mended, but its verdicts cannot be counted either.",
    mend: "nothing to mend; set `verdict_legacy: off` under `levels` to silence it",
  },
  agent_coauthor: {
    level: "error",
    what: "An agent is named as co-author, and `agent_coauthors: refuse` is set.",
    why: "The repository has chosen to credit only people as authors.",
    mend: "remove the line, or set `agent_coauthors: drop` so that `countersign trailers` removes it",
  },
});

const finding = findingOf({ ...TRAILER_RULES, ...TOKEN_RULES });

export const OLDER_SPELLING_HELP = "set `verdicts.since` to the last commit with an older spelling";

/** A message, and the change that it is about. */
export interface Candidate extends JudgedChange {
  readonly message: Message;
  readonly place: Pick<Place, "file" | "commit">;
  /** For a message file: whether it is meant for a commit that replaces HEAD. */
  readonly amends?: boolean;
}

export interface CommitResult {
  readonly gates: GateResult[];
  readonly findings: Finding[];
  readonly unjudged?: JudgedCommit["unjudged"];
}

interface Failure {
  readonly code: keyof typeof TRAILER_RULES | keyof typeof TOKEN_RULES;
  readonly message: string;
  readonly line: Line | undefined;
  readonly help?: string;
}

const placeOf = ({ place }: Pick<Candidate, "place">, line: Line | undefined): Place => ({
  ...place,
  line: line?.number ?? 1,
  column: (line?.text.search(/\S|$/) ?? 0) + 1,
  source: line?.text,
});

function blockIn(gate: string, claims: readonly Claimed[]): { message: string; line: Line } | null {
  const blocker = claims.find(({ verdict }) => verdict.major > 0);
  if (!blocker) return null;
  const total = renderCounts(totalOf(claims.map(({ verdict }) => verdict)));
  const message = `${keyOf(gate)}: ${clipped(blocker.verdict.reviewer)} blocks this change (${total})`;
  return { message, line: blocker.line };
}

/** What the lines in an older spelling say that blocks, as the end of a sentence. */
function declaredMajors(message: Message, gate?: string): string {
  const older = blockingLinesIn(message).filter((line) => line.verdict === null && !line.quoted);
  const majors = older.filter((line) => gate === undefined || line.gate === gate.toLowerCase()).map(({ major }) =>
    major
  );
  return majors.length === 0 ? "" : `; it declares major=${majors.reduce((sum, major) => sum + major)}`;
}

/** The command that has this very change reviewed. Undefined for a fault that no review mends. */
function helpFor(code: Failure["code"], gate: string, candidate: Candidate, demands: Demands): string | undefined {
  const { commit } = candidate.place;
  const run = (...change: string[]): string =>
    `\`${["countersign run verdicts", ...change, ...demands.runFlags(gate)].join(" ")}\``;
  if (code === "verdict_blocked") {
    return commit
      ? `mend what the reviewer found in that commit; ${run("--rev COMMIT")} then prints its new line`
      : `mend what the reviewer found, stage it, and run ${candidate.amends ? run("--amend") : run()}`;
  }
  if (
    code !== "verdict_missing" && code !== "verdict_stale" && code !== "verdict_unbound" && code !== "verdict_unsigned"
  ) {
    return undefined;
  }
  if (commit) {
    return `have it reviewed with ${run(`--rev ${shortId(commit)}`)}, and put the line that it prints in the message`;
  }
  return candidate.amends
    ? `have it reviewed with ${run("--amend")}`
    : `stage the change, and have it reviewed with ${run()}`;
}

/** Null when the gate has no line and owes none. */
async function judgeGate(candidate: Candidate, demands: Demands, reading: GateReading): Promise<Pass | Failure | null> {
  const { gate } = reading;
  if (reading.state === "absent") {
    if (!await candidate.owes(findGate(demands.gates, gate)?.paths ?? [])) return null;
    const line = candidate.message.lines.find(({ text }) => text === titleOf(candidate.message));
    return { code: "verdict_missing", line, message: `the gate ${gate} needs a ${keyOf(gate)} trailer` };
  }
  if (reading.state === "misplaced") {
    const message = `git does not see this ${keyOf(gate)} line: it is outside the trailer block`;
    return { code: "verdict_misplaced", line: reading.line, message };
  }
  if (reading.state === "malformed") {
    const help = reading.older && candidate.place.commit ? OLDER_SPELLING_HELP : undefined;
    const majors = reading.older ? declaredMajors(candidate.message, gate) : "";
    return {
      code: "verdict_malformed",
      line: reading.line,
      message: `${keyOf(gate)}: ${reading.fault}${majors}`,
      help,
    };
  }
  const block = blockIn(gate, reading.claims);
  if (block) return { code: "verdict_blocked", ...block };
  let weakest: Pass = { standing: "signed", rebased: false };
  for (const claim of reading.claims) {
    const result = await judgeToken(candidate, demands, gate, claim.verdict);
    if ("code" in result) return { code: result.code, line: claim.line, message: `${keyOf(gate)}: ${result.reason}` };
    const standing = weakest.standing === "present" ? "present" : result.standing;
    weakest = { standing, rebased: weakest.rebased || result.rebased, keys: result.keys?.concat(weakest.keys ?? []) };
  }
  return weakest;
}

function blockedBy({ gate, major, verdict }: BlockingLine): string {
  return `${keyOf(gate)}: ${
    verdict ? clipped(verdict.reviewer) : "a line in an older spelling"
  } blocks this change (major=${major})`;
}

/** One of our tokens says which change it is about. Any other line is about this one, unless it is quoted. */
async function strayBlock(candidate: Candidate, demands: Demands, objection: BlockingLine): Promise<boolean> {
  const { gate, verdict, quoted } = objection;
  if (!verdict || !isOurs(verdict.token)) return !quoted;
  return await candidate.fit(gate, verdict, findGate(demands.gates, gate)?.paths ?? null) !== null;
}

export async function judge(candidate: Candidate, demands: Demands): Promise<CommitResult> {
  const { gates, findings }: CommitResult = { gates: [], findings: [] };
  for (const reading of readGates(candidate.message, demands.gates.map(({ name }) => name))) {
    const result = await judgeGate(candidate, demands, reading);
    if (result === null) continue;
    const { gate } = reading;
    const verdicts = reading.state === "read" ? reading.claims.map(({ verdict }) => verdict) : [];
    if ("code" in result) {
      const help = result.help ?? helpFor(result.code, gate, candidate, demands);
      findings.push(finding(result.code, gate, result.message, placeOf(candidate, result.line), { help }));
      gates.push({ gate, verdicts, standing: result.code, rebased: false });
    } else gates.push({ gate, verdicts, ...result, paths: findGate(demands.gates, gate)?.paths });
  }
  for (const objection of blockingLinesIn(candidate.message)) {
    const index = gates.findIndex(({ gate }) => gate.toLowerCase() === objection.gate);
    const own = gates[index];
    const isReported = ["verdict_blocked", "verdict_misplaced", "verdict_malformed"].includes(own?.standing ?? "");
    if (isReported || !await strayBlock(candidate, demands, objection)) continue;
    const gate = own?.gate ?? objection.gate;
    const help = helpFor("verdict_blocked", gate, candidate, demands);
    findings.push(finding("verdict_blocked", gate, blockedBy(objection), placeOf(candidate, objection.line), { help }));
    gates[own ? index : gates.length] = {
      gate,
      verdicts: own?.verdicts ?? [],
      standing: "verdict_blocked",
      rebased: false,
    };
  }
  return { gates, findings: [...findings, ...coauthorFindings(candidate, demands)] };
}

export function coauthorFindings(
  candidate: Candidate,
  settings: Pick<Demands, "agent_coauthors" | "agent_addresses">,
): Finding[] {
  if (settings.agent_coauthors !== "refuse") return [];
  return agentCoauthors(candidate.message, settings.agent_addresses).map(({ line, address }) =>
    finding("agent_coauthor", address, `${address} is an agent's address`, placeOf(candidate, line))
  );
}

/**
 * At or before `since` nothing is required, and older spellings are one warning a commit. A `since` that the range
 * itself brings in hides no blocker.
 */
export function judgeHistory(commit: string, message: Message, keepsBlockers: boolean): CommitResult {
  const readings = readGates(message, []);
  const at = (line: Line): Place => placeOf({ place: { commit } }, line);
  const findings: Finding[] = [];
  const objections = blockingLinesIn(message).filter(({ verdict, quoted }) => verdict === null && !quoted);
  const older = readings.find((reading) => reading.state === "malformed");
  if (older) {
    const text = `${keyOf(older.gate)} is in an older spelling: ${older.fault}${declaredMajors(message)}`;
    findings.push(finding("verdict_legacy", older.gate, text, at(older.line)));
  }
  for (const reading of keepsBlockers ? readings : []) {
    const block = reading.state === "read" ? blockIn(reading.gate, reading.claims) : null;
    if (block) findings.push(finding("verdict_blocked", reading.gate, block.message, at(block.line)));
  }
  for (const objection of keepsBlockers ? objections.slice(0, 1) : []) {
    findings.push(finding("verdict_blocked", objection.gate, blockedBy(objection), at(objection.line)));
  }
  const unjudged = readings.flatMap((reading) =>
    reading.state === "read" ? [{ gate: reading.gate, verdicts: reading.claims.map(({ verdict }) => verdict) }] : []
  );
  return { gates: [], findings, unjudged };
}
