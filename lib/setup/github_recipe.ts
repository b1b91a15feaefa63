// GitHub: a relay that has no secret, and the trusted workflow that it wakes.

import { KEY_SECRETS } from "../forge/forge.ts";
import { LEDGER_BRANCH } from "../ledger/branch/refs.ts";
import { yamlText } from "../text/yaml.ts";
import {
  downloadStep,
  firstJobs,
  installSteps,
  reviewerSteps,
  reviewerVariables,
  ROOT_VARIABLE,
  runnerOf,
  secretLines,
  signJob,
  uploadStep,
} from "./actions_steps.ts";
import type { Recipe, Site } from "./recipe.ts";

const PATH = ".github/workflows/countersign.yml";

function relay({ branches }: Site): string {
  const patterns = branches.map((pattern) => yamlText(pattern.replaceAll(/[*?]+/g, "**")));
  return `# Wakes countersign.yml. These events run the author's copy of this file, so it has no secret and does nothing.
name: Countersign relay
on:
  pull_request:
    types: [opened, synchronize, reopened, edited, ready_for_review, closed]
  pull_request_review:
  pull_request_review_comment:
    types: [created]
  merge_group:
${patterns.length > 0 ? `  push:\n    branches: [${patterns.join(", ")}]\n` : ""}permissions: {}
jobs:
  relay:
    runs-on: ubuntu-latest
    steps:
      - run: "true"
`;
}

const IS_FOR_US =
  "github.event_name != 'issue_comment' || (github.event.issue.pull_request && contains(github.event.comment.body, 'countersign'))";

const CHECKOUT = `      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false`;

function workflow(site: Site): string {
  return `# Reviews every pull request, answers there, and keeps the signed result on the branch ${LEDGER_BRANCH}.
#
# These events run the default branch's copy of this file, with secrets. So never check out a request here.
name: Countersign
on:
  workflow_run:
    workflows: [Countersign relay]
    types: [completed]
  issue_comment:
    types: [created, edited]
  push:
    branches: [${yamlText(site.defaultBranch)}]
  # Finds what no event told of, and audits all history.
  schedule:
    - cron: "17 * * * *"
  workflow_dispatch:
permissions: {}
# Runs about one head wait for each other, so that it is reviewed once. None is cancelled, which could lose a block.
concurrency:
  group: countersign-\${{ github.event.workflow_run.head_sha || github.run_id }}
env:
${ROOT_VARIABLE}
jobs:
${firstJobs(site, 4, IS_FOR_US)}${runnerOf(site, "review")}
    environment: countersign-review
    permissions:
      contents: read
      pull-requests: read
    steps:
${CHECKOUT}
${installSteps(site, 4)}${reviewerSteps(site)}      - name: Review
        env:
          COUNTERSIGN_FORGE_TOKEN: \${{ github.token }}
${reviewerVariables(site)}        run: countersign ci review --entries "$RUNNER_TEMP/entries"
${uploadStep(4)}

${signJob(site)}${runnerOf(site, "sign")}
    environment: countersign-sign
    permissions:
      contents: write
      pull-requests: write
      statuses: write
    steps:
${CHECKOUT}
${installSteps(site, 4)}${downloadStep(4)}
      - name: Sign
        env:
          COUNTERSIGN_FORGE_TOKEN: \${{ github.token }}
${secretLines(KEY_SECRETS)}        run: countersign ci sign --entries "$RUNNER_TEMP/review/entries"
`;
}

function settings({ defaultBranch }: Site, key: string): string[] {
  return [
    `make the environments countersign-review and countersign-sign, each limited to the branch ${defaultBranch}`,
    "put the model's API key in countersign-review, as a secret",
    `put ${key} in countersign-sign, as the secret COUNTERSIGN_SIGNING_KEY`,
    `add a ruleset for ${LEDGER_BRANCH} that blocks force pushes and deletion`,
    `once this is on ${defaultBranch}, require the check countersign there, and block force pushes`,
  ];
}

export const GITHUB: Recipe = {
  name: "GitHub",
  path: PATH,
  files: (site) =>
    new Map([[PATH, workflow(site)], [
      ".github/workflows/countersign-relay.yml",
      relay(site),
    ]]),
  settings,
};
