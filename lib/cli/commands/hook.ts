// `countersign hook AGENT`. To an agent, exit status 2 means "do not stop", so no failure here ends with it.

import { dirname, resolve } from "node:path";
import { afterEdit } from "../../agents/after_edit.ts";
import { loadEndOfTurn } from "../../agents/lazy.ts";
import { answerTo, type Author, AUTHORS, callOf, type HookCall } from "../../agents/protocol.ts";
import { oneLine } from "../../output/inert.ts";
import { Project, withProject } from "../../project/project.ts";
import { exists } from "../../runtime/files.ts";
import { causeOf, NothingToCheck, Refusal } from "../../runtime/refusal.ts";
import { decodeText } from "../../text/encoding.ts";
import { parseJson } from "../../text/json.ts";
import { pathFromRoot } from "../../tree/path_from_root.ts";
import { readText } from "../../tree/tree.ts";
import type { Arguments } from "../arguments.ts";
import { type Io, readArgument } from "../io.ts";

/** Cursor runs Claude Code's hooks too. */
async function hasOwnCursorHook(project: Project): Promise<boolean> {
  const text = await readText(project.onDisk(), ".cursor/hooks.json");
  return typeof text === "string" && text.includes("hook cursor");
}

async function textFor(project: Project, call: HookCall, author: Author, cwd: string): Promise<string | null> {
  if (call.isCursor && author !== "cursor" && await hasOwnCursorHook(project)) return null;
  if (call.kind === "stop") return (await loadEndOfTurn()).endOfTurn(project);
  const paths = call.files.flatMap((file) => pathFromRoot(project.root, cwd, file) || []);
  return paths.length === 0 ? null : afterEdit(project, paths);
}

/** An agent may stand outside the repository that it works on. */
async function firstAnswer(call: HookCall, author: Author, io: Io): Promise<string | null> {
  const cwd = resolve(io.cwd, call.folders[0] ?? ".");
  const folders = call.kind === "edit"
    ? call.files.map((file) => dirname(resolve(cwd, file)))
    : [cwd, ...call.folders, io.env.get("CLAUDE_PROJECT_DIR") || cwd];
  const asked = new Set<string>();
  for (const folder of new Set(folders.map((folder) => exists(folder) ? folder : cwd))) {
    const said = await withProject({ cwd: folder, env: io.env }, async (project) => {
      const isNew = !asked.has(project.root);
      asked.add(project.root);
      return isNew ? await textFor(project, call, author, cwd).catch(nothingIfUnused) : null;
    });
    if (said) return said;
  }
  return null;
}

function nothingIfUnused(error: unknown): null {
  if (error instanceof NothingToCheck) return null;
  throw error;
}

export async function hook(args: Arguments, io: Io): Promise<number> {
  const author = AUTHORS.find((name) => name === args.operands[0]);
  if (!author) throw new Refusal(`hook takes one of ${AUTHORS.join(", ")}`);
  if (io.env.get("COUNTERSIGN_KIND")) return 0;
  try {
    const text = decodeText(await readArgument(io, "-"));
    const json = typeof text === "string" ? parseJson(text) : text;
    if ("fault" in json) throw new Refusal(`stdin is no call from an agent: ${json.fault}`);
    const call = callOf(json.value);
    const said = call && await firstAnswer(call, author, io);
    if (call && said) io.stdout(`${JSON.stringify(answerTo(call, author, said))}\n`);
  } catch (error) {
    io.stderr(`countersign: ${oneLine(causeOf(error))}\n`);
  }
  return 0;
}
