# These fetch the countersign of this revision, or build it.
- id: countersign
  name: countersign (validations and intents)
  entry: scripts/hook check --staged
  pass_filenames: false
  language: script
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
- id: countersign-prepare
  name: countersign (keep verdicts)
  entry: scripts/hook trailers --prepare
  language: script
  always_run: true
  stages: [prepare-commit-msg]
  minimum_pre_commit_version: "3.2.0"
- id: countersign-trailers
  name: countersign (add verdicts)
  entry: scripts/hook trailers
  language: script
  always_run: true
  stages: [commit-msg]
  minimum_pre_commit_version: "3.2.0"
- id: countersign-message
  name: countersign (verdicts)
  entry: scripts/hook check
  args: [--message]
  language: script
  always_run: true
  stages: [commit-msg]
  minimum_pre_commit_version: "3.2.0"

# These run the countersign on PATH. A config's top-level `files` or `exclude` withholds the message's file, which is
# then the one that git wrote last.
- id: countersign-system
  name: countersign (validations and intents)
  entry: countersign check --staged
  pass_filenames: false
  language: system
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
- id: countersign-prepare-system
  name: countersign (keep verdicts)
  entry: >-
    sh -c '
    git=$(git rev-parse --git-dir);
    newest=$(ls -t "$git/COMMIT_EDITMSG" "$git/MERGE_MSG" 2>/dev/null | head -n 1);
    countersign trailers --prepare "${1:-$newest}" || true' sh
  language: system
  always_run: true
  stages: [prepare-commit-msg]
  minimum_pre_commit_version: "3.2.0"
- id: countersign-trailers-system
  name: countersign (add verdicts)
  entry: >-
    sh -c '
    git=$(git rev-parse --git-dir);
    newest=$(ls -t "$git/COMMIT_EDITMSG" "$git/MERGE_MSG" 2>/dev/null | head -n 1);
    countersign trailers "${1:-$newest}"' sh
  language: system
  always_run: true
  stages: [commit-msg]
  minimum_pre_commit_version: "3.2.0"
- id: countersign-message-system
  name: countersign (verdicts)
  entry: >-
    sh -c '
    git=$(git rev-parse --git-dir);
    newest=$(ls -t "$git/COMMIT_EDITMSG" "$git/MERGE_MSG" 2>/dev/null | head -n 1);
    for last; do :; done;
    if [ "$last" = --message ]; then set -- "$@" "$newest"; fi;
    countersign check "$@"' sh
  args: [--message]
  language: system
  always_run: true
  stages: [commit-msg]
  minimum_pre_commit_version: "3.2.0"
