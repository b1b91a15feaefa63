#!/bin/sh
# Run this once, after `npx husky init`.
echo 'countersign check --staged' >>.husky/pre-commit
cat >>.husky/commit-msg <<'END'
countersign trailers "$1"
countersign check --message "$1"
END
