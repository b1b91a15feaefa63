# .github/workflows/countersign.yml. Replace OWNER with the account that holds countersign's source.
name: Reviews
on:
  pull_request:
  merge_group:
  push:
    branches: [main]
permissions:
  contents: read
jobs:
  countersign:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: OWNER/countersign@main
