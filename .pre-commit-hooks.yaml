# These run the countersign on PATH.
- id: countersign
  name: countersign (validations and intents)
  entry: countersign check --staged
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
- id: countersign-trailers
  name: countersign (add verdicts)
  entry: countersign trailers
  language: system
  always_run: true
  stages: [commit-msg]
- id: countersign-message
  name: countersign (verdicts)
  entry: countersign check
  args: [--message]
  language: system
  always_run: true
  stages: [commit-msg]
