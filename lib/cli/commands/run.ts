// `countersign run`: the only command that starts a reviewer.

import { basename, join, resolve } from "node:path";
import * as z from "zod/mini";
import { type Config, CONFIG_FILE } from "../../config/config.ts";
import { inert } from "../../output/inert.ts";
import { owedFor } from "../../project/ledger/owed.ts";
import { withProject } from "../../project/project.ts";
import { runIntents } from "../../project/runs/intents.ts";
import { runLedgerVerdicts } from "../../project/runs/ledger_verdicts.ts";
import type { Run } from "../../project/runs/run.ts";
import { runValidations } from "../../project/runs/validations.ts";
import { runVerdicts } from "../../project/runs/verdicts.ts";
import { requireProgram } from "../../reviewer/process_group.ts";
import { memoized } from "../../runtime/memoized.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { parseJson } from "../../text/json.ts";
import { wordsOf } from "../../text/words.ts";
import type { Arguments } from "../arguments.ts";
import type { Io } from "../io.ts";
import { progressOn } from "../progress.ts";
import { spanChoiceOf } from "../span_choice.ts";

const SIGNALS: readonly Deno.Signal[] = Deno.build.os === "windows" ? ["SIGINT"] : ["SIGINT", "SIGTERM", "SIGHUP"];
const INTERRUPTED = 130;

function positive(args: Arguments, name: string, fallback: number, most: number): number {
  const value = Number(args.get(name) ?? fallback);
  if (Number.isInteger(value) && value >= 1 && value <= most) return value;
  throw new Refusal(`--${name} takes a whole number from 1 to ${most}, not '${args.get(name)}'`);
}

function commandOf(args: Arguments, { reviewer }: Config, cwd: string): readonly string[] {
  const written = args.get("reviewer-command");
  const json = written?.trimStart().startsWith("[") ? parseJson(written) : null;
  const given = json
    ? z.array(z.string()).safeParse("value" in json && json.value).data
    : written === undefined
    ? null
    : wordsOf(written);
  if (given === undefined) {
    throw new Refusal('--reviewer-command is not a JSON array of texts, such as ["my-agent", "--print"]');
  }
  const [program, ...rest] = given ?? reviewer.command ?? [];
  if (!program) {
    throw new Refusal(`no reviewer is set; add reviewer.command to ${CONFIG_FILE}, or pass --reviewer-command`);
  }
  // The reviewer runs at the root, but a path typed on the command line is meant from here.
  return [given && program.includes("/") ? resolve(cwd, program) : program, ...rest];
}

function running(args: Arguments, io: Io, work: (run: Run) => Promise<number>): Promise<number> {
  const timeout = args.has("timeout") ? positive(args, "timeout", 1, 86_400) : undefined;
  return withProject(io, async (project) => {
    const interruption = new AbortController();
    const reviewer = memoized((config: Config) => {
      const command = commandOf(args, config, io.cwd);
      const program = requireProgram(command[0] ?? "", project.root);
      return {
        name: args.get("reviewer") ?? config.reviewer.name ?? basename(program).replace(/\s/g, "-"),
        command,
        timeoutSeconds: timeout ?? config.reviewer.timeout_seconds,
        cwd: project.root,
        maxBriefBytes: config.reviewer.max_brief_bytes,
        signal: interruption.signal,
      };
    });
    let printed = false;
    const printBrief = (brief: string): void => {
      io.stdout(inert(printed ? `\n${brief}` : brief));
      printed = true;
    };
    const interrupt = (): void => interruption.abort();
    const progress = progressOn(io);
    for (const signal of SIGNALS) Deno.addSignalListener(signal, interrupt);
    try {
      const status = await work({
        project,
        reviewer,
        progress,
        printBrief: args.has("dry-run") ? printBrief : null,
      });
      if (interruption.signal.aborted) return INTERRUPTED;
      if (!progress.reported && !printed) io.stderr("nothing needs a review\n");
      return status;
    } finally {
      for (const signal of SIGNALS) Deno.removeSignalListener(signal, interrupt);
      progress.close();
    }
  });
}

function keyOf(args: Arguments, io: Io, root: string, { reviewer: { key } }: Config): string | undefined {
  const flag = args.get("key");
  if (flag !== undefined) return resolve(io.cwd, flag);
  if (key === undefined) return undefined;
  return key.startsWith("~/") ? join(io.env("HOME") ?? "", key.slice(2)) : resolve(root, key);
}

export function verdicts(args: Arguments, io: Io): Promise<number> {
  args.atMostOne("range", "rev", "amend");
  args.atMostOne("key", "entries");
  const choice = spanChoiceOf(args);
  const gates = args.all("gate");
  const entries = args.get("entries");
  return running(args, io, async (run) => {
    const keyFor = (config: Config): string | undefined => keyOf(args, io, run.project.root, config);
    const owed = await owedFor(run.project, choice, gates);
    if (owed) return runLedgerVerdicts(run, owed, { entriesFile: entries && resolve(io.cwd, entries), keyOf: keyFor });
    if (entries !== undefined) throw new Refusal("--entries is for a ledger, with --range or --rev");
    const printTrailer = (line: string): void => io.stdout(`${line}\n`);
    return runVerdicts(run, { gates, amend: args.has("amend"), rev: choice.rev, keyOf: keyFor, printTrailer });
  });
}

export function validations(args: Arguments, io: Io): Promise<number> {
  const jobs = positive(args, "jobs", 1, 64);
  return running(
    args,
    io,
    (run) => runValidations(run, args.operands, jobs),
  );
}

export const intents = (args: Arguments, io: Io): Promise<number> =>
  running(args, io, (run) => runIntents(run, args.operands));
