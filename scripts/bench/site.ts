// A generated repository's directory, and the seeded randomness that fills it.

import { dirname, join } from "node:path";
import { feed } from "../../lib/runtime/feed.ts";

const SEED = 20260302;
const WORDS = "queue worker limit retry order batch lease token cursor buffer window commit record stream signal budget"
  .split(" ");

/** Fixed, so that commits have the same ids everywhere. */
export const GIT_ENV = {
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "Fixture",
  GIT_AUTHOR_EMAIL: "fixture@example.com",
  GIT_AUTHOR_DATE: "2026-03-02T10:00:00Z",
  GIT_COMMITTER_NAME: "Fixture",
  GIT_COMMITTER_EMAIL: "fixture@example.com",
  GIT_COMMITTER_DATE: "2026-03-02T10:00:00Z",
};

export interface Site {
  readonly dir: string;
  /** A whole number from 0 up to, but not, `bound`. */
  below(bound: number): number;
  words(count: number): string;
  write(path: string, text: string): void;
  git(args: string[], input?: string): Promise<string>;
  commitAll(): Promise<string>;
}

export async function newSite(dir: string): Promise<Site> {
  let state = SEED;
  const below = (bound: number): number => Math.floor((state = state * 48271 % 2147483647) / 2147483647 * bound);
  async function git(args: string[], input = ""): Promise<string> {
    const options = { cwd: dir, env: GIT_ENV, stdin: "piped", stdout: "piped" } as const;
    const child = new Deno.Command("git", { ...options, args: ["-c", "gc.auto=0", ...args] }).spawn();
    const [{ success, stdout }] = await Promise.all([child.output(), feed(child.stdin, input)]);
    if (!success) throw new Error(`git ${args[0]} failed`);
    return new TextDecoder().decode(stdout).trim();
  }
  Deno.mkdirSync(dir, { recursive: true });
  await git(["init", "-q", "-b", "main"]);
  return {
    dir,
    below,
    git,
    words: (count) => Array.from({ length: count }, () => WORDS[below(WORDS.length)]).join(" "),
    write(path, text) {
      Deno.mkdirSync(dirname(join(dir, path)), { recursive: true });
      Deno.writeTextFileSync(join(dir, path), text);
    },
    async commitAll() {
      await git(["-c", "core.bigFileThreshold=1", "add", "-A"]);
      await git(["commit", "-qm", "Generate"]);
      return git(["rev-parse", "HEAD"]);
    },
  };
}

/** Files with no marker in them, of about a kilobyte each. */
export function writeFiller(site: Site, count: number): void {
  for (let index = 0; index < count; index++) {
    const lines = Array.from({ length: 16 }, (_, line) => `export const value${line} = "${site.words(6)}";\n`);
    site.write(`packages/p${Math.floor(index / 100)}/f${index}.ts`, lines.join(""));
  }
}
