// Where one anchor's record is written, kept while it is replaced, and locked.

import { dirname, join } from "node:path";
import { recordFolder } from "../../checks/validations/records/folder.ts";
import { RECORD_FILES } from "../../checks/validations/records/formats.ts";
import { type Broken, readValidation, type Validation } from "../../checks/validations/records/record.ts";
import { exists, remove, withLock, writeAtomically, writeRecord } from "../../runtime/files.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { homeFolder } from "../../runtime/shell.ts";
import { isAnchorId } from "../../source/anchor_id.ts";
import { sha256 } from "../../text/digest.ts";
import { pathToWrite } from "../../tree/path_to_write.ts";
import { workTree } from "../../tree/work_tree.ts";
import type { Workspace } from "../../tree/workspace.ts";

type RecordFile = typeof RECORD_FILES[number];
export type RecordBytes = ReadonlyMap<RecordFile, Uint8Array>;

export interface RecordStore {
  read(): Promise<Validation | Broken>;
  /** The last record that was set aside. */
  readKept(): Promise<Validation | Broken>;
  bytes(): Promise<RecordBytes>;
  write(name: RecordFile, text: string): void;
  remove(name: RecordFile): void;
  keep(bytes: RecordBytes): void;
  /** Puts back exactly these files. The summary goes last, so that no state in between passes. */
  restore(bytes: RecordBytes): void;
}

/** Under the git directory; without one, in the user's cache. */
function stateDirectory({ root, shell: { env }, enclosing, repository }: Workspace): string {
  if (repository) return repository.privatePath("validations");
  const name = `validations-${sha256(root).slice(0, 16)}`;
  const cache = env.get("XDG_CACHE_HOME") || join(homeFolder(env), ".cache");
  return enclosing?.privatePath(name) ?? join(cache, "countersign", name);
}

/** Runs `work` while no other process can write this anchor's record. */
export function withRecord<T>(
  workspace: Workspace,
  dir: string,
  id: string,
  work: (store: RecordStore) => Promise<T>,
): Promise<T> {
  const state = stateDirectory(workspace);
  // A record that lies under its very id stays there.
  const folder = isAnchorId(id) && exists(join(workspace.root, dir, id)) ? id : recordFolder(id);
  const directory = `${dir}/${folder}`;
  const pathOf = (name: string): string => {
    const path = pathToWrite(workspace.root, `${directory}/${name}`);
    if (!exists(dirname(path)) || Deno.lstatSync(dirname(path)).isDirectory) return path;
    throw new Refusal(`${directory} is not a real directory; move it out of the way`);
  };
  const put = (pathFor: (name: string) => string, bytes: RecordBytes): void => {
    for (const name of RECORD_FILES.toReversed()) {
      const contents = bytes.get(name);
      if (contents) writeAtomically(pathFor(name), contents);
      else remove(pathFor(name));
    }
  };
  const store: RecordStore = {
    read: () => readValidation(workspace.onDisk(), directory, id),
    readKept: () => readValidation(workTree(state, null), `previous/${folder}`, id),
    async bytes() {
      const files = await Promise.all(
        RECORD_FILES.map(async (name) => [name, await workspace.onDisk().read(`${directory}/${name}`)] as const),
      );
      return new Map(files.flatMap(([name, bytes]) => "fault" in bytes ? [] : [[name, bytes]]));
    },
    write: (name, text) => writeRecord(pathOf(name), text),
    remove: (name) => remove(pathOf(name)),
    keep: (bytes) => put((name) => join(state, "previous", folder, name), bytes),
    restore(bytes) {
      put(pathOf, bytes);
      const path = dirname(pathOf("summary.json"));
      if (exists(path) && [...Deno.readDirSync(path)].length === 0) remove(path);
    },
  };
  return withLock(join(state, "locks", recordFolder(id).toLowerCase()), () => work(store));
}
