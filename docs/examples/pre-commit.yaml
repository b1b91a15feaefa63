# .pre-commit-config.yaml, for the countersign on PATH. pre-commit-pinned.yaml needs none.
default_install_hook_types: [pre-commit, prepare-commit-msg, commit-msg]
repos:
  - repo: COUNTERSIGN_GIT_URL
    rev: COMMIT_OR_TAG
    hooks:
      - id: countersign-system
      - id: countersign-prepare-system
      - id: countersign-trailers-system
      - id: countersign-message-system
