// Git's pathspecs, matched in process so that one listing of a range serves every gate.

import { type Fault, toByteString } from "../text/encoding.ts";
import type { GitPath } from "../text/git_path.ts";
import { insidePath } from "../text/paths.ts";

/** One step of a pattern: a single byte, or any run of the bytes it accepts. */
interface Step {
  readonly accepts: (char: string) => boolean;
  readonly repeats?: boolean;
  /** How many steps may be passed over at once: `**` and its slash can match no directory at all. */
  readonly skips?: number;
}

const CLASSES: Record<string, RegExp> = {
  alnum: /[a-z\d]/i,
  alpha: /[a-z]/i,
  digit: /\d/,
  lower: /[a-z]/,
  upper: /[A-Z]/,
  space: /[ \t\n\r]/,
  xdigit: /[a-f\d]/i,
};

function bracket(body: string): (char: string) => boolean {
  const negated = /^[!^]/.test(body);
  const members = [...body.slice(negated ? 1 : 0).matchAll(/\[:(\w+):\]|\\?(.)(?:-\\?(.))?/gs)];
  return (char) =>
    negated !==
      members.some(([, name, low = "", high = low]) =>
        name ? CLASSES[name]?.test(char) : char === low || (char >= low && char <= high)
      );
}

function stepsOf(pattern: string, glob: boolean): Step[] {
  const anyByte = (): boolean => true;
  const inName = glob ? (char: string) => char !== "/" : anyByte;
  return [...pattern.matchAll(/\*+|\[[!^]?\]?(?:\[:\w+:\]|[^\]]){0,200}?\]|\\?./gs)].flatMap((match): Step[] => {
    const [token] = match;
    if (token.startsWith("*")) {
      const after = pattern[match.index + token.length];
      const alone = token.length > 1 && (pattern[match.index - 1] ?? "/") === "/" && (after ?? "/") === "/";
      if (!glob || !alone) return [{ accepts: inName, repeats: true }];
      const run = { accepts: anyByte, repeats: true };
      return after ? [{ accepts: () => false, repeats: true, skips: 3 }, run] : [run];
    }
    if (token === "?") return [{ accepts: inName }];
    if (token.length <= 2) return [{ accepts: (char) => char === token.at(-1) }];
    const isMember = bracket(token.slice(1, -1));
    return [{ accepts: (char) => inName(char) && isMember(char) }];
  });
}

/** Follows every possible step at once, so no pattern can make it backtrack. */
function fits(steps: readonly Step[], path: string): boolean {
  let live = new Uint8Array(steps.length + 3);
  let next = new Uint8Array(steps.length + 3);
  live[0] = 1;
  for (let at = 0;; at++) {
    const char = path[at];
    let any = false;
    for (let index = 0; index < steps.length; index++) {
      const step = steps[index];
      if (!step || !live[index]) continue;
      if (step.repeats) live[index + 1] = live[index + (step.skips ?? 1)] = 1;
      if (char !== undefined && step.accepts(char)) any = Boolean(next[step.repeats ? index : index + 1] = 1);
    }
    if (char === undefined) return live[steps.length] === 1;
    if (!any) return false;
    [live, next] = [next, live.fill(0)];
  }
}

const MAGIC = new Set(["top", "exclude", "glob", "icase", "literal"]);

function parseOne(spec: string): { exclude: boolean; matches: (path: string) => boolean } | Fault {
  const [prefix = "", long, short = ""] = /^:(?:\(([^)]*)\)|([!^/]*):?)/.exec(spec) ?? [];
  const magic = long?.split(",").filter(Boolean) ?? (/[!^]/.test(short) ? ["exclude"] : []);
  const unknown = magic.find((word) => !MAGIC.has(word));
  if (unknown) return { fault: `'${spec}' uses the pathspec magic '${unknown}', which is not supported` };
  if (spec.startsWith("!")) return { fault: `'${spec}' would match nothing; a pathspec excludes with ':${spec}'` };
  const written = spec.slice(prefix.length);
  const inside = insidePath(written);
  if (inside === null || spec.length > 1000) return { fault: `'${spec}' is not a path inside the repository` };
  const fold = (text: string): string =>
    magic.includes("icase") ? text.replace(/[A-Z]/g, (c) => c.toLowerCase()) : text;
  const pattern = fold(toByteString(inside));
  const directory = `${pattern}/`;
  const wild = !magic.includes("literal") && /[*?[\\]/.test(pattern);
  const steps = wild ? stepsOf(pattern, magic.includes("glob")) : null;
  const ending = /^\*[^*?[\\]*$/.test(pattern) && !magic.includes("glob") ? pattern.slice(1) : null;
  const matches = (given: string): boolean => {
    const path = fold(given);
    if (pattern === "" || path === pattern || path.startsWith(directory)) return true;
    return steps !== null && (ending === null ? fits(steps, path) : path.endsWith(ending));
  };
  return { exclude: magic.includes("exclude"), matches };
}

/** Why a pathspec cannot be used, or null. */
export function pathspecFault(spec: string): string | null {
  const parsed = parseOne(spec);
  return "fault" in parsed ? parsed.fault : null;
}

/** Tests paths against pathspecs that `pathspecFault` accepts. No pathspec at all matches everything. */
export function pathspecMatcher(specs: readonly string[]): (path: GitPath) => boolean {
  const parsed = specs.map(parseOne).filter((spec) => "matches" in spec);
  const included = parsed.filter((spec) => !spec.exclude);
  const excluded = parsed.filter((spec) => spec.exclude);
  return (path) =>
    (included.length === 0 || included.some((spec) => spec.matches(path))) &&
    !excluded.some((spec) => spec.matches(path));
}

export function isExclusion(spec: string): boolean {
  const parsed = parseOne(spec);
  return "exclude" in parsed && parsed.exclude;
}
