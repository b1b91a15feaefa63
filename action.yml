name: countersign
description: Check that the reviews a repository claims were recorded, for this content, with nothing blocking left.
inputs:
  range:
    description: The commits to judge. Check out with fetch-depth 0.
    default: auto
  only:
    description: Any of verdicts, validations and intents, joined by commas.
    default: verdicts,validations,intents
  strict:
    description: Fail on warnings too.
    default: "false"
  binary:
    description: A countersign to use. By default it is the release of this revision, or is built, which needs npm.
    default: ""
runs:
  using: composite
  steps:
    - id: source
      if: inputs.binary == ''
      shell: bash
      env:
        # Read here, since after another action has run the context may name that one.
        REPOSITORY: ${{ github.action_repository }}
      run: |
        digest=$(sh "$GITHUB_ACTION_PATH/scripts/binary" --digest)
        {
          echo "key=countersign-$RUNNER_OS-$RUNNER_ARCH-$digest"
          echo "path=$RUNNER_TEMP/countersign/binary-$digest"
          echo "repository=${REPOSITORY:+$GITHUB_SERVER_URL/$REPOSITORY}"
        } >>"$GITHUB_OUTPUT"
    - id: cache
      if: inputs.binary == ''
      uses: actions/cache/restore@v4
      with:
        key: ${{ steps.source.outputs.key }}
        path: ${{ steps.source.outputs.path }}
    - id: install
      if: inputs.binary == ''
      shell: bash
      env:
        COUNTERSIGN_REPOSITORY: ${{ steps.source.outputs.repository }}
      run: |
        binary=$(COUNTERSIGN_TOOLS=$RUNNER_TEMP/countersign sh "$GITHUB_ACTION_PATH/scripts/binary")
        echo "binary=$binary" >>"$GITHUB_OUTPUT"
    # Saved before the check, since a job that fails saves nothing at its end.
    - if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        key: ${{ steps.source.outputs.key }}
        path: ${{ steps.source.outputs.path }}
    - shell: bash
      env:
        RANGE: ${{ inputs.range }}
        ONLY: ${{ inputs.only }}
        STRICT: ${{ inputs.strict }}
        BINARY: ${{ inputs.binary || steps.install.outputs.binary }}
        REQUEST: ${{ github.event.pull_request.number }}
        REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
      run: |
        # pull_request_target checks out the base, and a fork's commits are on none of its branches.
        if [ "$RANGE" = auto ] && [ -n "$REQUEST_HEAD" ] && ! git cat-file -e "$REQUEST_HEAD" 2>/dev/null; then
          git fetch --quiet --no-tags origin "refs/pull/$REQUEST/head"
        fi
        flags=(--format github --range "$RANGE" --only "$ONLY")
        if [ "$STRICT" = true ]; then flags+=(--strict); fi
        "$BINARY" check "${flags[@]}"
