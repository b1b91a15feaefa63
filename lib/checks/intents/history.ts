// What the rules ask of git. However many records there are, the answers take three git processes.

import { lastWritten } from "../../git/last_written.ts";
import type { Repository } from "../../git/repository.ts";
import { memoized, once } from "../../runtime/memoized.ts";
import { byteString, decodeText } from "../../text/encoding.ts";
import { insidePath } from "../../text/paths.ts";
import type { Tree } from "../../tree/tree.ts";
import { parseRecord } from "./records/parse.ts";
import type { Critique, Intent } from "./records/records.ts";

export interface History {
  readonly repository: Repository;
  /** The commit that the tree is, or stands on. */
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

export function questions({ repository, commit: now }: History, tree: Tree, dir: string) {
  const differs = async (name: string, path: string): Promise<boolean> => {
    const [then, current] = await Promise.all([repository.read(name), tree.read(path)]);
    if (then?.type === "tree") return then.id !== (await repository.identify(`${now}:${path}`))?.id;
    if ("fault" in current) return current.cause === "absent" || current.cause === "directory";
    return !then?.bytes || comparable(then.bytes) !== comparable(current);
  };
  const written = once(() => lastWritten(repository, now, `${dir}/critiques`));
  return {
    /** Only an id names the same commit tomorrow, and in another clone. */
    commitOf: memoized((id: string) => repository.commitWithId(id)),
    async pathAt(commit: string, source: string): Promise<string | null> {
      for (const path of pathsOf(source)) if (await repository.identify(`${commit}:${path}`)) return path;
      return null;
    },
    changedSince: (commit: string, path: string) => differs(`${commit}:${path}`, path),
    /** The intent as it was when its critique was last written; null when it is the same now, or unknown. */
    async critiqued(intent: Intent, critique: Critique) {
      if (await differs(`${now}:${critique.file}`, critique.file)) return null;
      const commit = (await written()).get(critique.file);
      if (commit === undefined || !await differs(`${commit}:${intent.file}`, intent.file)) return null;
      const names = [intent.file, intent.file.replace(/\.yaml$|\.yml$/, (end) => end === ".yml" ? ".yaml" : ".yml")];
      const bytes = (await Promise.all(names.map((name) => repository.read(`${commit}:${name}`)))).find(Boolean)?.bytes;
      if (!bytes) return { commit, satisfaction: [] };
      const { record } = parseRecord("intent", intent.file, comparable(bytes));
      return record && { commit, satisfaction: record.satisfaction };
    },
  };
}

export type Questions = ReturnType<typeof questions>;
