// What the rules ask of git. However many records there are, the answers take three git processes.

import { writersOf } from "../../git/history/writers.ts";
import type { Repository } from "../../git/repository.ts";
import { memoized, once } from "../../runtime/memoized.ts";
import { byteString, decodeText } from "../../text/encoding.ts";
import { insidePath } from "../../text/paths.ts";
import type { Side } from "../check.ts";
import { pastPlans } from "./past_plans.ts";
import { isNamed } from "./plan.ts";
import type { Critique } from "./records/records.ts";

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

export function questions({ repository, commit: now }: History, { tree, cache }: Side, dir: string) {
  const differs = async (name: string, path: string): Promise<boolean> => {
    const [then, current] = await Promise.all([repository.read(name), tree.read(path)]);
    if (then?.type === "tree") return then.id !== (await repository.identify(`${now}:${path}`))?.id;
    if ("fault" in current) return current.cause === "absent" || current.cause === "directory";
    return !then?.bytes || comparable(then.bytes) !== comparable(current);
  };
  const writers = once(() => writersOf(repository, now, `${dir}/critiques`));
  const past = pastPlans(repository, dir, cache);
  return {
    /** Only an id names the same commit tomorrow, and in another clone. */
    commitOf: memoized((id: string) => repository.commitWithId(id)),
    async pathAt(commit: string, source: string): Promise<string | null> {
      for (const path of pathsOf(source)) if (await repository.identify(`${commit}:${path}`)) return path;
      return null;
    },
    changedSince: (commit: string, path: string) => differs(`${commit}:${path}`, path),
    judgedAt: past.judgedAt,
    /** The commit that first had this critique, whatever was resolved in it later; null if none has. */
    async firstWith({ file, intent, reviewed_at, reviewed_revision }: Critique): Promise<string | null> {
      let first = null;
      for (const commit of (await writers()).get(file) ?? []) {
        const then = await past.recordAt(commit, "critique", intent);
        if (!then || !isNamed(then.reviewed_by)) continue;
        if (then.reviewed_at === reviewed_at && then.reviewed_revision === reviewed_revision) first = commit;
      }
      return first;
    },
  };
}

export type Questions = ReturnType<typeof questions>;
