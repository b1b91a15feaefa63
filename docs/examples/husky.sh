#!/bin/sh
# Run this once, after `npx husky init`.
echo 'countersign check --staged' >>.husky/pre-commit
cat >>.husky/prepare-commit-msg <<'END'
countersign trailers --prepare "$1" || true
END
cat >>.husky/commit-msg <<'END'
countersign trailers "$1"
countersign check --message "$1"
END
