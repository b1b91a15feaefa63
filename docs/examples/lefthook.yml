pre-commit:
  commands:
    countersign:
      run: countersign check --staged
commit-msg:
  commands:
    countersign:
      run: countersign trailers "{1}" && countersign check --message "{1}"
