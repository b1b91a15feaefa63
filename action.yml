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
    description: A countersign to use. By default it is built from this action's source, which needs npm.
    default: ""
runs:
  using: composite
  steps:
    - shell: bash
      env:
        RANGE: ${{ inputs.range }}
        ONLY: ${{ inputs.only }}
        STRICT: ${{ inputs.strict }}
        BINARY: ${{ inputs.binary }}
      run: |
        if [ -z "$BINARY" ]; then
          (cd "$GITHUB_ACTION_PATH" && scripts/deno task build)
          BINARY=$GITHUB_ACTION_PATH/dist/countersign
        fi
        flags=(--format github --range "$RANGE" --only "$ONLY")
        if [ "$STRICT" = true ]; then flags+=(--strict); fi
        "$BINARY" check "${flags[@]}"
