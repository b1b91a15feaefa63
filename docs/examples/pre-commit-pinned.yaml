# .pre-commit-config.yaml, for pre-commit or prek. The hooks get the countersign of that revision.
default_install_hook_types: [pre-commit, prepare-commit-msg, commit-msg]
repos:
  - repo: COUNTERSIGN_GIT_URL
    rev: COMMIT_OR_TAG
    hooks:
      - id: countersign
      - id: countersign-prepare
      - id: countersign-trailers
      - id: countersign-message
