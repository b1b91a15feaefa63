// Reads a plan's five directories.

import type { Finding } from "../../../findings/finding.ts";
import { relatedAt } from "../../../findings/related.ts";
import { inBatches } from "../../../runtime/batches.ts";
import { once } from "../../../runtime/memoized.ts";
import { parentOf } from "../../../text/paths.ts";
import { byText } from "../../../text/wording.ts";
import { type Cache, NO_CACHE } from "../../../tree/cache.ts";
import { readText, type Tree } from "../../../tree/tree.ts";
import type { Plan, Records } from "../plan.ts";
import { idOfFile, located, malformed, parseFields, unread } from "./parse.ts";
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

const KINDS: readonly Kind[] = ["intent", "milestone", "issue", "gap", "critique"];

const isYaml = (name: string): boolean => /\.ya?ml$/i.test(name);

/** The record that a path of the plan is the file of; null for a directory. */
export function recordAt(path: string): { readonly kind: Kind; readonly id: string } | null {
  const [kind] = parentOf(path).split("/").reverse().flatMap((folder) => KINDS.filter((kind) => folder === `${kind}s`));
  return kind && isYaml(path) ? { kind, id: idOfFile(path) } : null;
}

/** Editors and macOS leave files such as `._I1.yaml` and `.#I1.yaml` beside the real ones. */
const isLitter = (name: string): boolean =>
  /^(?:\.[_#]|\.(?:git\w+|DS_Store|.*\.sw.|countersign-.*\.tmp)$|README\b(?!\.ya?ml))/i.test(name);

async function readRecord<K extends Kind>(tree: Tree, cache: Cache, kind: K, file: string) {
  const read = once(() => readText(tree, file));
  async function parsed() {
    const text = await read();
    if (typeof text === "string") return { file, text, ...parseFields(kind, file, text) };
    return {
      file,
      text: null,
      fields: null,
      findings: [malformed(file, text.fault, {}, "", "make it a readable UTF-8 file")],
    };
  }
  const content = await tree.versionOf?.(file) ?? await read();
  return typeof content === "string" ? cache.through(kind, file, content, parsed) : parsed();
}

function secondFile(file: string, text: string, first: string): Finding {
  const help = parentOf(file) === parentOf(first) ? "keep one of the .yaml and .yml files" : "keep one of them";
  const found = malformed(file, `a second file for '${idOfFile(file)}'`, {}, text, help);
  return { ...found, related: relatedAt("the first file", { file: first }) };
}

export async function loadPlan(tree: Tree, dir: string, cache = NO_CACHE): Promise<LoadedPlan> {
  const findings: Finding[] = [];
  const doubted = new Set<string>();
  let complete = true;
  let allInDoubt = false;

  /** An issue that cannot be read may serve whatever its text names; without a text to go by, anything. */
  function doubt(text: string | null): void {
    if (!text?.includes("serves")) allInDoubt = true;
    for (const word of text?.match(/[\w.-]+/g) ?? []) doubted.add(word);
  }

  async function filesOf(directory: string): Promise<string[]> {
    const entries = await tree.list(directory);
    if (!("fault" in entries)) {
      const files: string[] = [];
      for (const { name, kind } of entries.filter(({ name }) => !isLitter(name))) {
        const path = `${directory}/${name}`;
        if (isYaml(name)) files.push(path);
        else if (kind === "directory") { for (const file of await filesOf(path)) files.push(file); }
        else findings.push(unread(path));
      }
      return files.sort(byText);
    }
    if (entries.cause !== "absent") {
      findings.push(malformed(directory, entries.fault, {}, "", "make it a readable directory"));
      complete = false;
    }
    return [];
  }

  async function load<K extends Kind>(kind: K): Promise<Records<Fields<K> & Located>> {
    const records = new Map<string, Fields<K> & Located | null>();
    const firstFiles = new Map<string, string>();
    const read = await inBatches(await filesOf(`${dir}/${kind}s`), (file) => readRecord(tree, cache, kind, file), 256);
    for (const { file, text, fields, findings: own } of read) {
      const id = idOfFile(file);
      const first = firstFiles.get(id);
      firstFiles.set(id, first ?? file);
      if (first !== undefined && text !== null) {
        findings.push(secondFile(file, text, first));
        records.set(id, null);
        if (kind === "issue") doubt(null);
        continue;
      }
      for (const found of own) findings.push(found);
      records.set(id, fields && located(fields, file, text ?? ""));
      if (kind === "issue" && fields === null) doubt(text);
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
  return {
    plan,
    findings,
    complete,
    inDoubt: (id) => allInDoubt || doubted.has(id),
  };
}
