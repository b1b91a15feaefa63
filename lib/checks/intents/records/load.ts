// Reads a plan's five directories.

import type { Finding } from "../../../findings/finding.ts";
import { inBatches } from "../../../runtime/batches.ts";
import type { Fault } from "../../../text/encoding.ts";
import { byText } from "../../../text/wording.ts";
import { NO_CACHE } from "../../../tree/cache.ts";
import { readText, type Tree } from "../../../tree/tree.ts";
import type { Plan, Records } from "../plan.ts";
import { idOfFile, located, malformed, type ParsedFields, parseFields } from "./parse.ts";
import type { Fields, Kind, Located } from "./records.ts";

export interface LoadedPlan {
  readonly plan: Plan;
  readonly findings: readonly Finding[];
  /** False when a whole directory could not be read, so that nothing can be said about what refers to it. */
  readonly complete: boolean;
  /** Whether an issue that cannot be read might serve the intent or stand under the milestone. */
  inDoubt(id: string): boolean;
}

export const fileOf = (dir: string, kind: Kind, id: string): string => `${dir}/${kind}s/${id}.yaml`;

function parseFiles<K extends Kind>(
  kind: K,
  files: readonly string[],
  texts: readonly (string | Fault)[],
): ParsedFields<K>[] {
  const seen = new Set<string>();
  return files.map((file, index) => {
    const [id, text = ""] = [idOfFile(file), texts[index]];
    const repeated = seen.size === seen.add(id).size;
    if (typeof text === "string" && !repeated) return parseFields(kind, file, text);
    const found = typeof text === "string"
      ? malformed(file, `a second file for '${id}'`, {}, text, "keep one of the .yaml and .yml files")
      : malformed(file, text.fault, {}, "", "make it a readable UTF-8 file");
    return { fields: null, findings: [found] };
  });
}

export async function loadPlan(tree: Tree, dir: string, cache = NO_CACHE): Promise<LoadedPlan> {
  const findings: Finding[] = [];
  const doubted = new Set<string>();
  let [complete, allInDoubt] = [true, false];

  async function load<K extends Kind>(kind: K): Promise<Records<Fields<K> & Located>> {
    const directory = `${dir}/${kind}s`;
    const records = new Map<string, Fields<K> & Located | null>();
    const entries = await tree.list(directory);
    if ("fault" in entries) {
      if (entries.cause !== "absent") {
        findings.push(malformed(directory, entries.fault, {}, "", "make it a readable directory"));
      }
      complete &&= entries.cause === "absent";
      return records;
    }
    // Editors and macOS leave files such as `._I1.yaml` and `.#I1.yaml` beside the real ones.
    const files = entries.filter(({ name }) => /\.ya?ml$/i.test(name) && !/^\.[_#]/.test(name))
      .map(({ name }) => `${directory}/${name}`).sort(byText);
    const texts = await inBatches(files, (file) => readText(tree, file), 256);
    const parsed = await cache.through(
      kind,
      directory,
      JSON.stringify([files, texts]),
      () => parseFiles(kind, files, texts),
    );
    for (const [index, { fields, findings: found }] of parsed.entries()) {
      const [file = "", text] = [files[index], texts[index]];
      const repeated = records.has(idOfFile(file));
      records.set(idOfFile(file), fields && located(fields, file, String(text)));
      for (const one of found) findings.push(one);
      if (fields !== null || kind !== "issue") continue;
      allInDoubt ||= repeated || typeof text !== "string" || !text.includes("serves");
      for (const word of String(text).match(/[\w.-]+/g) ?? []) doubted.add(word);
    }
    return records;
  }

  const plan = {
    intents: await load("intent"),
    milestones: await load("milestone"),
    issues: await load("issue"),
    gaps: await load("gap"),
    critiques: await load("critique"),
  };
  return { plan, findings, complete, inDoubt: (id) => allInDoubt || doubted.has(id) };
}
