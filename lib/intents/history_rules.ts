// Gaps and critiques held against git. However many records there are, this takes three git processes.

import { type Finding, finding } from "../core/finding.ts";
import { memoized, once } from "../core/memoized.ts";
import { insidePath } from "../core/paths.ts";
import { byteString, decodeText } from "../core/text.ts";
import { listed, shortId } from "../core/wording.ts";
import { fieldsOf, git, RAW_LOG } from "../repo/git.ts";
import type { Repository } from "../repo/repository.ts";
import { inBatches, type Snapshot } from "../repo/snapshot.ts";
import { parseRecord } from "./parse.ts";
import { isNamed, liveIntents, observedSatisfied, type Plan } from "./plan.ts";
import type { Critique, Gap, Intent } from "./records.ts";

export interface History {
  readonly repository: Repository;
  /** The commit that the snapshot is, or stands on. */
  readonly commit: string;
}

/** Line endings and a byte order mark differ between checkouts, and are no change. */
function comparable(bytes: Uint8Array): string {
  const text = decodeText(bytes);
  return typeof text === "string" ? text : byteString(bytes);
}

/** The paths a source may mean: as written, or without a line number, a symbol or a remark after it. */
function pathsOf(source: string): string[] {
  const written = source.slice(source.indexOf(":") + 1).trim();
  return [...new Set([written, written.split(/:|#| \(|[,;] /)[0] ?? "", written.split(/[\s:#,;]/)[0] ?? ""])]
    .flatMap((path) => path === "" ? [] : insidePath(path) ?? []);
}

function questions({ repository, commit: now }: History, snapshot: Snapshot, dir: string) {
  const differs = async (name: string, path: string): Promise<boolean> => {
    const [then, current] = await Promise.all([repository.read(name), snapshot.read(path)]);
    if (then?.type === "tree") return then.id !== (await repository.identify(`${now}:${path}`))?.id;
    if ("fault" in current) return current.absent === true || current.directory === true;
    return !then?.bytes || comparable(then.bytes) !== comparable(current);
  };
  const lastWritten = once(async () => {
    const args = [...RAW_LOG, "--format=%H", now, "--", `:(literal)${dir}/critiques`];
    const commits = new Map<string, string>();
    const fields = fieldsOf(await git(repository.top, args)).values();
    let commit = "";
    for (const field of fields) {
      const path = field.trimStart().startsWith(":") ? fields.next().value : undefined;
      if (path === undefined) commit = field;
      else if (!commits.has(path)) commits.set(path, commit);
    }
    return commits;
  });
  return {
    /** Only an id names the same commit tomorrow, and in another clone. */
    commitOf: memoized(async (id: string) => {
      const commit = /^[0-9a-f]{4,64}$/i.test(id) ? await repository.commitOf(id) : null;
      return commit?.startsWith(id.toLowerCase()) ? commit : null;
    }),
    async pathAt(commit: string, source: string): Promise<string | null> {
      for (const path of pathsOf(source)) if (await repository.identify(`${commit}:${path}`)) return path;
      return null;
    },
    changedSince: (commit: string, path: string) => differs(`${commit}:${path}`, path),
    /** The intent as it was when its critique was last written; null when it is the same now, or unknown. */
    async critiqued(intent: Intent, critique: Critique) {
      if (await differs(`${now}:${critique.file}`, critique.file)) return null;
      const commit = (await lastWritten()).get(critique.file);
      if (commit === undefined || !await differs(`${commit}:${intent.file}`, intent.file)) return null;
      const names = [intent.file, intent.file.replace(/\.yaml$|\.yml$/, (end) => end === ".yml" ? ".yaml" : ".yml")];
      const bytes = (await Promise.all(names.map((name) => repository.read(`${commit}:${name}`)))).find(Boolean)?.bytes;
      if (!bytes) return { commit, satisfaction: [] };
      const { record } = parseRecord("intent", intent.file, comparable(bytes));
      return record && { commit, satisfaction: record.satisfaction };
    },
  };
}

type Questions = ReturnType<typeof questions>;

const unknownCommit = (record: Gap | Critique, key: string, id: string): Finding =>
  finding(
    "record_unknown_commit",
    record.file,
    `${key} is '${id}', which is not the id of a commit here`,
    record.at(key),
  );

async function gapFindings(gap: Gap, ask: Questions): Promise<Finding[]> {
  if (gap.observed_at === "") return [];
  const commit = await ask.commitOf(gap.observed_at);
  if (commit === null) return [unknownCommit(gap, "observed_at", gap.observed_at)];
  const findings: Finding[] = [];
  const paths = new Map<string, string>();
  await Promise.all(gap.observations.map(async ({ id, source }, index) => {
    const path = /^(?:file|test):./i.test(source) ? await ask.pathAt(commit, source) : undefined;
    if (typeof path === "string") paths.set(id, path);
    if (path !== null || !/^file:/i.test(source)) return;
    const message = `${source} did not exist at ${gap.observed_at}`;
    findings.push(
      finding("observation_source_missing", `${gap.intent}:${id}`, message, gap.at("observations", index, "source")),
    );
  }));
  const satisfied = new Set(observedSatisfied(gap));
  for (const [index, { criterion, observations }] of gap.conditions.entries()) {
    if (!satisfied.has(criterion)) continue;
    const changed = [];
    for (const path of new Set(observations.flatMap((id) => paths.get(id) ?? []))) {
      if (await ask.changedSince(commit, path)) changed.push(path || ".");
    }
    if (changed.length === 0) continue;
    const subject = `${gap.intent}#${criterion}`;
    const message = `${subject} was observed satisfied at ${gap.observed_at}; changed since: ${listed(changed)}`;
    findings.push(finding("gap_stale", subject, message, gap.at("conditions", index)));
  }
  return findings;
}

async function critiqueFindings(intent: Intent, critique: Critique, ask: Questions): Promise<Finding[]> {
  const { reviewed_at } = critique;
  const findings = reviewed_at && !await ask.commitOf(reviewed_at)
    ? [unknownCommit(critique, "reviewed_at", reviewed_at)]
    : [];
  const then = isNamed(critique.reviewed_by) ? await ask.critiqued(intent, critique) : null;
  if (!then) return findings;
  const words = (text: string): string => text.split(/\s+/).join(" ");
  const seen = new Map(then.satisfaction.map(({ id, criterion }) => [id, words(criterion)]));
  const unseen = intent.satisfaction.filter(({ id, criterion }) => seen.get(id) !== words(criterion));
  if (!unseen[0]) return findings;
  const message = `added or reworded since the critique was written in ${shortId(then.commit)}: ${
    listed(unseen.map(({ id }) => id))
  }`;
  const place = intent.at("satisfaction", intent.satisfaction.indexOf(unseen[0]));
  return [...findings, finding("critique_stale", intent.id, message, place)];
}

export async function historyFindings(
  plan: Plan,
  dir: string,
  snapshot: Snapshot,
  history: History,
): Promise<Finding[]> {
  const ask = questions(history, snapshot, dir);
  const results = await inBatches(liveIntents(plan), async (intent) => {
    const [gap, critique] = [plan.gaps.get(intent.id), plan.critiques.get(intent.id)];
    return (await Promise.all([
      gap ? gapFindings(gap, ask) : [],
      critique ? critiqueFindings(intent, critique, ask) : [],
    ])).flat();
  }, 128);
  return results.flat();
}
