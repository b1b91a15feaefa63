// `countersign hook AGENT`. To an agent, exit status 2 means "do not stop", so no failure here ends with it.

import { basename, dirname, join, relative, resolve } from "node:path";
import { oneLine } from "../../output/inert.ts";
import { afterEdit } from "../../project/agents/after_edit.ts";
import { answerTo, type Author, AUTHORS, type Call, callOf } from "../../project/agents/protocol.ts";
import { Project, withProject } from "../../project/project.ts";
import { loadEndOfTurn } from "../../project/run_check.ts";
import { exists, realDirectory } from "../../runtime/files.ts";
import { causeOf, NothingToCheck, Refusal } from "../../runtime/refusal.ts";
import { decodeText } from "../../text/encoding.ts";
import { parseJson } from "../../text/json.ts";
import { insidePath } from "../../text/paths.ts";
import { readText } from "../../tree/tree.ts";
import type { Arguments } from "../arguments.ts";
import { type Io, readArgument } from "../io.ts";

/** From the root, through any symbolic link above it. Null for a file outside. */
function pathIn(root: string, cwd: string, written: string): string | null {
  const full = resolve(cwd, written);
  const real = exists(dirname(full)) ? join(realDirectory(dirname(full)), basename(full)) : full;
  return insidePath(relative(root, real).replaceAll("\\", "/")) || null;
}

/** Cursor runs Claude Code's hooks too. */
async function hasOwnCursorHook(project: Project): Promise<boolean> {
  const text = await readText(project.onDisk(), ".cursor/hooks.json");
  return typeof text === "string" && text.includes("hook cursor");
}

async function textFor(project: Project, call: Call, author: Author, cwd: string): Promise<string | null> {
  if (call.isCursor && author !== "cursor" && await hasOwnCursorHook(project)) return null;
  if (call.kind === "stop") return (await loadEndOfTurn()).endOfTurn(project);
  const paths = call.files.flatMap((file) => pathIn(project.root, cwd, file) ?? []);
  return paths.length === 0 ? null : afterEdit(project, paths);
}

export async function hook(args: Arguments, io: Io): Promise<number> {
  const author = AUTHORS.find((name) => name === args.operands[0]);
  if (!author) throw new Refusal(`hook takes one of ${AUTHORS.join(", ")}`);
  if (io.env("COUNTERSIGN_KIND")) return 0;
  try {
    const text = decodeText(await readArgument(io, "-"));
    const json = typeof text === "string" ? parseJson(text) : text;
    if ("fault" in json) throw new Refusal(`stdin is no call from an agent: ${json.fault}`);
    const call = callOf(json.value);
    const cwd = resolve(io.cwd, call?.cwd ?? ".");
    const said = call && await withProject({ cwd }, (project) => textFor(project, call, author, cwd));
    if (call && said) io.stdout(`${JSON.stringify(answerTo(call, author, said))}\n`);
  } catch (error) {
    if (!(error instanceof NothingToCheck)) io.stderr(`countersign: ${oneLine(causeOf(error))}\n`);
  }
  return 0;
}
