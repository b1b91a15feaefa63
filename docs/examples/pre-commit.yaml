# .pre-commit-config.yaml
default_install_hook_types: [pre-commit, commit-msg]
repos:
  - repo: COUNTERSIGN_GIT_URL
    rev: COMMIT_OR_TAG
    hooks:
      - id: countersign
      - id: countersign-trailers
      - id: countersign-message
