pre-commit:
  commands:
    countersign:
      run: countersign check --staged
prepare-commit-msg:
  commands:
    countersign:
      run: countersign trailers --prepare "{1}" || true
commit-msg:
  commands:
    countersign:
      run: countersign trailers "{1}" && countersign check --message "{1}"
