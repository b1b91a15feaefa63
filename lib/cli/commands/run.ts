// `countersign run`: the only command that starts a reviewer.

import { basename, join, resolve } from "node:path";
import * as z from "zod/mini";
import { type Config, CONFIG_FILE } from "../../config/config.ts";
import { configOf } from "../../config/policy.ts";
import { inert } from "../../output/inert.ts";
import { withProject } from "../../project/project.ts";
import { runIntents } from "../../project/runs/intents.ts";
import type { Run } from "../../project/runs/run.ts";
import { runValidations } from "../../project/runs/validations.ts";
import { runVerdicts } from "../../project/runs/verdicts.ts";
import { requireProgram } from "../../reviewer/process_group.ts";
import { once } from "../../runtime/memoized.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { parseJson } from "../../text/json.ts";
import { wordsOf } from "../../text/words.ts";
import type { Arguments } from "../arguments.ts";
import type { Io } from "../io.ts";
import { progressOn } from "../progress.ts";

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
  return withProject(io, async (project) => {
    const config = await configOf(project.onDisk());
    const timeoutSeconds = positive(args, "timeout", config.reviewer.timeout_seconds, 86_400);
    const interruption = new AbortController();
    const reviewer = once(() => {
      const command = commandOf(args, config, io.cwd);
      const program = requireProgram(command[0] ?? "", project.root);
      const name = args.get("reviewer") ?? config.reviewer.name ?? basename(program).replace(/\s/g, "-");
      return {
        name,
        command,
        timeoutSeconds,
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
        config,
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

export function verdicts(args: Arguments, io: Io): Promise<number> {
  return running(args, io, (run) => {
    const [flag, configured] = [args.get("key"), run.config.reviewer.key];
    const key = flag !== undefined
      ? resolve(io.cwd, flag)
      : configured?.startsWith("~/")
      ? join(io.env("HOME") ?? "", configured.slice(2))
      : configured && resolve(run.project.root, configured);
    return runVerdicts(run, {
      gates: args.all("gate"),
      amend: args.has("amend"),
      key,
      printTrailer: (line) => io.stdout(`${line}\n`),
    });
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
