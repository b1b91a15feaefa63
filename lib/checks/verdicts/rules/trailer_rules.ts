// One commit, or one message about to become a commit, against each gate.

import type { Code } from "../../../findings/codes.ts";
import { type Finding, findingOf } from "../../../findings/finding.ts";
import { rulesOf } from "../../../findings/rule.ts";
import type { Place } from "../../../text/place.ts";
import { clipped, listed } from "../../../text/wording.ts";
import { type Demands, findGate } from "../demands.ts";
import { agentCoauthors } from "../message/coauthors.ts";
import { keyOf, renderCounts, totalOf, type Verdict } from "../message/grammar.ts";
import { type Line, type Message, titleOf } from "../message/message.ts";
import { type Claimed, type GateReading, readGates } from "../message/readings.ts";
import type { Fit } from "../token/fit.ts";
import { isOurs, parseToken } from "../token/token.ts";

export const TRAILER_RULES = rulesOf("verdicts", {
  verdict_missing: {
    level: "error",
    what: "A required gate has no trailer.",
    why: "Nothing shows that this change was reviewed for the gate.",
    mend: "run `countersign run verdicts`, or record a review with `countersign attest`",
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
    mend: "let `countersign attest` write the line",
  },
  verdict_blocked: {
    level: "error",
    what: "The review found a major problem.",
    why: "A major finding means that the change must not land as it is.",
    mend: "mend what the reviewer found, then run `countersign run verdicts`",
  },
  verdict_unbound: {
    level: "error",
    what: "`tokens: bound` is set, and the token is not bound to content.",
    why: "Anyone can type such a token, and it still passes after an edit.",
    mend: "have the change reviewed with `countersign run verdicts` or `countersign attest`",
  },
  verdict_stale: {
    level: "error",
    what: "The token does not fit this change or these fields.",
    why: "The change, the reviewer or the counts are not the ones that were attested.",
    mend: "have the change reviewed again with `countersign run verdicts` or `countersign attest`",
  },
  verdict_unsigned: {
    level: "error",
    what: "`signers` is set, and the token has no signature.",
    why: "Only a signature shows who issued a verdict.",
    mend: "have the reviewer sign it with `countersign attest --key FILE`",
  },
  verdict_bad_signature: {
    level: "error",
    what: "No key allowed for this reviewer made the signature.",
    why: "The verdict may not come from the reviewer it names.",
    mend: "sign with a listed key, or first land the key in the signers file in a change of its own",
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

const finding = findingOf(TRAILER_RULES);

/** What is judged, and the questions about its change that only its source can answer. */
export interface Candidate {
  readonly message: Message;
  readonly place: Pick<Place, "file" | "commit">;
  /** In seconds; keys are held to their validity at this time. */
  readonly time: number;
  /** Whether a gate with these paths owes a verdict. */
  owes(paths: readonly string[]): boolean | Promise<boolean>;
  /** `paths` is null for an undeclared gate. */
  fit(gate: string, verdict: Verdict, paths: readonly string[] | null): Promise<Fit | "unknown" | null>;
  /** The files that differ from the change a token was issued for, as far as that is known. */
  differences(gate: string, verdict: Verdict, paths: readonly string[]): Promise<readonly string[] | null>;
}

/** A passing verdict is signed, bound or merely present; a failing one is named by its code. */
export type Standing = "signed" | "bound" | "present" | Code;

export interface GateResult {
  readonly gate: string;
  readonly standing: Standing;
  readonly rebased: boolean;
  readonly verdicts: readonly Verdict[];
}

export interface Judgement {
  readonly gates: GateResult[];
  readonly findings: Finding[];
}

interface Failure {
  readonly code: keyof typeof TRAILER_RULES;
  readonly message: string;
  readonly line: Line | undefined;
  readonly help?: string;
}

interface Pass {
  readonly standing: "signed" | "bound" | "present";
  readonly rebased: boolean;
}

const placeOf = ({ place }: Pick<Candidate, "place">, line: Line | undefined): Place => ({
  ...place,
  line: line?.number ?? 1,
  column: (line?.text.search(/\S|$/) ?? 0) + 1,
  source: line?.text,
});

const OLDER_SPELLING = /^no token=|^unknown field '(?:file|findings)'/;

async function judgeToken(
  candidate: Candidate,
  demands: Demands,
  gate: string,
  claim: Claimed,
): Promise<Pass | Failure> {
  const { verdict, line } = claim;
  const fail = (code: Failure["code"], reason: string): Failure => ({
    code,
    line,
    message: `${keyOf(gate)}: ${reason}`,
  });
  const unsigned = (): Failure =>
    fail("verdict_unsigned", `nothing shows that ${clipped(verdict.reviewer)} issued this token`);
  if (!isOurs(verdict.token)) {
    if (demands.tokens === "bound") return fail("verdict_unbound", "the token is not bound to the change");
    return demands.signers ? unsigned() : { standing: "present", rebased: false };
  }
  const token = parseToken(verdict.token);
  if (!token) return fail("verdict_stale", "the token is cut short or damaged");
  const paths = findGate(demands.gates, gate)?.paths ?? null;
  const fit = await candidate.fit(gate, verdict, paths);
  if (fit === null) {
    const files = await candidate.differences(gate, verdict, paths ?? []);
    if (files === null) return fail("verdict_stale", "the token was not issued for this change with these fields");
    if (files.length > 0) return fail("verdict_stale", `changed since the review: ${listed(files)}`);
    return fail("verdict_stale", "the files are the reviewed ones, but the gate, the reviewer or the counts are not");
  }
  const rebased = fit === "rebased";
  if (rebased && demands.rebased === "refuse") {
    return fail("verdict_stale", "the change was rebased after the review, and `rebased: refuse` is set");
  }
  if (demands.signers) {
    if (token.signature === null) return unsigned();
    const fault = await demands.signers(verdict.reviewer, token, candidate.time);
    if (fault !== null) return fail("verdict_bad_signature", fault);
  }
  return { standing: fit === "unknown" ? "present" : demands.signers ? "signed" : "bound", rebased };
}

/** Null when the gate has no line and owes none. */
async function judgeGate(candidate: Candidate, demands: Demands, reading: GateReading): Promise<Pass | Failure | null> {
  const { gate } = reading;
  if (reading.state === "absent") {
    if (!await candidate.owes(findGate(demands.gates, gate)?.paths ?? [])) return null;
    const line = candidate.message.lines.find(({ text }) => text === titleOf(candidate.message));
    const help = candidate.place.commit
      ? `have it reviewed, and add the line that \`countersign attest ${gate} --rev COMMIT\` prints to its message`
      : `run \`countersign run verdicts\`, or record a review with \`countersign attest ${gate}\``;
    return { code: "verdict_missing", line, message: `the gate ${gate} needs a ${keyOf(gate)} trailer`, help };
  }
  if (reading.state === "misplaced") {
    const message = `git does not see this ${keyOf(gate)} line: it is outside the trailer block`;
    return { code: "verdict_misplaced", line: reading.line, message };
  }
  if (reading.state === "malformed") {
    const help = OLDER_SPELLING.test(reading.fault)
      ? "let `countersign attest` write the line; if this is an older spelling in history, set `verdicts.since` to the last such commit"
      : undefined;
    return { code: "verdict_malformed", line: reading.line, message: `${keyOf(gate)}: ${reading.fault}`, help };
  }
  const blocker = reading.claims.find(({ verdict }) => verdict.major > 0);
  if (blocker) {
    const total = renderCounts(totalOf(reading.claims.map(({ verdict }) => verdict)));
    const message = `${keyOf(gate)}: ${clipped(blocker.verdict.reviewer)} blocks this change (${total})`;
    return { code: "verdict_blocked", line: blocker.line, message };
  }
  let weakest: Pass = { standing: "signed", rebased: false };
  for (const claim of reading.claims) {
    const result = await judgeToken(candidate, demands, gate, claim);
    if ("code" in result) return result;
    const standing = weakest.standing === "present" ? "present" : result.standing;
    weakest = { standing, rebased: weakest.rebased || result.rebased };
  }
  return weakest;
}

export async function judge(candidate: Candidate, demands: Demands): Promise<Judgement> {
  const { gates, findings }: Judgement = { gates: [], findings: [] };
  for (const reading of readGates(candidate.message, demands.gates.map(({ name }) => name))) {
    const result = await judgeGate(candidate, demands, reading);
    if (result === null) continue;
    const { gate } = reading;
    const verdicts = reading.state === "read" ? reading.claims.map(({ verdict }) => verdict) : [];
    if ("code" in result) {
      findings.push(finding(result.code, gate, result.message, placeOf(candidate, result.line), { help: result.help }));
      gates.push({ gate, verdicts, standing: result.code, rebased: false });
    } else gates.push({ gate, verdicts, standing: result.standing, rebased: result.rebased });
  }
  if (demands.agent_coauthors === "refuse") {
    for (const { line, address } of agentCoauthors(candidate.message, demands.agent_addresses)) {
      findings.push(finding("agent_coauthor", address, `${address} is an agent's address`, placeOf(candidate, line)));
    }
  }
  return { gates, findings };
}

/** At or before `since` nothing is required, and older spellings are one warning a commit. */
export function judgeHistory(commit: string, message: Message): Judgement {
  const older = readGates(message, []).filter((reading) => reading.state === "malformed");
  const findings = older.slice(0, 1).map(({ gate, fault, line }) => {
    const text = `${keyOf(gate)} is in an older spelling: ${fault}`;
    return finding("verdict_legacy", gate, text, placeOf({ place: { commit } }, line));
  });
  return { gates: [], findings };
}
