// GitLab: the jobs run in a second, locked project, since any pipeline of this one would colour its branch's status.

import { WAITING_JOB } from "../forge/forge.ts";
import { LEDGER_BRANCH } from "../ledger/branch/refs.ts";
import { yamlText } from "../text/yaml.ts";
import { EMPTY_CLONE, indented, type Recipe, type Site } from "./recipe.ts";

const JOBS = ".gitlab/countersign.yml";
export const WAITING_FILE = ".gitlab/countersign-wait.yml";

function jobs({ repository, install, installReviewer }: Site): string {
  return `# Reviews every merge request of REPOSITORY, answers there, and keeps the signed result on its branch ${LEDGER_BRANCH}.
#
# Do not include this file. A second project, to which only owners belong, names it as its CI/CD configuration file.
variables:
  GIT_STRATEGY: none
  FORGE_URL: $CI_SERVER_URL
  REPOSITORY: ${repository ? yamlText(repository) : "$COUNTERSIGN_REPOSITORY"}

default:
  image: node:22-bookworm
  interruptible: false
  before_script:
    - |
      bin=$(mktemp -d)
${indented(install, 6)}
      PATH=$bin:$PATH
      cd "$(mktemp -d)"
${indented(EMPTY_CLONE, 6)}

# Runs the agent. It has no signing key, and cannot write.
countersign-review:
  environment:
    name: countersign-review
    action: access
  script:
${installReviewer && `${indented(installReviewer.replace(/^/gm, "- "), 4)}\n`}    - rm -f "$CI_PROJECT_DIR/entries"
    - countersign ci review --entries "$CI_PROJECT_DIR/entries" --repository "$REPOSITORY"
  artifacts:
    when: always
    paths: [entries]

# Runs no agent.
countersign-sign:
  needs: [countersign-review]
  when: always
  environment:
    name: countersign-sign
    action: access
  script:
    - countersign ci sign --entries "$CI_PROJECT_DIR/entries" --repository "$REPOSITORY"
`;
}

function waitingJob({ branches }: Site): string {
  const kept = branches.map((pattern) =>
    pattern.replace(/[^\w*?-]/g, "\\$&").replaceAll("*", ".*").replaceAll("?", ".")
  );
  const isKept = kept.length > 0 ? ` || $CI_COMMIT_BRANCH =~ /^(${kept.join("|")})$/` : "";
  return `# Holds a request's pipeline until countersign's status is in it. countersign then starts this job.
#
# A job of the stage .post joins the pipelines that the project has, and never makes one.
${WAITING_JOB}:
  stage: .post
  needs: []
  inherit:
    default: false
  variables:
    GIT_STRATEGY: none
  rules:
    - if: ${yamlText(`$CI_COMMIT_TAG || $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH${isKept}`)}
      when: never
    - if: $CI_MERGE_REQUEST_EVENT_TYPE == "merge_train" || $CI_PIPELINE_SOURCE == "schedule"
      when: never
    - when: manual
      allow_failure: false
  script:
    - "true"
`;
}

function settings({ defaultBranch, repository }: Site, key: string): string[] {
  return [
    `add \`include: [{ local: ${WAITING_FILE} }]\` to .gitlab-ci.yml, and turn on 'Pipelines must succeed'`,
    "make two project access tokens: a Reporter's with read_api and read_repository, and a Maintainer's with api",
    `protect ${defaultBranch} and ${LEDGER_BRANCH}: allow no force push on either, let nobody push to the first, and let Maintainers push to the second`,
    `make a second project, to which only owners belong, with the CI/CD configuration file ${JOBS}@${
      repository ?? "GROUP/NAME"
    }`,
    ...repository ? [] : ["there, set the variable COUNTERSIGN_REPOSITORY to this project's GROUP/NAME"],
    "there, for the environment countersign-review, set the model's API key, and the first token as COUNTERSIGN_FORGE_TOKEN",
    `there, for countersign-sign, set the second token as COUNTERSIGN_FORGE_TOKEN, and ${key} as COUNTERSIGN_SIGNING_KEY`,
    "there, add an hourly schedule and a trigger token",
    "here, add a webhook for push, comment, merge request and pipeline events, to /api/v4/projects/ITS_ID/ref/main/trigger/pipeline?token=TRIGGER_TOKEN",
  ];
}

export const GITLAB: Recipe = {
  name: "GitLab",
  path: JOBS,
  files: (site) => new Map([[JOBS, jobs(site)], [WAITING_FILE, waitingJob(site)]]),
  settings,
};
