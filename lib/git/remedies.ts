// The commands that complete a clone. Nothing here ever fetches by itself.

export const FETCH_THE_REST =
  "fetch the rest with `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'` " +
  "(GitHub Actions: `fetch-depth: 0`; GitLab CI: `GIT_DEPTH: 0`)";

export const FETCH_THE_BRANCHES = "fetch the branches with `git fetch origin '+refs/heads/*:refs/remotes/origin/*'`";

export const FETCH_THE_CONTENTS =
  "this is a partial clone, so fetch the contents with `git fetch --refetch --no-filter`, or clone without --filter";
