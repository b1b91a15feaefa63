// The verdicts issued in this work tree, kept under its git directory. It spares pasting; it proves nothing.

import * as z from "zod/mini";
import type { Change } from "../../../git/change.ts";
import type { Repository } from "../../../git/repository.ts";
import { withLock, writeAtomically } from "../../../runtime/files.ts";
import { once } from "../../../runtime/memoized.ts";
import { fromByteString } from "../../../text/encoding.ts";
import { parseJson } from "../../../text/json.ts";
import { parseShape } from "../../../text/shape.ts";
import { readText } from "../../../tree/tree.ts";
import { workTree } from "../../../tree/work_tree.ts";
import type { Verdict } from "../message/grammar.ts";
import { remarkSchema } from "./remarks.ts";

const FILE = "diary.jsonl";
const KEPT = 200;

const entrySchema = z.object({
  version: z.literal(1),
  gate: z.string(),
  verdict: z.object({
    reviewer: z.string(),
    major: z.int(),
    moderate: z.int(),
    minor: z.int(),
    resets: z.int(),
    token: z.string(),
  }),
  /** The branch and the parents: reviews of one gate that share them are rounds of one review. */
  round: z.string(),
  head: z.nullable(z.string()),
  /** Each reviewed path with its old and new version. */
  files: z.array(z.tuple([z.string(), z.string()])),
  findings: z.array(remarkSchema(false)),
  transcript: z.nullable(z.string()),
  /** Only a review that `run` asked for has these: the digest of its rubric, and the files that it was not shown. */
  rubric: z.optional(z.string()),
  unread: z.optional(z.array(z.string())),
});

export type DiaryEntry = z.output<typeof entrySchema>;

export const versionsIn = ({ files }: Change): [string, string][] =>
  files.map((file) => [file.path, `${file.oldMode} ${file.oldId} ${file.newMode} ${file.newId}`]);

async function linesOf(repository: Repository): Promise<string[]> {
  const text = await readText(workTree(repository.gitDir, false), `countersign/${FILE}`);
  return typeof text === "string" ? text.split("\n").filter((line) => line.trim() !== "") : [];
}

/** A damaged line is passed over, and left in the file. */
function entriesOf(lines: readonly string[]): DiaryEntry[] {
  return lines.flatMap((line) => {
    const json = parseJson(line);
    const entry = "value" in json ? parseShape(entrySchema, json.value) : json;
    return "value" in entry ? [entry.value] : [];
  });
}

/** Oldest first. */
export const readDiary = async (repository: Repository): Promise<DiaryEntry[]> => entriesOf(await linesOf(repository));

/** Appends the entry that `next` makes from the earlier ones, while no other process can. */
export function appendToDiary(
  repository: Repository,
  next: (earlier: DiaryEntry[]) => Promise<DiaryEntry>,
): Promise<DiaryEntry> {
  return withLock(repository.privatePath("diary.lock"), async () => {
    const lines = await linesOf(repository);
    const entry = await next(entriesOf(lines));
    writeAtomically(repository.privatePath(FILE), `${[...lines.slice(1 - KEPT), JSON.stringify(entry)].join("\n")}\n`);
    return entry;
  });
}

/** The files that differ between what a token was issued for and the closest of some changes; null if unknown. */
export function diaryDifferences(
  repository: Repository,
): (verdict: Verdict, changes: readonly Change[]) => Promise<string[] | null> {
  const byToken = once(async () => new Map((await readDiary(repository)).map((entry) => [entry.verdict.token, entry])));
  return async ({ token }, changes) => {
    const entry = (await byToken()).get(token);
    if (!entry) return null;
    const reviewed = new Map(entry.files);
    const lists = changes.map((change) => {
      const now = new Map(versionsIn(change));
      return [...new Set([...reviewed.keys(), ...now.keys()])].filter((path) => reviewed.get(path) !== now.get(path));
    });
    return lists.sort((a, b) => a.length - b.length)[0]?.sort().map(fromByteString) ?? null;
  };
}
