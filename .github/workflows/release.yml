name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: write
jobs:
  release:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: scripts/deno task release --all
      - run: sh scripts/install.sh dist/release dist && scripts/example
      - run: gh release create "$GITHUB_REF_NAME" --generate-notes dist/release/*
        env:
          GH_TOKEN: ${{ github.token }}
