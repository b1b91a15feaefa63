// Gitea gives every secret to every branch. So the jobs run in a second, locked repository, which polls this one.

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
import { EMPTY_CLONE, indented, type Recipe, type Site } from "./recipe.ts";

const PATH = ".countersign/gitea-jobs.yml";

function workflow(site: Site): string {
  return `# Reviews every pull request of REPOSITORY, answers there, and keeps the signed result on its branch ${LEDGER_BRANCH}.
#
# Gitea gives every secret to every branch. So this runs in a repository of its own, to which only owners can write,
# as .gitea/workflows/countersign.yml.
name: Countersign
on:
  schedule:
    - cron: "*/5 * * * *"
  workflow_dispatch:
env:
  FORGE_URL: \${{ github.server_url }}
  REPOSITORY: ${site.repository ? yamlText(site.repository) : "${{ vars.COUNTERSIGN_REPOSITORY }}"}
${ROOT_VARIABLE}
jobs:
${firstJobs(site, 3)}${runnerOf(site, "review")}
    steps:
${installSteps(site, 3)}${reviewerSteps(site)}      - name: Review
        env:
          COUNTERSIGN_FORGE_TOKEN: \${{ secrets.COUNTERSIGN_READ_TOKEN }}
${reviewerVariables(site)}        run: |
${indented(EMPTY_CLONE, 10)}
          countersign ci review --entries "$RUNNER_TEMP/entries" \\
            --forge gitea --forge-url "$FORGE_URL" --repository "$REPOSITORY"
${uploadStep(3)}

${signJob(site)}${runnerOf(site, "sign")}
    steps:
${installSteps(site, 3)}${downloadStep(3)}
      - name: Sign
        env:
          COUNTERSIGN_FORGE_TOKEN: \${{ secrets.COUNTERSIGN_WRITE_TOKEN }}
${secretLines(KEY_SECRETS)}        run: |
${indented(EMPTY_CLONE, 10)}
          countersign ci sign --entries "$RUNNER_TEMP/review/entries" \\
            --forge gitea --forge-url "$FORGE_URL" --repository "$REPOSITORY"
`;
}

function settings({ defaultBranch, repository }: Site, key: string): string[] {
  return [
    "make an account for CI that is no person's, and give it write access here",
    `make the private repository ${
      repository ?? "OWNER/NAME"
    }-countersign, to which only owners can write, and copy ${PATH} there as .gitea/workflows/countersign.yml`,
    ...repository ? [] : ["there, set the variable COUNTERSIGN_REPOSITORY to this one's OWNER/NAME"],
    "there, add two of the account's tokens as secrets: COUNTERSIGN_READ_TOKEN, which reads repository, issue and user, and COUNTERSIGN_WRITE_TOKEN, which also writes repository and issue",
    `there, add the model's API key as a secret, and ${key} as the secret COUNTERSIGN_SIGNING_KEY`,
    `here, protect ${LEDGER_BRANCH}: pushes on, force pushes off`,
    `once this is on ${defaultBranch}, protect that too: no direct push, and the check countersign, for administrators too`,
  ];
}

export const GITEA: Recipe = {
  name: "Gitea",
  path: PATH,
  files: (site) => new Map([[PATH, workflow(site)]]),
  settings,
};
