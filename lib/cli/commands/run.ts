// `countersign run`: the only command that starts a reviewer.

import { join, resolve } from "node:path";
import * as z from "zod/mini";
import type { Config } from "../../config/config.ts";
import { agentNamed } from "../../config/schema.ts";
import { inert } from "../../output/inert.ts";
import { printable, whereOf } from "../../output/summary.ts";
import { withProject } from "../../project/project.ts";
import { runChecks } from "../../project/run_checks.ts";
import { runIntents } from "../../recording/intents.ts";
import { BLOCKED, PASSED, type Run } from "../../recording/run.ts";
import { Scratch } from "../../recording/scratch.ts";
import { runLedgerIntents } from "../../recording/signed/intents.ts";
import { owedFor } from "../../recording/signed/owed.ts";
import type { RecordRun } from "../../recording/signed/signing.ts";
import type { SpanChoice } from "../../recording/signed/subject.ts";
import { runLedgerValidations } from "../../recording/signed/validations.ts";
import { runLedgerVerdicts } from "../../recording/signed/verdicts.ts";
import { runValidations } from "../../recording/validations.ts";
import { runVerdicts } from "../../recording/verdicts.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { homeFolder } from "../../runtime/shell.ts";
import { parseJson } from "../../text/json.ts";
import { counted } from "../../text/wording.ts";
import { wordsOf } from "../../text/words.ts";
import type { Arguments } from "../arguments.ts";
import type { Io } from "../io.ts";
import { progressOn } from "../progress.ts";
import { spanChoiceOf } from "../span_choice.ts";

export const SIGNALS: readonly Deno.Signal[] = Deno.build.os === "windows"
  ? ["SIGINT"]
  : ["SIGINT", "SIGTERM", "SIGHUP"];
const INTERRUPTED = 130;

function positive(args: Arguments, name: string, fallback: number, most: number): number {
  const value = Number(args.get(name) ?? fallback);
  if (Number.isInteger(value) && value >= 1 && value <= most) return value;
  throw new Refusal(`--${name} takes a whole number from 1 to ${most}, not '${args.get(name)}'`);
}

function commandOf(args: Arguments, cwd: string): readonly string[] | undefined {
  const written = args.get("reviewer-command");
  if (written === undefined) return undefined;
  const json = written.trimStart().startsWith("[") ? parseJson(written) : null;
  const words = json ? z.array(z.string()).safeParse("value" in json && json.value).data : wordsOf(written);
  if (words === undefined) {
    throw new Refusal('--reviewer-command is not a JSON array of texts, such as ["my-agent", "--print"]');
  }
  const [program = "", ...rest] = words;
  // The reviewer runs elsewhere, but a path typed on the command line is meant from here.
  return [program.includes("/") ? resolve(cwd, program) : program, ...rest];
}

export function withRun(
  args: Arguments,
  io: Io,
  work: (run: Run) => Promise<number>,
  isReview = false,
): Promise<number> {
  args.atMostOne("reviewer-agent", "reviewer-command");
  const timeout = args.has("timeout") ? positive(args, "timeout", 1, 86_400) : undefined;
  const flags = {
    name: args.get("reviewer"),
    command: commandOf(args, io.cwd),
    agent: agentNamed(args.get("reviewer-agent")),
    timeout,
  };
  const jobs = positive(args, "jobs", 1, 64);
  return withProject(io, async (project) => {
    const interruption = new AbortController();
    const scratch = new Scratch(io.env);
    let printed = false;
    const printBrief = (brief: string): void => {
      io.stdout(inert(printed ? `\n${brief}` : brief));
      printed = true;
    };
    const interrupt = (): void => interruption.abort();
    const progress = progressOn(io);
    const signals = io.signal ? [] : SIGNALS;
    io.signal?.addEventListener("abort", interrupt);
    for (const signal of signals) Deno.addSignalListener(signal, interrupt);
    try {
      const status = await work({
        project,
        flags,
        jobs,
        scratch,
        signal: interruption.signal,
        progress,
        printBrief: args.has("dry-run") ? printBrief : null,
      });
      if (interruption.signal.aborted) return INTERRUPTED;
      if (isReview && !progress.reported && !printed) io.stderr("nothing needs a review\n");
      return status;
    } finally {
      for (const signal of signals) Deno.removeSignalListener(signal, interrupt);
      progress.close();
      scratch.clear();
    }
  });
}

export const running = (args: Arguments, io: Io, work: (run: Run) => Promise<number>): Promise<number> =>
  withRun(args, io, work, true);

export function reviewerKeyOf(
  args: Arguments,
  io: Io,
  root: string,
  { reviewer: { key } }: Config,
): string | undefined {
  const flag = args.get("key");
  if (flag !== undefined) return resolve(io.cwd, flag);
  if (key === undefined) return undefined;
  return key.startsWith("~/") ? join(homeFolder(io.env), key.slice(2)) : resolve(root, key);
}

function entriesFileOf(args: Arguments, io: Io): string | undefined {
  const name = args.get("entries");
  if (name === "-" || name === "") throw new Refusal(`--entries takes a file's name, not '${name}'`);
  return name && resolve(io.cwd, name);
}

export function verdicts(args: Arguments, io: Io): Promise<number> {
  args.atMostOne("range", "rev", "amend");
  args.atMostOne("key", "entries");
  const choice = spanChoiceOf(args);
  const gates = args.all("gate");
  const entriesFile = entriesFileOf(args, io);
  return running(args, io, async (run) => {
    const keyFor = (config: Config): string | undefined => reviewerKeyOf(args, io, run.project.root, config);
    const owed = await owedFor(run.project, { ...choice, gates });
    if (owed) {
      return runLedgerVerdicts(run, owed, {
        entriesFile,
        isolated: choice.range !== undefined,
        keyOf: keyFor,
        isAuto: choice.range === "auto",
      });
    }
    if (entriesFile !== undefined) throw new Refusal("--entries is for a ledger, with --range or --rev");
    const printTrailer = (line: string): void => io.stdout(`${line}\n`);
    return runVerdicts(run, { gates, amend: args.has("amend"), rev: choice.rev, keyOf: keyFor, printTrailer });
  });
}

/** Null without `--range`. */
function recordRun(args: Arguments, io: Io, { project }: Run): RecordRun | null {
  args.atMostOne("key", "entries");
  const entriesFile = entriesFileOf(args, io);
  if (args.has("append") && entriesFile === undefined) {
    throw new Refusal("--append adds to the file of --entries; pass that too");
  }
  if (!args.has("range")) {
    const stray = ["key", "entries", "request", "target"].find((flag) => args.has(flag));
    if (stray) throw new Refusal(`--${stray} is for a ledger, with --range`);
    return null;
  }
  return {
    choice: spanChoiceOf(args),
    entriesFile,
    keyOf: (config) => reviewerKeyOf(args, io, project.root, config),
  };
}

/** What no review can mend, such as a missing marker. `check` would refuse it, so the run must not say that all is well. */
async function refusedAnyway(
  { project, progress }: Run,
  named: readonly string[],
  range?: SpanChoice,
): Promise<boolean> {
  const { findings } = await runChecks(project, { ...range, only: ["validations"] });
  const errors = findings.filter(({ check, level, code, subject }) =>
    check === "validations" && level === "error" && !code.startsWith("validation_") &&
    (named.length === 0 || named.includes(subject))
  );
  for (const found of printable(errors, 5)) progress.note(`${whereOf(found)}: ${found.sentence}`);
  if (errors.length > 0) {
    progress.note(`\`countersign check\` has ${counted(errors.length, "error")} that no review can mend`);
  }
  return errors.length > 0;
}

export function validations(args: Arguments, io: Io): Promise<number> {
  return running(args, io, async (run) => {
    const signed = recordRun(args, io, run);
    const choice = {
      named: args.operands,
      limit: args.has("limit") ? positive(args, "limit", 1, 1_000_000) : Infinity,
    };
    const status = await (signed ? runLedgerValidations(run, choice, signed) : runValidations(run, choice));
    // The job that signs an entries file comes after this one, and must not be kept from running.
    if (status !== PASSED || run.printBrief || signed?.entriesFile !== undefined) return status;
    return await refusedAnyway(run, choice.named, signed?.choice) ? BLOCKED : PASSED;
  });
}

export function intents(args: Arguments, io: Io): Promise<number> {
  return running(args, io, (run) => {
    const signed = recordRun(args, io, run);
    return signed ? runLedgerIntents(run, args.operands, signed) : runIntents(run, args.operands);
  });
}
