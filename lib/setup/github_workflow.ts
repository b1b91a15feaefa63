// The GitHub workflow that `init --ledger` writes, and the settings it relies on.

import { LEDGER_BRANCH } from "../ledger/branch/refs.ts";
import { yamlText } from "../text/yaml.ts";
import type { Forge } from "./forge.ts";

const INSTALL = `      - name: Install countersign
        env:
          COUNTERSIGN_RELEASE: \${{ vars.COUNTERSIGN_RELEASE }}
        run: |
          if command -v countersign >/dev/null; then exit 0; fi
          release=\${COUNTERSIGN_RELEASE:?set this repository variable to the URL of a release}
          curl -fsSL -o "$RUNNER_TEMP/install.sh" "$release/install.sh"
          sh "$RUNNER_TEMP/install.sh" "$release" "$RUNNER_TEMP/bin"
          echo "$RUNNER_TEMP/bin" >>"$GITHUB_PATH"`;

const FETCH = `      - name: Fetch the request, without checking it out
        env:
          DEFAULT_BRANCH: \${{ github.event.repository.default_branch }}
          REQUEST: \${{ github.event.pull_request.number }}
          TOKEN: \${{ github.token }}
        run: |
          git remote set-head origin "$DEFAULT_BRANCH"
          if [ -z "$REQUEST" ]; then exit 0; fi
          helper="!echo username=x-access-token; echo password=\\$TOKEN; :"
          git -c credential.helper="$helper" fetch --no-tags origin "refs/pull/$REQUEST/head"`;

function workflow(defaultBranch: string): string {
  return `# Reviews every pull request, and keeps the signed result on the branch ${LEDGER_BRANCH}.
#
# pull_request_target runs the default branch's copy of this file, with secrets, also for forks and bots.
# So never check out a request here, and never run anything of its.
# There is no concurrency group: a cancelled run could lose a block.
name: Countersign
on:
  pull_request_target:
    types: [opened, synchronize, reopened, edited]
  merge_group:
  push:
    branches: [${yamlText(defaultBranch)}]
permissions: {}
jobs:
  # Runs the agent. It has no signing key, and cannot write.
  review:
    if: github.event_name != 'merge_group'
    runs-on: ubuntu-latest
    environment: countersign-review
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
${INSTALL}
${FETCH}
      # Install the agent that countersign.yaml names here, at a fixed version:
      # - run: npm install --global PACKAGE@VERSION
      - name: Review
        env:
          # Keep the one that your agent reads.
          ANTHROPIC_API_KEY: \${{ secrets.ANTHROPIC_API_KEY }}
          CODEX_API_KEY: \${{ secrets.CODEX_API_KEY }}
          GEMINI_API_KEY: \${{ secrets.GEMINI_API_KEY }}
        run: |
          # Status 1 is a block, which the next job signs and reports.
          countersign run verdicts --range auto --entries "$RUNNER_TEMP/entries" || [ $? -eq 1 ]
          countersign run validations --range auto --entries "$RUNNER_TEMP/entries" --append || [ $? -eq 1 ]
          countersign run intents --range auto --entries "$RUNNER_TEMP/entries" --append || [ $? -eq 1 ]
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: countersign-entries
          path: \${{ runner.temp }}/entries
          if-no-files-found: ignore
          overwrite: true

  # The required check. It runs no agent. It always runs, because a skipped job counts as a success.
  countersign:
    needs: review
    if: always()
    runs-on: ubuntu-latest
    # A merge queue runs the request's copy of this file, so there it has no key and only checks.
    environment: \${{ github.event_name != 'merge_group' && 'countersign-sign' || '' }}
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: \${{ github.event_name != 'merge_group' }}
${INSTALL}
${FETCH}
      - if: github.event_name != 'merge_group'
        # There is nothing to download after a review that failed. The check says what is missing.
        continue-on-error: true
        uses: actions/download-artifact@v4
        with:
          name: countersign-entries
          path: \${{ runner.temp }}/review
      - name: Sign and push
        if: github.event_name != 'merge_group'
        env:
          COUNTERSIGN_SIGNING_KEY: \${{ secrets.COUNTERSIGN_SIGNING_KEY }}
        run: |
          if [ ! -s "$RUNNER_TEMP/review/entries" ]; then exit 0; fi
          trap 'rm -f "$RUNNER_TEMP/key"' EXIT
          (umask 077 && printf '%s\\n' "\${COUNTERSIGN_SIGNING_KEY:?set this secret in countersign-sign}" >"$RUNNER_TEMP/key")
          countersign ledger add "$RUNNER_TEMP/review/entries" --range auto --key "$RUNNER_TEMP/key"
          countersign ledger push
      - name: Check
        if: always()
        run: countersign check --range auto --format github
`;
}

function settings(defaultBranch: string, key: string): string[] {
  return [
    "set the repository variable COUNTERSIGN_RELEASE to the URL of a countersign release",
    `make the environments countersign-review and countersign-sign, each limited to the branch ${defaultBranch}`,
    "put the model's API key in countersign-review, as a secret",
    `put ${key} in countersign-sign, as the secret COUNTERSIGN_SIGNING_KEY`,
    `add a ruleset for ${LEDGER_BRANCH} that blocks force pushes and deletion`,
    `once this is on ${defaultBranch}, require the check countersign there, and block force pushes`,
  ];
}

export const GITHUB: Forge = { name: "GitHub", path: ".github/workflows/countersign.yml", workflow, settings };
