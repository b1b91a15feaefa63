// Every command and flag. Parsing, help and completions are made from this; a command's code loads when it runs.

import type { Command, Option } from "./arguments.ts";

type Options = Readonly<Record<string, Option>>;

export const SCHEMA_KINDS = [
  "config",
  "intent",
  "milestone",
  "issue",
  "gap",
  "critique",
  "summary",
  "input",
  "output",
  "verdict",
  "baseline",
] as const;
export const SHELLS = ["bash", "zsh", "fish"] as const;

const ROOT: Options = {
  root: { value: "COMMIT", help: "with a ledger: trust begins at this commit; default: COUNTERSIGN_ROOT" },
};
const TRUST: Options = {
  target: {
    value: "BRANCH",
    help: "with a ledger: the branch that this is for; default: the range's, else the default one",
  },
  ...ROOT,
};
const REQUEST: Options = {
  request: { value: "ID", help: "with --range and a ledger: the range is this request, and has not landed" },
  ...TRUST,
};
const SPAN: Options = {
  range: { value: "RANGE", help: "with a ledger: a pull request, as TARGET..TIP, or auto in CI" },
  rev: { value: "REV", help: "one existing commit" },
  ...REQUEST,
};
const SELECTION: Options = {
  only: { value: "CHECKS", repeats: true, help: "any of verdicts, validations and intents, joined by commas" },
  staged: { help: "judge the index instead of the work tree" },
  rev: { value: "REV", help: "judge a commit instead of the work tree" },
  range: { value: "RANGE", help: "the commits to judge: main..HEAD, HEAD (all history), or auto in CI" },
  ...REQUEST,
  message: { value: "FILE", help: "judge only the verdicts of a commit message; - is stdin" },
  gate: { value: "NAME", repeats: true, help: "require this gate as well; may be repeated" },
  "test-results": {
    value: "FILE",
    ending: ".xml",
    repeats: true,
    help: "JUnit XML, or a folder of it, that shows the rules' tests passed; any number",
  },
  strict: { help: "fail on warnings too" },
  "no-cache": { help: "neither read nor write the cache" },
};
const TEXT_OR_JSON: Options = {
  format: { value: "FORMAT", choices: ["text", "json"], help: "text (default) or json" },
};
const ATTEMPT: Options = {
  attempt: { value: "ID", help: "refuse if the review was started again since this attempt" },
};
const KEY: Options = { key: { value: "FILE", help: "sign with this Ed25519 SSH key" } };
const OF_GATE: Options = { gate: { value: "NAME", help: "its gate, if two have a finding with that id" } };
const AMEND: Options = { amend: { help: "take the index against HEAD's parent, for `git commit --amend`" } };
const AGENTS = ["claude", "codex", "gemini"];
const REVIEWER: Options = {
  "reviewer-agent": { value: "AGENT", choices: AGENTS, help: "claude, codex or gemini; default: reviewer.agent" },
  "reviewer-command": { value: "ARGV", help: "the reviewer, as words or a JSON array; default: reviewer.command" },
  reviewer: { value: "NAME", help: "the name to record; default: reviewer.name, else the command's" },
  timeout: { value: "SECONDS", help: "for each answer; default: reviewer.timeout_seconds" },
  "dry-run": { help: "print the briefs, and run and write nothing" },
};

const SIGNED_RECORDS = {
  range: { value: "A..B", help: "with a ledger: sign what B lacks, and write no file; `auto` in CI" },
  ...REQUEST,
  ...KEY,
  entries: { value: "FILE", help: "write unsigned entries there, for `ledger add`" },
  append: { help: "has no effect: the file's entries are always kept" },
};

const FORGE: Options = {
  forge: {
    value: "FORGE",
    choices: ["github", "gitlab", "gitea"],
    help: "github, gitlab or gitea; default: the CI's own",
  },
  "forge-url": { value: "URL", help: "the address of its web pages; default: the CI's own" },
  repository: { value: "OWNER/NAME", help: "the repository there; default: the CI's own" },
};
const OWN_FORGE: Options = {
  forge: {
    value: "FORGE",
    choices: ["github", "gitlab", "gitea"],
    help: "github, gitlab or gitea; default: by origin",
  },
  "forge-url": { value: "URL", help: "the address of its web pages; default: by origin" },
  repository: { value: "OWNER/NAME", help: "the repository there; default: by origin" },
};
const APPLY: Options = {
  apply: { help: "change the forge too, with an administrator's COUNTERSIGN_FORGE_TOKEN, or the token of gh" },
  yes: { help: "with --apply: do not ask first" },
  ...OWN_FORGE,
};
const CI_JOB: Options = {
  ...FORGE,
  request: { value: "N", help: "only this request; default: the event's, or else all that have work left" },
  ...ROOT,
};

export const COMMANDS: readonly Command[] = [
  {
    name: "check",
    summary: "Check that changes, rules and plans have the reviews that they need",
    operands: "[DIR]",
    options: {
      ...SELECTION,
      format: {
        value: "FORMAT",
        choices: ["text", "json", "sarif", "github", "gitlab", "junit"],
        help: "text (default), json, sarif, github, gitlab or junit",
      },
      output: { value: "FILE", help: "write the format there, and print the text as well" },
      "write-baseline": { help: "accept today's findings, so that only new ones fail" },
    },
    examples: [
      "check --range HEAD",
      "check --staged",
      "check --range origin/main..HEAD --format sarif --output countersign.sarif",
      "check --message .git/COMMIT_EDITMSG --gate standards",
    ],
    load: async () => (await import("./commands/check.ts")).checkCommand,
  },
  {
    name: "report",
    summary: "Write an audit, as one HTML page, CSV or JSON",
    operands: "[DIR]",
    options: {
      ...SELECTION,
      from: { value: "DATE", help: "only what landed on this day, in UTC, or later" },
      to: { value: "DATE", help: "only what landed on this day or earlier" },
      format: { value: "FORMAT", choices: ["html", "json", "csv"], help: "html (default), json or csv" },
      output: { value: "FILE", help: "where to write it (required for html)" },
    },
    examples: ["report --range HEAD --output audit.html", "report --from 2026-01-01 --to 2026-03-31 --format csv"],
    load: async () => (await import("./commands/report.ts")).report,
  },
  {
    name: "blame",
    summary: "Show the review that covered each line of a file",
    operands: "[PATH]",
    options: {
      summary: { help: "the share of lines that came in reviewed, by folder" },
      rev: { value: "REV", help: "as of this commit, instead of the work tree" },
      ...TRUST,
      ...TEXT_OR_JSON,
    },
    examples: ["blame src/retry.ts", "blame --summary", "blame src/retry.ts --format json"],
    load: async () => (await import("./commands/blame.ts")).blame,
  },
  {
    name: "init",
    summary: "Set up a repository: reviews in CI, git hooks, or a coding agent's hooks",
    options: {
      ledger: { help: "keep signed reviews in a ledger, with the workflow that makes them" },
      "reviewer-agent": {
        value: "AGENT",
        choices: AGENTS,
        help: "for --ledger: claude, codex or gemini reviews in CI",
      },
      ...APPLY,
      upgrade: { help: "for --ledger: replace the workflow with this release's, and then upgrade the config" },
      "source-url": { value: "URL", help: "for --ledger: where CI gets this countersign; default: where it came from" },
      agent: {
        value: "AGENT",
        repeats: true,
        choices: ["claude", "codex", "gemini", "cursor"],
        help: "give that coding agent our hooks, MCP server and skill",
      },
      baseline: { help: "accept today's unreviewed rules; new and edited ones need a review" },
      hooks: { help: "install the pre-commit, prepare-commit-msg and commit-msg hooks" },
      gate: { value: "NAME", repeats: true, help: "declare a gate, from HEAD on; may be repeated" },
    },
    examples: ["init --ledger --reviewer-agent claude --apply", "init --hooks --gate standards"],
    load: async () => (await import("./commands/init.ts")).init,
  },
  {
    name: "doctor",
    summary: "Look for faults in the set-up, here and on the forge",
    options: { ...OWN_FORGE, ...TEXT_OR_JSON },
    examples: ["doctor", "doctor --format json"],
    load: async () => (await import("./commands/doctor.ts")).doctor,
  },
  {
    name: "ci review",
    summary: "In CI: ask the reviewer about whatever still needs a review",
    options: {
      entries: { value: "FILE", help: "where to write the answers, for `ci sign` (required)" },
      ...CI_JOB,
      jobs: { value: "N", help: "reviews at a time; default 1" },
    },
    examples: ["ci review --entries entries.json"],
    load: async () => (await import("./commands/ci.ts")).ciReview,
  },
  {
    name: "ci sign",
    summary: "In CI: sign the reviews, approvals and commands, and update each pull request",
    options: {
      entries: { value: "FILE", help: "what `ci review` wrote; it may be absent" },
      key: { value: "FILE", help: "CI's key; default: the text of COUNTERSIGN_SIGNING_KEY" },
      ...CI_JOB,
    },
    examples: [
      "ci sign --entries entries.json --key signing-key",
      "ci sign --entries entries.json --forge gitea --forge-url https://git.example.com --repository team/shop",
    ],
    load: async () => (await import("./commands/ci.ts")).ciSign,
  },
  {
    name: "ci status",
    summary: "Show what blocks this branch's pull request; run `git fetch` first",
    options: {
      request: { value: "N", help: "the request's number; default: the one that reviewed this branch" },
      ...TRUST,
      ...TEXT_OR_JSON,
    },
    examples: ["ci status", "ci status --request 41 --format json"],
    load: async () => (await import("./commands/ci_status.ts")).ciStatus,
  },
  {
    name: "run verdicts",
    summary: "Have the reviewer judge the staged change, a commit or a request for each gate",
    options: {
      ...REVIEWER,
      jobs: { value: "N", help: "parts of a large change at a time; default 1" },
      gate: { value: "NAME", repeats: true, help: "review for this gate as well" },
      ...KEY,
      ...AMEND,
      ...SPAN,
      entries: { value: "FILE", help: "write unsigned entries there, for `ledger add`" },
    },
    examples: [
      "run verdicts",
      "run verdicts --rev HEAD --reviewer-agent claude",
      "run verdicts --range auto --entries entries.json",
      "run verdicts --reviewer-command 'my-agent --print' --key ~/.ssh/reviewer",
    ],
    load: async () => (await import("./commands/run.ts")).verdicts,
  },
  {
    name: "run validations",
    summary: "Have the reviewer judge each rule that needs a review",
    operands: "[ANCHOR...]",
    options: {
      ...REVIEWER,
      jobs: { value: "N", help: "reviews at a time; default 1" },
      limit: { value: "N", help: "review at most this many: stale and new ones first" },
      ...SIGNED_RECORDS,
    },
    examples: ["run validations --jobs 4", "run validations queue.bounded --dry-run"],
    load: async () => (await import("./commands/run.ts")).validations,
  },
  {
    name: "run intents",
    summary: "Have the reviewer write each gap and critique that is missing or stale",
    operands: "[ID...]",
    options: { ...REVIEWER, ...SIGNED_RECORDS },
    examples: ["run intents", "run intents offline-search"],
    load: async () => (await import("./commands/run.ts")).intents,
  },
  {
    name: "attest",
    summary: "Record a review: print its trailer, or add it to the ledger",
    operands: "GATE",
    options: {
      reviewer: { value: "NAME", help: "who reviewed (required)" },
      major: { value: "N", help: "findings that block (required, except for an advisory gate)" },
      moderate: { value: "N", help: "findings to mend, which do not block (required)" },
      minor: { value: "N", help: "findings left to the author (required)" },
      ...AMEND,
      ...SPAN,
      "allow-empty": { help: "attest even if nothing is staged for the gate" },
      message: { value: "FILE", help: "also put the line in this message's trailer block" },
      ...KEY,
      transcript: { value: "ID", help: "the reviewer's transcript, kept in the local diary only" },
    },
    examples: [
      "attest standards --reviewer review-agent --major 0 --moderate 1 --minor 2",
      "attest policy --range origin/main..topic --reviewer lead --key ~/.ssh/id_ed25519",
    ],
    load: async () => (await import("./commands/attest.ts")).attestCommand,
  },
  {
    name: "trailers",
    summary: "Add the attested verdicts to a commit message (a commit-msg hook)",
    operands: "MESSAGE_FILE",
    options: {
      prepare: { help: "as a prepare-commit-msg hook: act only for `git rebase --continue`" },
      check: { help: "then check the message, and the index where pre-commit leaves that out" },
    },
    examples: ['trailers "$1"'],
    load: async () => (await import("./commands/trailers.ts")).trailers,
  },
  {
    name: "waive",
    summary: "As an owner, let a change through without a passing review",
    operands: "GATE",
    options: {
      ...SPAN,
      reviewer: { value: "NAME", help: "the owner (required)" },
      reason: { value: "TEXT", help: "why; every audit shows it (required)" },
      ...KEY,
    },
    examples: ["waive standards --rev 1f0c9a2 --reviewer lead --reason 'Outage' --key ~/.ssh/id_ed25519"],
    load: async () => (await import("./commands/attest.ts")).waive,
  },
  {
    name: "dispute",
    summary: "Have the reviewer look again at one finding, with your reason",
    operands: "ID",
    options: {
      ...SPAN,
      reason: { value: "TEXT", help: "why the finding is wrong (required)" },
      reviewer: { value: "NAME", help: "the reviewer that raised it; default: reviewer.name" },
      key: { value: "FILE", help: "that reviewer's key, which signs its answer" },
      ...OF_GATE,
      "dry-run": { help: "print the brief, and run and write nothing" },
    },
    examples: ["dispute F2 --range main..topic --request 41 --reason 'The caller holds the lock' --key ci_key"],
    load: async () => (await import("./commands/answer.ts")).disputeCommand,
  },
  {
    name: "overrule",
    summary: "As an owner, set aside one finding, or the edits that were requested for a rule",
    operands: "ID",
    options: {
      ...SPAN,
      reviewer: { value: "NAME", help: "the owner (required)" },
      reason: { value: "TEXT", help: "why; the reviewer and every audit are told (required)" },
      ...KEY,
      ...OF_GATE,
    },
    examples: [
      "overrule F2 --range main..topic --request 41 --reviewer lead --reason 'Agreed' --key ~/.ssh/id_ed25519",
    ],
    load: async () => (await import("./commands/answer.ts")).overrule,
  },
  {
    name: "ledger add",
    summary: "Sign and add the entries that `run verdicts --entries` wrote",
    operands: "FILE",
    options: { range: { value: "RANGE", help: "the range that they must be about (required)" }, ...REQUEST, ...KEY },
    examples: ["ledger add entries.json --range auto --key signing-key"],
    load: async () => (await import("./commands/ledger.ts")).add,
  },
  {
    name: "ledger push",
    summary: "Push the ledger, joined with whatever the remote has",
    operands: "[REMOTE]",
    examples: ["ledger push"],
    load: async () => (await import("./commands/ledger_sync.ts")).push,
  },
  {
    name: "ledger fetch",
    summary: "Fetch the ledger",
    operands: "[REMOTE]",
    examples: ["ledger fetch upstream"],
    load: async () => (await import("./commands/ledger_sync.ts")).fetch,
  },
  {
    name: "ledger rotate",
    summary: "Replace CI's signing key; no pull request turns red meanwhile",
    options: APPLY,
    examples: ["ledger rotate --apply"],
    load: async () => (await import("./commands/rotate.ts")).rotate,
  },
  {
    name: "ledger show",
    summary: "Show the entries about a commit",
    operands: "[REV]",
    options: { ...TRUST, ...TEXT_OR_JSON },
    examples: ["ledger show", "ledger show main~3 --format json"],
    load: async () => (await import("./commands/ledger.ts")).show,
  },
  {
    name: "ledger verify",
    summary: "Verify every entry of the ledger",
    examples: ["ledger verify"],
    load: async () => (await import("./commands/ledger.ts")).verify,
  },
  {
    name: "review start",
    summary: "Open a review of a rule, and print what to judge",
    operands: "ANCHOR",
    options: { instructions: { value: "FILE", repeats: true, help: "further instructions, saved with the record" } },
    examples: ["review start queue.bounded"],
    load: async () => (await import("./commands/review.ts")).start,
  },
  {
    name: "review read",
    summary: "Print a file or part of one, and make the open review depend on it",
    operands: "ANCHOR PATH",
    options: {
      lines: { value: "A:B", help: "only these lines" },
      symbol: { value: "NAME", help: "only this function, class or constant, wherever it moves" },
      ...ATTEMPT,
    },
    examples: ["review read queue.bounded src/limits.ts --symbol CAPACITY"],
    load: async () => (await import("./commands/review.ts")).read,
  },
  {
    name: "review record",
    summary: "Close the open review with the reviewer's output.json; - is stdin",
    operands: "ANCHOR FILE",
    options: ATTEMPT,
    examples: ["review record queue.bounded answer.json"],
    load: async () => (await import("./commands/review.ts")).record,
  },
  {
    name: "review rename",
    summary: "Give a rule another id, and keep its review",
    operands: "OLD NEW",
    options: {},
    examples: ["review rename queue.bounded queue.capacity"],
    load: async () => (await import("./commands/review.ts")).rename,
  },
  {
    name: "review status",
    summary: "Show every rule with its code, its tests and its review",
    options: TEXT_OR_JSON,
    examples: ["review status", "review status --format json"],
    load: async () => (await import("./commands/review_status.ts")).reviewStatus,
  },
  {
    name: "review prune",
    summary: "List the records whose rule is gone",
    options: { yes: { help: "delete them" } },
    examples: ["review prune", "review prune --yes"],
    load: async () => (await import("./commands/review_status.ts")).prune,
  },
  {
    name: "intent status",
    summary: "Show each criterion, its issues, and whether work may start",
    operands: "[ID]",
    options: TEXT_OR_JSON,
    examples: ["intent status", "intent status offline-search --format json"],
    load: async () => (await import("./commands/intent.ts")).intentStatus,
  },
  {
    name: "intent new",
    summary: "Start a plan: an intent, a milestone and an issue to fill in",
    operands: "ID",
    examples: ["intent new offline-search"],
    load: async () => (await import("./commands/intent.ts")).create,
  },
  {
    name: "intent gap",
    summary: "Write an intent's gap, to fill in by hand",
    operands: "ID",
    examples: ["intent gap offline-search"],
    load: async () => (await import("./commands/intent.ts")).gap,
  },
  {
    name: "intent critique",
    summary: "Write an intent's critique, to fill in by hand",
    operands: "ID",
    examples: ["intent critique offline-search"],
    load: async () => (await import("./commands/intent.ts")).critique,
  },
  {
    name: "hook",
    summary: "Answer a coding agent's hook, on stdin and stdout",
    operands: "AGENT",
    examples: ["hook claude"],
    load: async () => (await import("./commands/hook.ts")).hook,
  },
  {
    name: "mcp",
    summary: "Serve a coding agent over the Model Context Protocol, on stdio",
    examples: ["mcp"],
    load: async () => (await import("./commands/mcp.ts")).mcp,
  },
  {
    name: "lsp",
    summary: "Serve an editor over the Language Server Protocol, on stdio",
    options: { stdio: { help: "accepted, since some editors pass it" } },
    examples: ["lsp"],
    load: async () => (await import("./commands/lsp.ts")).lsp,
  },
  {
    name: "explain",
    summary: "Say what a finding means and how to mend it",
    operands: "[CODE]",
    examples: ["explain verdict_blocked", "explain"],
    load: async () => (await import("./commands/explain.ts")).explain,
  },
  {
    name: "schema",
    summary: "Print the JSON Schema of the config or a record",
    operands: "[KIND]",
    choices: SCHEMA_KINDS,
    examples: ["schema", "schema config"],
    load: async () => (await import("./commands/schema.ts")).schema,
  },
  {
    name: "completions",
    summary: "Print completions for bash, zsh or fish",
    operands: "SHELL",
    choices: SHELLS,
    examples: ["completions bash"],
    load: async () => (await import("./commands/completions.ts")).completions,
  },
];
