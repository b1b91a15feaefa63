import type { Place } from "../text/place.ts";
import type { Related } from "./finding.ts";

/** A place in a file as the one related place of a finding. */
export function relatedAt(label: string, { file, line, column }: Place): Related[] {
  return file ? [{ label, file, line: line ?? null, column: column ?? null }] : [];
}
