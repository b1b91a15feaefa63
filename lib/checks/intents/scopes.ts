// The paths that an issue may change.

import { pathspecFault, pathspecMatcher } from "../../git/pathspec.ts";
import type { GitPath } from "../../text/git_path.ts";
import { insidePath, parentOf } from "../../text/paths.ts";
import type { Issue } from "./records/records.ts";

/** Each issue whose scope equals or lies inside another's, with one such other. Each path is climbed once. */
export function overlapsIn(issues: readonly Issue[]): { first: Issue; second: Issue; path: string }[] {
  if (issues.length < 2) return [];
  const scopes = issues.flatMap((issue) =>
    issue.scope.filter(Boolean).map((path) => ({ issue, path: insidePath(path.replace(/\/\*\*?$/, "")) ?? path }))
  );
  const owners = new Map<string, Issue>();
  for (const { issue, path } of scopes) if (!owners.has(path)) owners.set(path, issue);
  const found = new Map<string, { first: Issue; second: Issue; path: string }>();
  for (const { issue, path } of scopes) {
    for (let above: string | null = path; above !== null; above = above === "" ? null : parentOf(above)) {
      const owner = owners.get(above) ?? issue;
      const [first, second] = owner.id < issue.id ? [owner, issue] : [issue, owner];
      if (owner !== issue) found.set(`${first.id} ${second.id}`, { first, second, path });
    }
  }
  return [...found.values()];
}

/** An issue that states no scope is held to none. */
export function scopeMatcher({ scope }: Pick<Issue, "scope">): (path: GitPath) => boolean {
  const written = scope.filter(Boolean).map((path) => path.replace(/^\.?\/(?=.)/, ""));
  const pathspecs = written.flatMap((path) => path.includes("**") ? [`:(glob)${path}`] : [path]).filter((path) =>
    !pathspecFault(path)
  );
  const matches = pathspecMatcher(pathspecs);
  return (path) => written.length === 0 || (pathspecs.length > 0 && matches(path));
}
