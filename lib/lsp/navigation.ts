// From a place in a file to the rule that it is about, and on.

import type { CompletionItem, Position } from "vscode-languageserver";
import type { ReviewedAnchor } from "../checks/validations/reviews.ts";
import { singleSpaced } from "../text/spacing.ts";
import { clipped } from "../text/wording.ts";

export interface Cursor {
  readonly path: string;
  readonly position: Position;
  /** The text of its line. */
  readonly text: string;
}

const ID = /[\p{L}\p{N}_][\p{L}\p{N}_.~-]*/gu;

/** The rule whose id is written under the cursor in a marker or a list of rules, or else whose marker is on its line. */
export function ruleAt(rules: readonly ReviewedAnchor[], { path, position, text }: Cursor): ReviewedAnchor | undefined {
  const { line, character } = position;
  const word = [...text.matchAll(ID)].find(({ 0: id, index }) => index <= character && character <= index + id.length);
  const isWritten = word !== undefined && (/\}`$/.test(text.slice(0, word.index)) || /\.ya?ml$/.test(path));
  const named = isWritten ? rules.find(({ anchor }) => anchor.id === word[0]) : undefined;
  const marked = rules.flatMap((rule) => {
    const { anchor } = rule;
    return [anchor, ...anchor.sites, ...anchor.tests, ...anchor.idle].filter((one) =>
      one.file.path === path && one.id !== ""
    )
      .map(({ file, offset }) => ({ rule, ...file.lines.placeAt(offset) }))
      .filter((place) => place.line === line + 1);
  }).sort((a, b) => a.column - b.column);
  return named ?? (marked.findLast(({ column }) => column - 1 <= character) ?? marked[0])?.rule;
}

/** In a fence, so that nothing in it is taken for a link or an image. */
export function hoverText({ anchor, review: { state, output, drifts } }: ReviewedAnchor): string {
  const lines = [
    `${anchor.id}: ${state.replace("_", " ")}${output ? `, reviewed by ${output.reviewer}` : ""}`,
    "",
    clipped(anchor.claim, 2000),
    ...output
      ? ["", clipped(output.report, 1000), ...output.requested_edits.map((edit) => `- ${clipped(edit, 300)}`)]
      : [],
    ...drifts.length > 0 ? ["", ...drifts.slice(0, 5).map(({ what }) => `Since then, ${what}.`)] : [],
  ];
  const text = lines.join("\n");
  const fence = "`".repeat((text.match(/`+/g) ?? []).reduce((most, ticks) => Math.max(most, ticks.length + 1), 3));
  return `${fence}text\n${text}\n${fence}`;
}

const OPEN_MARKER = /(?:\{(?:anchor|test|spec)\}`|\[(?:impl|verify|depends|related) |\[\w+ ?-> ?)([^`\s\]]*)$/;

export function completionsAt(rules: readonly ReviewedAnchor[], { position, text }: Cursor): CompletionItem[] {
  const begun = OPEN_MARKER.exec(text.slice(0, position.character))?.[1];
  if (begun === undefined) return [];
  const range = { start: { ...position, character: position.character - begun.length }, end: position };
  return rules.map(({ anchor: { id, claim } }) => (
    { label: id, detail: clipped(singleSpaced(claim), 120), textEdit: { range, newText: id } }
  ));
}
