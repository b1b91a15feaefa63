// Git's own diff of texts that are in no repository, so that no attribute, driver or setting takes part.

import { join } from "node:path";
import { remove, writing } from "../runtime/files.ts";
import { type Environment, temporaryFolder } from "../runtime/shell.ts";
import { lossyText } from "../text/encoding.ts";
import { gitFailure, tryGit } from "./run.ts";

/** Null is "not there". */
export interface TextPair {
  readonly before: string | null;
  readonly after: string | null;
}

export interface TextDiff {
  /** Indexes into the pairs. They differ where a text that went is much like one that came. */
  readonly from: number;
  readonly to: number;
  readonly hunks: string;
}

const OPTIONS = ["--no-index", "--text", "--no-prefix", "--no-ext-diff", "--no-textconv", "-M", "-l5000"];

/** A pair of equal texts is left out. */
export async function diffTexts(pairs: readonly TextPair[], env: Environment): Promise<TextDiff[]> {
  const folder = temporaryFolder(env);
  try {
    writing(folder, () => {
      for (const side of ["before", "after"] as const) {
        Deno.mkdirSync(join(folder, side));
        for (const [index, { [side]: text }] of pairs.entries()) {
          if (text !== null) Deno.writeTextFileSync(join(folder, side, String(index)), text);
        }
      }
    });
    const options = { isolated: true, env: { GIT_DIR: join(folder, "none") } };
    const { code, stdout, stderr } = await tryGit(
      { cwd: folder, env },
      ["diff", ...OPTIONS, "before", "after"],
      options,
    );
    if (code > 1 || (code === 1 && stdout.length === 0)) throw gitFailure("diff", stderr);
    return `\n${lossyText(stdout)}`.slice(0, -1).split("\ndiff --git ").slice(1).map((section) => {
      const [, from, to] = /^\w+\/(\d+) \w+\/(\d+)/.exec(section) ?? [];
      if (from === undefined) throw new Error("git diff printed a header of another form");
      const start = section.indexOf("\n@@ ");
      return { from: Number(from), to: Number(to), hunks: start < 0 ? "" : section.slice(start + 1) };
    });
  } finally {
    remove(folder);
  }
}
