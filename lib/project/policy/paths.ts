// Paths in the config that name nothing. A gate whose paths match no file is switched off, and looks on.

import type { Outcome, Scope } from "../../checks/check.ts";
import { type Finding, findingOf } from "../../findings/finding.ts";
import { rulesOf } from "../../findings/rule.ts";
import { isExclusion, pathspecFault, pathspecMatcher } from "../../git/pathspec.ts";
import { gitPathOf, textOfPath } from "../../text/git_path.ts";
import { nearest } from "../../text/nearest.ts";
import { isUnder, parentOf } from "../../text/paths.ts";

export const PATH_RULES = rulesOf("verdicts", {
  path_unmatched: {
    level: "warning",
    what: "A gate's path or rubric matches no file, and looks like a slip.",
    why: "The gate never applies to the files that were meant, or cannot be reviewed.",
    mend: "correct the path in the config",
  },
});

const finding = findingOf(PATH_RULES);

interface Reading {
  readonly cause: string;
  readonly specs: readonly string[];
}

function withoutBraces(spec: string): string[] {
  const [, before = "", choices, after = ""] = /^(.*?)\{([^{}]*)\}(.*)$/.exec(spec) ?? [];
  if (choices === undefined) return [spec];
  return choices.split(",").flatMap((choice) => withoutBraces(before + choice + after)).slice(0, 20);
}

const asGlob = (spec: string): string => spec.includes("**/") && !spec.startsWith(":") ? `:(glob)${spec}` : spec;

/** What its author may have meant by a pathspec. */
function* readingsOf(spec: string, files: readonly string[]): Generator<Reading> {
  if (spec.includes("{")) yield { cause: "git does not expand braces", specs: withoutBraces(spec).map(asGlob) };
  yield { cause: "it is one path, not a list", specs: spec.split(/[,;\s]+/).filter(Boolean) };
  yield { cause: "git separates folders with /", specs: [spec.replaceAll("\\", "/")] };
  if (spec.startsWith(":")) return;
  yield { cause: "letter case counts", specs: [`:(icase)${spec}`] };
  const names = new Set(
    files.flatMap((path) => [path, parentOf(path), parentOf(parentOf(path)), path.split("/")[0] ?? ""]),
  );
  const deeper = [...names].find((name) => name.endsWith(`/${spec.replace(/\/$/, "")}`));
  if (deeper) yield { cause: "paths start at the repository's root", specs: [deeper] };
  const near = nearest(spec, names, 2);
  if (near) yield { cause: "it may be misspelt", specs: [near] };
}

export async function unmatchedPaths(
  { tip: { tree }, policies: { proposed: policy } }: Scope,
): Promise<Pick<Outcome, "findings" | "notes">> {
  const { gates } = policy.config.verdicts;
  const findings: Finding[] = [];
  const notes: string[] = [];
  const { checklist } = policy.config.validations;
  if (checklist && "fault" in await tree.read(checklist)) notes.push(`the checklist ${checklist} does not exist`);
  if (gates.every(({ paths, rubric }) => paths.length + rubric.length === 0)) return { findings, notes };
  const files = await tree.files();
  const gitPaths = files.map(gitPathOf);
  const matchesSome = (specs: readonly string[]): boolean =>
    !specs.some(pathspecFault) && gitPaths.some(pathspecMatcher(specs));

  for (const [index, { name, paths, rubric }] of gates.entries()) {
    const report = async (
      key: string,
      position: number,
      written: string,
      fault: string,
      meant: Reading,
    ): Promise<void> => {
      const place = await policy.placeOf(["verdicts", "gates", index, key, position]);
      const sentence = `'${written}' of the gate ${name} ${fault}: ${meant.cause}`;
      const help = `write ${key}: ${JSON.stringify(meant.specs)}`;
      findings.push(finding("path_unmatched", name, sentence, place, { help, detail: written }));
    };
    const matches = pathspecMatcher(paths);
    for (const [position, spec] of paths.entries()) {
      if (isExclusion(spec)) continue;
      const exclusions = paths.filter(isExclusion);
      const meantToMatch = pathspecMatcher([asGlob(spec), ...exclusions]);
      const missed = asGlob(spec) === spec ? undefined : gitPaths.find((path) => meantToMatch(path) && !matches(path));
      if (missed) {
        const meant = { cause: "without :(glob), git's **/ needs at least one folder", specs: [asGlob(spec)] };
        await report("paths", position, spec, `misses ${textOfPath(missed)}`, meant);
      } else if (!matchesSome([spec])) {
        const meant = [...readingsOf(spec, files)].find(({ specs }) => matchesSome(specs));
        if (meant) await report("paths", position, spec, "matches no file", meant);
        else notes.push(`'${spec}' of the gate ${name} matches no file: it has moved, or does not exist yet`);
      }
    }
    for (const [position, path] of rubric.entries()) {
      if (files.some((file) => isUnder(file, path))) continue;
      const near = nearest(path, files, path.length > 8 ? 2 : 1);
      if (near) {
        await report("rubric", position, path, "does not exist", { cause: "it may be misspelt", specs: [near] });
      } else notes.push(`the rubric ${path} of the gate ${name} does not exist, so no reviewer can be run for it`);
    }
  }
  return { findings, notes };
}
