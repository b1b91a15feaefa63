// A scratch repository that borrows the real one's objects: nothing is written to the real one, and no merge driver or
// setting of its config takes part.

import { join } from "node:path";
import { exists, remove, writeAtomically } from "../runtime/files.ts";
import { Refusal } from "../runtime/refusal.ts";
import { temporaryFolder } from "../runtime/shell.ts";
import { byteString } from "../text/encoding.ts";
import { FETCH_THE_CONTENTS } from "./remedies.ts";
import { Repository } from "./repository.ts";
import { git } from "./run.ts";

export type ScratchGit = (args: readonly string[], input?: string) => Promise<string>;

export async function withScratch<T>(
  repository: Repository,
  work: (git: ScratchGit, folder: string) => Promise<T>,
): Promise<T> {
  const scratch = temporaryFolder(repository.shell.env);
  try {
    const extension = repository.objectFormat === "sha1"
      ? ""
      : `[extensions]\nobjectformat=${repository.objectFormat}\n`;
    const files = {
      HEAD: "ref: refs/heads/none\n",
      config:
        `[core]\nrepositoryformatversion=1\nbare=true\nattributesFile=/dev/null\n[user]\nname=-x\nemail=x\n${extension}`,
      "refs/.keep": "",
      "objects/info/alternates": `${join(repository.commonDir, "objects")}\n`,
    };
    for (const [name, text] of Object.entries(files)) writeAtomically(join(scratch, name), text);
    const shallow = join(repository.commonDir, "shallow");
    if (exists(shallow)) Deno.copyFileSync(shallow, join(scratch, "shallow"));
    const run: ScratchGit = async (args, input) =>
      byteString(await git(repository.shellAt(scratch), args, { input, isolated: true, env: { GIT_DIR: scratch } }));
    return await work(run, scratch);
  } catch (error) {
    if (!repository.partial) throw error;
    throw new Refusal(`a merge is judged by making it again, from contents that are not here; ${FETCH_THE_CONTENTS}`);
  } finally {
    remove(scratch);
  }
}

/** What a commit's own attributes say of each path: `set`, `unset`, `unspecified`, or the value. */
export async function attributeIn(
  run: ScratchGit,
  commit: string,
  name: string,
  paths: readonly string[],
): Promise<string[]> {
  await run(["read-tree", commit]);
  const input = paths.map((path) => `${path}\0`).join("");
  const fields = (await run(["check-attr", "--cached", "--stdin", "-z", name], input)).split("\0");
  return paths.map((_, index) => fields[index * 3 + 2] ?? "unspecified");
}
