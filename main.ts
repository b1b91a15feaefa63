// Wires the process to lib/cli.

import { main } from "./lib/cli/main.ts";
import { causeOf, Refusal } from "./lib/runtime/refusal.ts";
import { allowSecondCore, isSecondCore, serveTasks } from "./lib/runtime/second_core.ts";
import { encodeText } from "./lib/text/encoding.ts";

/** A reader that has gone away, as `head` does, is no error: the exit status still tells the result. */
function writerTo(stream: { writeSync(bytes: Uint8Array): number }, essential: boolean): (text: string) => void {
  return (text) => {
    for (let bytes = encodeText(text); bytes.length > 0;) {
      try {
        bytes = bytes.subarray(stream.writeSync(bytes));
      } catch (error) {
        if (error instanceof Deno.errors.WouldBlock) continue;
        if (error instanceof Deno.errors.BrokenPipe || !essential) return;
        throw new Refusal(`cannot write to stdout: ${causeOf(error)}`);
      }
    }
  };
}

async function runCommand(): Promise<void> {
  allowSecondCore(import.meta.url);
  Deno.exit(
    await main(Deno.args, {
      get cwd(): string {
        return Deno.cwd();
      },
      stdout: writerTo(Deno.stdout, true),
      stderr: writerTo(Deno.stderr, false),
      stdin: () => Deno.stdin.readable,
      env: Deno.env,
      terminal: Deno.stderr.isTerminal(),
    }),
  );
}

if (isSecondCore()) serveTasks((await import("./lib/cli/tasks.ts")).TASKS);
else await runCommand();
