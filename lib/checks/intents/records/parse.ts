// One plan file to one typed record, or to the one finding that says why not.

import type * as z from "zod/mini";
import { type Finding, findingOf } from "../../../findings/finding.ts";
import { rulesOf } from "../../../findings/rule.ts";
import { memoized, once } from "../../../runtime/memoized.ts";
import { sha256 } from "../../../text/digest.ts";
import { nameOf } from "../../../text/paths.ts";
import { linesOf, type Place } from "../../../text/place.ts";
import { parseShape } from "../../../text/shape.ts";
import { clipped } from "../../../text/wording.ts";
import { yamlOffsets } from "../../../text/yaml.ts";
import { isMap } from "../../../text/is_map.ts";
import { parsePlanYaml } from "./lenient_yaml.ts";
import { type Fields, type Kind, type Located, SCHEMAS } from "./records.ts";
import { typosIn } from "./typos.ts";

export const RECORD_RULES = rulesOf("intents", {
  record_malformed: {
    level: "error",
    what: "A plan record is unreadable, has a wrong shape, or names another id than its file.",
    why: "It may hide started work or an open blocker.",
    mend: "mend the file; `countersign schema` prints each record's shape",
  },
  record_unread: {
    level: "warning",
    what: "A file among the plan's records is not YAML by its name, and is not read.",
    why: "It may be a record that was saved under a wrong ending.",
    mend: "rename it to end in .yaml, or move it out",
  },
  record_unknown_key: {
    level: "warning",
    what: "A key looks like a typo of one that is absent.",
    why: "The value is ignored under that spelling.",
    mend: "rename the key",
  },
});

const finding = findingOf(RECORD_RULES);

export const idOfFile = (file: string): string => nameOf(file).replace(/\.ya?ml$/i, "");

/** Its fingerprint follows the text, so that a baseline stops covering a broken file once that is edited. */
export const malformed = (file: string, reason: string, place: Place = {}, text = "", help?: string): Finding =>
  finding("record_malformed", file, `malformed record: ${reason}`, { file, line: 1, column: 1, ...place }, {
    detail: sha256(text),
    help,
  });

export const unread = (file: string): Finding =>
  finding("record_unread", file, `${file} lies among the plan's records, and is not read`, {
    file,
    line: 1,
    column: 1,
  });

const TYPED: { readonly [K in Kind]: z.ZodMiniType<Fields<K>> } = SCHEMAS;
const keysOf = memoized((kind: Kind) => Object.keys(SCHEMAS[kind].shape));

/** Finds places in a plan file. It costs nothing until one is asked for. */
function locator(file: string, text: string): { placeAt(offset: number): Place } & Pick<Located, "at"> {
  const index = once(() => {
    const parsed = parsePlanYaml(text).text;
    return { parsed: linesOf(parsed), written: linesOf(text), offsetOf: yamlOffsets(parsed) };
  });
  const placeAt = (offset: number): Place => {
    const { line, column } = index().parsed.placeAt(offset);
    return { file, line, column, source: index().written.placeAt(index().written.startOf(line)).source };
  };
  return { placeAt, at: (...path) => placeAt(index().offsetOf(path)) };
}

export const located = <T extends object>(fields: T, file: string, text: string): T & Located =>
  Object.assign(fields, { file, at: locator(file, text).at });

/** Plain data, so that it can be cached. `fields` is null when the file is malformed. */
export interface ParsedFields<K extends Kind> {
  readonly fields: Fields<K> | null;
  readonly findings: Finding[];
}

export function parseFields<K extends Kind>(kind: K, file: string, text: string): ParsedFields<K> {
  const yaml = parsePlanYaml(text);
  const { at, placeAt } = locator(file, text);
  const refused = (reason: string, place: Place, help?: string) => ({
    fields: null,
    findings: [malformed(file, reason, place, text, help)],
  });

  const conflict = text.search(/^(?:<{7}|>{7})(?: |$)/m);
  if (conflict >= 0) {
    return refused(
      "it holds a merge conflict marker",
      { file, ...linesOf(text).placeAt(conflict) },
      "resolve the conflict",
    );
  }
  if ("fault" in yaml) {
    const help = yaml.unexplained
      ? "line each key up with its siblings, and put prose in double quotes on one line, or below `>-`"
      : "mend the file as the message says";
    return refused(yaml.fault, placeAt(yaml.offset ?? 0), help);
  }
  if (yaml.value === null) return refused("the file is empty", {});
  const typos = typosIn(yaml.value, keysOf(kind));
  const parsed = parseShape(TYPED[kind], yaml.value);
  if ("fault" in parsed) {
    const typo = typos.find(({ meant }) => meant === parsed.path.at(-1));
    return refused(
      parsed.fault + (typo ? `; '${String(typo.path.at(-1))}' looks like a typo of it` : ""),
      at(...parsed.path),
    );
  }
  const key = kind === "gap" || kind === "critique" ? "intent" : "id";
  const named = isMap(yaml.value) ? String(yaml.value[key]).trim() : "";
  if (named !== idOfFile(file)) {
    return refused(
      `${key} is '${clipped(named)}', but the file is named for '${idOfFile(file)}'`,
      at(key),
      "make the two agree",
    );
  }
  const findings = typos.map(({ path, meant }) => {
    const written = String(path.at(-1));
    const help = `rename it to ${meant}`;
    return finding("record_unknown_key", file, `'${written}' is not read; did you mean '${meant}'?`, at(...path), {
      help,
      detail: written,
    });
  });
  return { fields: parsed.value, findings };
}

/**
 * Reads the text of a plan file. `record` is null when it is malformed.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * const { record } = parseRecord("gap", "gaps/search.yaml", "intent: search\nobserved_at: 12e4567\n");
 * assert.equal(record?.observed_at, "12e4567");
 * ```
 */
export function parseRecord<K extends Kind>(
  kind: K,
  file: string,
  text: string,
): { readonly record: Fields<K> & Located | null; readonly findings: Finding[] } {
  const { fields, findings } = parseFields(kind, file, text);
  return { record: fields && located(fields, file, text), findings };
}
