// What a message says for each gate, before any token is verified.

import { isGateName } from "../../../config/gate_name.ts";
import { countOf, looksLikeVerdict, readVerdict, type Verdict } from "./grammar.ts";
import type { Line, Message } from "./message.ts";
import { trailersOf } from "./trailers.ts";

export interface Claimed {
  readonly verdict: Verdict;
  readonly line: Line;
}

export type GateReading =
  & { readonly gate: string }
  & (
    | { readonly state: "absent" }
    | { readonly state: "misplaced"; readonly line: Line }
    | { readonly state: "malformed"; readonly line: Line; readonly fault: string; readonly older: boolean }
    | { readonly state: "read"; readonly claims: readonly Claimed[] }
  );

/** The gate of a trailer key, in lower case, or null. */
export function gateOfKey(key: string): string | null {
  const lower = key.toLowerCase();
  return lower.startsWith("reviewed-") && isGateName(lower.slice(9)) ? lower.slice(9) : null;
}

function readLines(gate: string, lines: readonly { value: string; line: Line }[]): GateReading {
  const claims: Claimed[] = [];
  for (const { value, line } of lines) {
    const verdict = readVerdict(value);
    if ("fault" in verdict) return { gate, state: "malformed", line, ...verdict };
    claims.push({ verdict, line });
  }
  return { gate, state: "read", claims };
}

/** One reading for each declared gate, then one for each other gate whose line has one of our fields. */
export function readGates(message: Message, declared: readonly string[]): GateReading[] {
  const names = new Map(declared.map((name) => [name.toLowerCase(), name]));
  const inBlock = new Map<string, { value: string; line: Line }[]>();
  const trailers = new Set<Line>();
  for (const { key, value, lines: [line] } of trailersOf(message)) {
    trailers.add(line);
    const gate = gateOfKey(key);
    if (gate === null) continue;
    if (!names.has(gate) && looksLikeVerdict(value)) names.set(gate, gate);
    if (!inBlock.get(gate)?.push({ value, line })) inBlock.set(gate, [{ value, line }]);
  }
  const elsewhere = new Map<string, Line>();
  for (const line of message.lines) {
    if (trailers.has(line)) continue;
    const [start, key = ""] = /^\s*(reviewed-[a-z0-9-]+)[ \t]*:/i.exec(line.text) ?? [];
    const gate = start ? gateOfKey(key) : null;
    if (gate === null || inBlock.has(gate) || elsewhere.has(gate)) continue;
    // An indented line of a gate nobody declared is a quotation.
    if (!names.has(gate) && (/^\s/.test(line.text) || !looksLikeVerdict(line.text.slice(start?.length)))) continue;
    if (!names.has(gate)) names.set(gate, gate);
    elsewhere.set(gate, line);
  }
  return Array.from(names, ([key, gate]) => {
    const [lines, line] = [inBlock.get(key), elsewhere.get(key)];
    return lines ? readLines(gate, lines) : line ? { gate, state: "misplaced", line } : { gate, state: "absent" };
  });
}

export interface BlockingLine {
  readonly gate: string;
  readonly line: Line;
  readonly major: number;
  /** Null in an older spelling. */
  readonly verdict: Verdict | null;
  /** Indented, or in a list or a quotation, as a squash leaves the messages that it gathers. */
  readonly quoted: boolean;
}

/** Each line with a major finding, wherever it stands and however it is spelled. */
export function blockingLinesIn({ lines }: Message): BlockingLine[] {
  return lines.flatMap((line) => {
    if (!/major=\+?0*[1-9]/.test(line.text)) return [];
    const [, lead, key = "", value = ""] = /^([\s>*-]*)(reviewed-[a-z0-9-]+)[ \t]*:(.*)/i.exec(line.text) ?? [];
    const gate = gateOfKey(key);
    const major = countOf(/(?:^|\s)major=(\S+)/.exec(value)?.[1] ?? "");
    const verdict = readVerdict(value);
    if (gate === null || !major || ("fault" in verdict && !verdict.older)) return [];
    return [{ gate, line, major, verdict: "fault" in verdict ? null : verdict, quoted: lead !== "" }];
  });
}
