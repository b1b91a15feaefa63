// The flags that `check` and `report` share.

import { isAbsolute, relative } from "node:path";
import type { NamedFile } from "../checks/check.ts";
import { resultFiles } from "../checks/validations/results/files.ts";
import { type CheckName, CHECKS } from "../findings/codes.ts";
import type { CheckOptions } from "../project/scope/options.ts";
import { Refusal } from "../runtime/refusal.ts";
import type { Shell } from "../runtime/shell.ts";
import { didYouMean } from "../text/nearest.ts";
import type { Arguments } from "./arguments.ts";
import { type Io, readArgument } from "./io.ts";

function checkNamed(written: string): CheckName {
  const name = CHECKS.find((known) => known === written.trim());
  if (name) return name;
  throw new Refusal(`--only takes ${CHECKS.join(", ")}, not '${written}'${didYouMean(written, CHECKS)}`);
}

async function resultsAt(io: Io, name: string): Promise<NamedFile[]> {
  return resultFiles(io.cwd, name) ?? [{ name, bytes: await readArgument(io, name) }];
}

export async function selectionOf(args: Arguments, io: Io): Promise<CheckOptions & Shell> {
  const message = args.get("message");
  return {
    cwd: io.cwd,
    env: io.env,
    dir: args.operands[0],
    only: args.has("only") ? args.all("only").flatMap((list) => list.split(",")).map(checkNamed) : undefined,
    staged: args.has("staged"),
    rev: args.get("rev"),
    range: args.get("range"),
    request: args.get("request"),
    target: args.get("target"),
    root: args.get("root"),
    message: message === undefined
      ? undefined
      : { name: message === "-" ? "<stdin>" : message, bytes: await readArgument(io, message) },
    testResults: (await Promise.all(args.all("test-results").map((name) => resultsAt(io, name)))).flat(),
    gates: args.all("gate"),
    strict: args.has("strict"),
    cache: !args.has("no-cache"),
  };
}

/** Git hands a hook its message file by a full path; findings name files from the root. */
export function withRelativeMessage(options: CheckOptions, root: string): CheckOptions {
  const { message } = options;
  const name = message && isAbsolute(message.name) ? relative(root, message.name) : "..";
  return message && !name.startsWith("..")
    ? { ...options, message: { ...message, name: name.replaceAll("\\", "/") } }
    : options;
}
