// The verdicts issued in this work tree, kept under its git directory. It spares pasting; it proves nothing.

import * as z from "zod/mini";
import type { Change } from "../../../git/change.ts";
import type { Repository } from "../../../git/repository.ts";
import { exists, withLock, writeAtomically } from "../../../runtime/files.ts";
import { once } from "../../../runtime/memoized.ts";
import { causeOf, Refusal } from "../../../runtime/refusal.ts";
import { decodeText, fromByteString, lossyText } from "../../../text/encoding.ts";
import { parseJson } from "../../../text/json.ts";
import { parseShape } from "../../../text/shape.ts";
import type { Verdict } from "../message/grammar.ts";
import { remarkSchema } from "./remarks.ts";

const FILE = "diary.jsonl";
const KEPT = 200;
/** A verdict lists every file of its change, so fewer are kept of very large ones. */
const KEPT_LENGTH = 16 * 1024 * 1024;
const ALWAYS_KEPT = 20;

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
  /** Only a review that `run` asked for has these: digests of who was asked and of the rubric, and the files not shown. */
  asked: z.optional(z.string()),
  rubric: z.optional(z.string()),
  unread: z.optional(z.array(z.string())),
});

export type DiaryEntry = z.output<typeof entrySchema>;

export const versionsIn = ({ files }: Change): [string, string][] =>
  files.map((file) => [file.path, `${file.oldMode} ${file.oldId} ${file.newMode} ${file.newId}`]);

/** Neither its size nor a bad byte hides it: the next write would then lose it all. */
async function linesOf(repository: Repository): Promise<string[]> {
  const path = repository.privatePath(FILE);
  if (!exists(path) || !Deno.lstatSync(path).isFile) return [];
  const bytes = await Deno.readFile(path).catch((error) => {
    throw new Refusal(`cannot read ${path}: ${causeOf(error)}`);
  });
  const text = decodeText(bytes);
  return (typeof text === "string" ? text : lossyText(bytes)).split("\n").filter((line) => line.trim() !== "");
}

function latestOf(lines: readonly string[]): string[] {
  const kept = lines.slice(-KEPT);
  let length = kept.reduce((sum, line) => sum + line.length, 0);
  while (length > KEPT_LENGTH && kept.length > ALWAYS_KEPT) length -= kept.shift()?.length ?? 0;
  return kept;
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
    writeAtomically(repository.privatePath(FILE), `${latestOf([...lines, JSON.stringify(entry)]).join("\n")}\n`);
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
