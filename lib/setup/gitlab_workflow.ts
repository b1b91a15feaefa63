// The GitLab jobs that `init --ledger` writes, and the settings they rely on.

import { LEDGER_BRANCH } from "../ledger/branch/refs.ts";
import type { Forge } from "./forge.ts";

const PATH = ".gitlab/countersign.yml";

const WORKFLOW = `# Reviews every merge request, and keeps the signed result on the branch ${LEDGER_BRANCH}.
#
# A merge request's pipeline runs its author's copy of this file, so it only checks. A pipeline of the default branch
# reviews and signs; a webhook starts one for each request. Never check out a request there, or run anything of its.
.countersign:
  stage: test
  image: node:22-bookworm
  interruptible: false
  inherit:
    default: false
  variables:
    GIT_DEPTH: 0
    GIT_STRATEGY: clone
  before_script:
    - &countersign-install |
      work=$(mktemp -d)
      if ! command -v countersign >/dev/null; then
        release=\${COUNTERSIGN_RELEASE:?set this variable to the URL of a release}
        curl -fsSL -o "$work/install.sh" "$release/install.sh"
        sh "$work/install.sh" "$release" "$work/bin"
        PATH=$work/bin:$PATH
      fi

.countersign-trusted:
  extends: .countersign
  before_script:
    - *countersign-install
    # Leaves the range in "$@".
    - |
      git fetch --no-tags origin '+refs/heads/*:refs/remotes/origin/*'
      git remote set-head origin "$CI_DEFAULT_BRANCH"
      set -- --range auto
      if [ "$CI_PIPELINE_SOURCE" = trigger ]; then
        if ! command -v jq >/dev/null; then apt-get update && apt-get install -y jq; fi
        if ! jq -e '.object_kind == "merge_request" and .object_attributes.state == "opened"' "$TRIGGER_PAYLOAD"; then
          exit 0
        fi
        request=$(jq -er '.object_attributes.iid | numbers' "$TRIGGER_PAYLOAD")
        head=$(jq -er '.object_attributes.last_commit.id | select(test("^[0-9a-f]{40,64}$"))' "$TRIGGER_PAYLOAD")
        target=$(jq -er '.object_attributes.target_branch' "$TRIGGER_PAYLOAD")
        git check-ref-format "refs/heads/$target"
        git fetch --no-tags origin "refs/merge-requests/$request/head"
        set -- --range "refs/remotes/origin/$target..$head" --request "$request"
      fi
  rules:
    - if: $CI_COMMIT_BRANCH != $CI_DEFAULT_BRANCH
      when: never
    - if: $CI_PIPELINE_SOURCE == "trigger" && $TRIGGER_PAYLOAD
      when: always
    - if: $CI_PIPELINE_SOURCE == "push" || $CI_PIPELINE_SOURCE == "schedule"
      when: always

# Runs the agent. It has no signing key, and cannot write.
countersign-review:
  extends: .countersign-trusted
  needs: []
  environment:
    name: countersign-review
    action: access
  script:
    # Install the agent that countersign.yaml names here, at a fixed version:
    # - npm install --global PACKAGE@VERSION
    # Status 1 is a block, which the next job signs and reports.
    - countersign run verdicts "$@" --entries countersign-entries || [ $? -eq 1 ]
    - countersign run validations "$@" --entries countersign-entries --append || [ $? -eq 1 ]
    - countersign run intents "$@" --entries countersign-entries --append || [ $? -eq 1 ]
  artifacts:
    when: always
    paths: [countersign-entries]

# Runs no agent.
countersign-sign:
  extends: .countersign-trusted
  needs: [countersign-review]
  environment:
    name: countersign-sign
    action: access
  script:
    - |
      if [ -n "$(git ls-files countersign-entries)" ]; then
        echo "countersign-entries is committed, and would pass for the review's; delete it" >&2
        exit 2
      fi
      if [ -s countersign-entries ]; then
        (umask 077 && { cat "\${COUNTERSIGN_SIGNING_KEY:?set this variable, of type File}" && echo; } >"$work/key")
        countersign ledger add countersign-entries "$@" --key "$work/key"
        rm "$work/key"
        countersign ledger push "$CI_SERVER_PROTOCOL://countersign:$COUNTERSIGN_PUSH_TOKEN@$CI_SERVER_FQDN/$CI_PROJECT_PATH.git"
      fi
    - countersign check "$@"

# The request's check. Run it again once countersign-sign has finished.
countersign:
  extends: .countersign
  needs: []
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - |
      # In a fork's pipeline, origin is the fork.
      source=origin
      if [ "$CI_PROJECT_ID" != "$CI_MERGE_REQUEST_PROJECT_ID" ]; then source=$CI_MERGE_REQUEST_PROJECT_URL.git; fi
      target=$CI_MERGE_REQUEST_TARGET_BRANCH_NAME
      git fetch --no-tags "$source" "+refs/heads/$target:refs/remotes/target/$target" \\
        "+refs/heads/$CI_DEFAULT_BRANCH:refs/remotes/origin/$CI_DEFAULT_BRANCH"
      git remote set-head origin "$CI_DEFAULT_BRANCH"
      countersign ledger fetch "$source"
    - countersign check --range auto --format gitlab --output code-quality.json
  artifacts:
    when: always
    reports:
      codequality: code-quality.json
`;

function settings(defaultBranch: string, key: string): string[] {
  return [
    `add \`include: [{ local: ${PATH} }]\` to .gitlab-ci.yml`,
    "set the variable COUNTERSIGN_RELEASE to the URL of a countersign release",
    "put the model's API key in a protected variable, scoped to the environment countersign-review",
    `put ${key} in the protected File variable COUNTERSIGN_SIGNING_KEY, scoped to countersign-sign`,
    "put a Maintainer's project token with write_repository in COUNTERSIGN_PUSH_TOKEN, protected and scoped likewise",
    `add a webhook for merge request events, to /api/v4/projects/ID/ref/${
      encodeURIComponent(defaultBranch)
    }/trigger/pipeline?token=TRIGGER_TOKEN`,
    'keep your other jobs, deployments above all, from running when $CI_PIPELINE_SOURCE is "trigger"',
    `protect ${LEDGER_BRANCH} and ${defaultBranch}: only Maintainers push or merge, and nobody forces`,
    "turn on 'Pipelines must succeed'",
  ];
}

export const GITLAB: Forge = { name: "GitLab", path: PATH, workflow: () => WORKFLOW, settings };
