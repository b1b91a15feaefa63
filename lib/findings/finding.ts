// What every check returns.

import type { Place } from "../text/place.ts";
import { byText } from "../text/wording.ts";
import { type CheckName, type Code, CODES, type Level } from "./codes.ts";

export interface Finding {
  readonly check: CheckName;
  readonly code: Code;
  readonly level: Level;
  readonly subject: string;
  /** One sentence. Further lines, if any, quote a diff or a list. */
  readonly message: string;
  readonly help: string;
  readonly file: string | null;
  readonly line: number | null;
  readonly column: number | null;
  readonly commit: string | null;
  /** The text of the line, for display. */
  readonly source: string | null;
  /** What tells this finding from another with the same code and subject; part of its fingerprint. */
  readonly detail: string;
}

/** A finding at its code's own level, with the code's own help unless one is given. */
export function finding(
  code: Code,
  subject: string,
  message: string,
  place: Place,
  extra: { readonly help?: string; readonly detail?: string } = {},
): Finding {
  const { check, level, mend } = CODES[code];
  return {
    check,
    code,
    level,
    subject,
    message,
    help: extra.help ?? mend,
    file: place.file ?? null,
    line: place.line ?? null,
    column: place.column ?? null,
    commit: place.commit ?? null,
    source: place.source ?? null,
    detail: extra.detail ?? "",
  };
}

/** The order of findings about files: by place, then by what they say. */
export function byPlace(a: Finding, b: Finding): number {
  return byText(a.file ?? "", b.file ?? "") || (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0) ||
    byText(a.code, b.code) || byText(a.subject, b.subject) || byText(a.message, b.message);
}
