// Reads a plan's five directories.

import type { Finding } from "../core/finding.ts";
import { byText } from "../core/wording.ts";
import { inBatches, readText, type Snapshot } from "../repo/snapshot.ts";
import { idOfFile, malformed, parseRecord } from "./parse.ts";
import type { Plan, Records } from "./plan.ts";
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

export async function loadPlan(snapshot: Snapshot, dir: string): Promise<LoadedPlan> {
  const findings: Finding[] = [];
  const doubted = new Set<string>();
  let [complete, allInDoubt] = [true, false];

  async function load<K extends Kind>(kind: K): Promise<Records<Fields<K> & Located>> {
    const directory = `${dir}/${kind}s`;
    const records = new Map<string, Fields<K> & Located | null>();
    const entries = await snapshot.list(directory);
    if ("fault" in entries) {
      if (!entries.absent) findings.push(malformed(directory, entries.fault, {}, "", "make it a readable directory"));
      complete &&= entries.absent === true;
      return records;
    }
    // Editors and macOS leave files such as `._I1.yaml` and `.#I1.yaml` beside the real ones.
    const files = entries.filter(({ name }) => /\.ya?ml$/i.test(name) && !/^\.[_#]/.test(name))
      .map(({ name }) => `${directory}/${name}`).sort(byText);
    const texts = await inBatches(files, (file) => readText(snapshot, file), 256);
    for (const [index, file] of files.entries()) {
      const [id, text = ""] = [idOfFile(file), texts[index]];
      const unread = typeof text !== "string" ? text.fault : records.has(id) ? `a second file for '${id}'` : null;
      const help = typeof text === "string" ? "keep one of the .yaml and .yml files" : "make it a readable UTF-8 file";
      const parsed = typeof text === "string" && unread === null
        ? parseRecord(kind, file, text)
        : { record: null, findings: [malformed(file, unread ?? "", {}, typeof text === "string" ? text : "", help)] };
      records.set(id, parsed.record);
      for (const found of parsed.findings) findings.push(found);
      if (parsed.record !== null || kind !== "issue") continue;
      allInDoubt ||= unread !== null || !String(text).includes("serves");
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
