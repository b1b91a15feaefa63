// The diff of each file of a change. It is made from the blobs, so that no attribute or driver can hide one.

import type { FileChange } from "../../git/change.ts";
import { SUBMODULE } from "../../git/files/listings.ts";
import type { Repository } from "../../git/repository.ts";
import { diffTexts } from "../../git/text_diff.ts";
import { inBatches } from "../../runtime/batches.ts";
import { grouped } from "../../runtime/grouped.ts";
import { LIMITS, tooLarge } from "../../runtime/limits.ts";
import { textOfPath } from "../../text/git_path.ts";
import { asText } from "./as_text.ts";
import { generatedAmong } from "./generated.ts";

export interface FileDiff {
  readonly path: string;
  readonly oldPath: string;
  readonly header: string;
  readonly hunks: string;
  readonly renamed: boolean;
  /** Of the new version. */
  readonly bytes: number;
  /** Why the new version's contents are not in the diff. */
  readonly unread: string | null;
}

interface Version {
  readonly text: string | null;
  readonly bytes: number;
  readonly reading?: string | null;
  readonly unread?: string;
}

const ABSENT = "000000";

async function versionOf(repository: Repository, path: string, mode: string, id: string): Promise<Version> {
  if (mode === ABSENT) return { text: null, bytes: 0 };
  if (mode === SUBMODULE) return { text: `submodule at ${id}\n`, bytes: 0, unread: "a submodule" };
  const blob = await repository.blob(id);
  const shown = blob && asText(blob, path);
  if (!blob || !shown) {
    const unread = blob ? `binary file, ${blob.length} bytes` : tooLarge(LIMITS.fileBytes);
    return { text: `${unread}, ${id}\n`, bytes: blob?.length ?? 0, unread };
  }
  const isPointer = shown.text.startsWith("version https://git-lfs.");
  return { ...shown, bytes: blob.length, unread: isPointer ? "kept in Git LFS" : undefined };
}

const nameOf = ({ path }: FileChange): string => JSON.stringify(textOfPath(path)).slice(1, -1);

function headerOf(from: FileChange, to: FileChange): string[] {
  const modes = from.oldMode === to.newMode ? [] : [`mode ${from.oldMode} -> ${to.newMode}`];
  if (from !== to) return [`rename from ${nameOf(from)}`, `rename to ${nameOf(to)}`, ...modes];
  return [
    `--- ${from.oldMode === ABSENT ? "/dev/null" : `a/${nameOf(from)}`}`,
    `+++ ${to.newMode === ABSENT ? "/dev/null" : `b/${nameOf(to)}`}`,
    ...modes,
  ];
}

/** Each added file that is, byte for byte, one that was removed. These need not be read. */
function movesIn(files: readonly FileChange[], unread: ReadonlySet<FileChange>): Map<FileChange, FileChange> {
  const removed = grouped(files.filter((file) => file.newMode === ABSENT && !unread.has(file)), ({ oldId }) => [oldId]);
  const moves = new Map<FileChange, FileChange>();
  for (const added of files.filter(({ oldMode }) => oldMode === ABSENT)) {
    const source = removed.get(added.newId)?.shift();
    if (source) moves.set(added, source);
  }
  return moves;
}

/** The removed files that a reviewer may never have read. Under a new name, one is shown or listed as a new file is. */
async function unreadAmong(
  repository: Repository,
  files: readonly FileChange[],
  base: string | null,
): Promise<Set<FileChange>> {
  const removed = files.some(({ oldMode }) => oldMode === ABSENT)
    ? files.filter(({ newMode }) => newMode === ABSENT)
    : [];
  if (removed.length === 0) return new Set();
  const generated = await generatedAmong(repository, base, removed.map(({ path }) => textOfPath(path)));
  const unread = await inBatches(removed, async (file) => {
    const path = textOfPath(file.path);
    return generated.has(path) || (await versionOf(repository, path, file.oldMode, file.oldId)).unread ? [file] : [];
  });
  return new Set(unread.flat());
}

/** `base` is the commit whose attributes say what is generated. */
export async function fileDiffs(
  repository: Repository,
  files: readonly FileChange[],
  base: string | null = null,
): Promise<FileDiff[]> {
  const neverRead = await unreadAmong(repository, files, base);
  const moves = movesIn(files, neverRead);
  const moved = new Set([...moves].flat());
  const edits = await Promise.all(
    files.filter((file) => !moved.has(file)).map(async (file) => ({
      file,
      before: neverRead.has(file)
        ? { text: `a binary or generated file, ${file.oldId}\n`, bytes: 0 }
        : await versionOf(repository, textOfPath(file.path), file.oldMode, file.oldId),
      after: await versionOf(repository, textOfPath(file.path), file.newMode, file.newId),
    })),
  );
  const diffs = await diffTexts(
    edits.map(({ before, after }) => ({ before: before.text, after: after.text })),
    repository.shell.env,
  );
  const byTarget = new Map(diffs.map((diff) => [diff.to, diff]));
  const renamed = new Set(diffs.filter(({ from, to }) => from !== to).map(({ from }) => from));

  const shown: FileDiff[] = Array.from(moves, ([to, from]) => (
    {
      path: textOfPath(to.path),
      oldPath: textOfPath(from.path),
      header: headerOf(from, to).join("\n"),
      hunks: "",
      renamed: true,
      bytes: 0,
      unread: null,
    }
  ));
  for (const [index, edit] of edits.entries()) {
    if (renamed.has(index)) continue;
    const { file, after } = edit;
    const diff = byTarget.get(index);
    const source = edits[diff?.from ?? index] ?? edit;
    const header = headerOf(source.file, file);
    if (source.before.reading) header.push(`the old version is read as ${source.before.reading}`);
    if (after.reading) header.push(`the new version is read as ${after.reading}`);
    const isEdited = source.file.oldId !== file.newId;
    shown.push({
      path: textOfPath(file.path),
      oldPath: textOfPath(source.file.path),
      header: header.join("\n"),
      hunks: diff?.hunks ?? (isEdited ? "\\ the bytes differ, and read as the same text" : ""),
      renamed: source !== edit,
      bytes: after.bytes,
      unread: isEdited ? after.unread ?? null : null,
    });
  }
  return shown;
}

export const renderDiff = ({ header, hunks }: Pick<FileDiff, "header" | "hunks">): string =>
  hunks === "" ? header : `${header}\n${hunks}`;
