// The git command that started this hook. Git tells a hook neither that it amends, nor how it will clean the message,
// but on Linux its command line can be read.

import { basename } from "node:path";

export interface Invocation {
  /** `commit`, `merge`, `rebase`… */
  readonly command: string;
  /** By long name. A flag has "", and one that was negated has null. */
  readonly options: ReadonlyMap<string, string | null>;
}

const GLOBALS_WITH_VALUE = ["-c", "-C", "--git-dir", "--work-tree", "--namespace", "--config-env", "--attr-source"];
const WITH_VALUE = [
  ...["message", "file", "reuse-message", "reedit-message", "template", "cleanup", "fixup", "squash"],
  ...["author", "date", "trailer", "pathspec-from-file"],
];
const FLAGS = ["all", "allow-empty", "allow-empty-message", "amend", "edit", "verbose"];
const SHORT: Record<string, string> = {
  m: "message",
  F: "file",
  C: "reuse-message",
  c: "reedit-message",
  t: "template",
  e: "edit",
  v: "verbose",
};

/** Git takes any unambiguous start of a long name. */
function longName(written: string): string {
  const known = [...WITH_VALUE, ...FLAGS];
  const [only, another] = known.filter((name) => name.startsWith(written));
  return known.includes(written) || only === undefined || another !== undefined ? written : only;
}

export function parseInvocation(argv: readonly string[]): Invocation {
  const words = argv.slice(1);
  while (words[0]?.startsWith("-")) words.splice(0, GLOBALS_WITH_VALUE.includes(words[0]) ? 2 : 1);
  const command = words.shift() ?? "";
  const options = new Map<string, string | null>();
  for (let word; (word = words.shift()) !== undefined && word !== "--";) {
    const [, negated, written, value] = /^--(no-)?([^=]+)(?:=([^]*))?$/.exec(word) ?? [];
    if (written !== undefined) {
      const name = longName(written);
      options.set(name, negated ? null : value ?? (WITH_VALUE.includes(name) ? words.shift() ?? "" : ""));
      continue;
    }
    // The values of -S and -u are optional, and joined to them.
    const letters = word.startsWith("-") ? [...word.slice(1).replace(/^([^mFCct]*?)[Su][^]*/, "$1")] : [];
    for (let letter; (letter = letters.shift()) !== undefined;) {
      const name = SHORT[letter] ?? letter;
      options.set(name, WITH_VALUE.includes(name) ? letters.splice(0).join("") || (words.shift() ?? "") : "");
    }
  }
  return { command, options };
}

/** Null where there is no /proc, or the nearest git among this process's ancestors works in another repository. */
export function hookInvocation(top: string): Invocation | null {
  try {
    for (let pid = Deno.ppid; pid > 1;) {
      const argv = Deno.readTextFileSync(`/proc/${pid}/cmdline`).split("\0").slice(0, -1);
      if (basename(argv[0] ?? "") === "git") {
        return Deno.readLinkSync(`/proc/${pid}/cwd`) === top ? parseInvocation(argv) : null;
      }
      pid = Number(/^PPid:\s*(\d+)/m.exec(Deno.readTextFileSync(`/proc/${pid}/status`))?.[1]);
    }
  } catch {
    // Another system, or another user's process.
  }
  return null;
}
