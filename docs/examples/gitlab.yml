# .gitlab-ci.yml. Set COUNTERSIGN_IMAGE to where you pushed the image.
countersign:
  image:
    name: $COUNTERSIGN_IMAGE
    entrypoint: [""]
  variables:
    GIT_DEPTH: 0
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    # The rules come from the target branch, which a merge request pipeline does not fetch.
    - source=origin
    # In a fork's pipeline, origin is the fork.
    - if [ "$CI_PROJECT_ID" != "$CI_MERGE_REQUEST_PROJECT_ID" ]; then source=$CI_MERGE_REQUEST_PROJECT_URL; fi
    - git fetch "$source" "+refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME:refs/remotes/target/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - countersign check --range auto --format gitlab --output code-quality.json
  artifacts:
    when: always
    reports:
      codequality: code-quality.json
