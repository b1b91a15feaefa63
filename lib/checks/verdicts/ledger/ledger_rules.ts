// Changes that the ledger does not cover, and entries that count for nothing.

import { type Finding, findingOf } from "../../../findings/finding.ts";
import { rulesOf } from "../../../findings/rule.ts";
import type { Span } from "../../../git/history/spans.ts";
import { type Entry, isBlock } from "../../../ledger/entry.ts";
import { insidePath } from "../../../text/paths.ts";
import type { Place } from "../../../text/place.ts";
import { clipped, listed, shortId } from "../../../text/wording.ts";
import { type Counts, renderCounts } from "../message/grammar.ts";
import { TRAILER_RULES } from "../rules/trailer_rules.ts";
import type { Cover } from "./cover.ts";

export const LEDGER_RULES = rulesOf("verdicts", {
  ledger_entry_invalid: {
    level: "warning",
    what: "An entry of the ledger is damaged, or signed by a key that does not count.",
    why: "It passes nothing and blocks nobody, but somebody meant it to.",
    mend: "see `countersign ledger verify`; delete the file on the ledger's branch, or list the key first",
  },
});

const finding = findingOf({ ...TRAILER_RULES, ...LEDGER_RULES });

/** The flags that name a span again. */
export function spanFlags({ base, head }: Span, isOneCommit: boolean): string {
  return isOneCommit || base === null ? `--rev ${shortId(head)}` : `--range ${shortId(base)}..${shortId(head)}`;
}

function whyMissing({ gate, approvals, entries, usedElsewhere }: Cover): string {
  const needed = gate.approvals ?? 1;
  if (approvals > 0) return `${approvals} of the ${needed} keys that it needs have passed this change`;
  if (entries.length > 0) {
    return `this change was passed only by others than its reviewers (${listed(gate.reviewers ?? [])})`;
  }
  if (usedElsewhere > 0) return "the ledger's review of this change belongs to another landing of it";
  return "the ledger has no review of this change";
}

function blockFindings(
  { gate, span, entries, trailers, hasOwners }: Cover,
  flags: string,
  hasLanded: boolean,
): Finding[] {
  const mend = hasLanded ? "it has landed, so mend it in a new change, and" : "mend it, which makes another change, or";
  const waiver = hasOwners
    ? `have an owner run \`countersign waive ${gate.name} ${flags} --reviewer NAME --reason TEXT --key FILE\``
    : "have it waived, for which the policy that it lands under must name ledger.owners";
  const help = `${mend} ${waiver}`;
  const at = { commit: span.head };
  const plain = (verdict: Counts & { reviewer: string }): Finding =>
    finding(
      "verdict_blocked",
      gate.name,
      `${gate.name}: ${clipped(verdict.reviewer)} blocks this change (${renderCounts(verdict)})`,
      at,
      { help },
    );
  const ofEntries = entries.filter(({ entry }) => isBlock(entry)).flatMap(({ entry }) => {
    const majors = entry.findings.filter(({ severity }) => severity === "major");
    if (majors.length === 0) return [plain(entry)];
    return majors.map((remark) => {
      const sentence = `${gate.name}: ${clipped(entry.reviewer)} blocks ${shortId(span.head)}: ${remark.message}`;
      return finding("verdict_blocked", gate.name, sentence, { ...at, ...placeOfRemark(remark) }, { help });
    });
  });
  return [...ofEntries, ...trailers.filter(({ verdict }) => verdict.major > 0).map(({ verdict }) => plain(verdict))];
}

export function placeOfRemark({ file, line }: Entry["findings"][number]): Place {
  const path = file ? insidePath(file) : null;
  return path ? { file: path, line: line && line > 0 ? line : undefined } : {};
}

export function coverFindings(cover: Cover, flags: string, hasLanded: boolean): Finding[] {
  if (cover.state === "blocked") return blockFindings(cover, flags, hasLanded);
  if (cover.state !== "missing") return [];
  const { name } = cover.gate;
  const help = cover.entries.length > 0
    ? `have another of its reviewers run \`countersign attest ${name} ${flags} --reviewer NAME --major N --moderate N --minor N --key FILE\``
    : `have CI review it, or run \`countersign run verdicts ${flags} --reviewer NAME --key FILE\`; \`countersign ledger fetch\` brings in newer entries`;
  return [
    finding("verdict_missing", name, `the gate ${name}: ${whyMissing(cover)}`, { commit: cover.span.head }, { help }),
  ];
}

export function invalidEntry(file: string, reason: string): Finding {
  return finding("ledger_entry_invalid", file, `the entry ${clipped(file, 200)} counts for nothing: ${reason}`, {});
}
