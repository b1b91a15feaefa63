// Where an appointed reviewer starts, and with what.

import { join } from "node:path";
import { AGENTS } from "../../reviewer/agents/agents.ts";
import { inherited, withoutSecrets } from "../../reviewer/environment.ts";
import { requireProgram } from "../../reviewer/process_group.ts";
import type { Reviewer } from "../../reviewer/reviewer.ts";
import { writeAtomically } from "../../runtime/files.ts";
import { insidePath } from "../../text/paths.ts";
import { commitTree } from "../../tree/stored_tree.ts";
import { type Appointment, nameOf } from "./appointment.ts";
import type { Run } from "./run.ts";
import { defused } from "./scratch.ts";

type Seat = Pick<Reviewer, "agent" | "tree" | "launch">;

/** A word of the command that names a file of the base, such as a script, is the base's copy if the work tree's differs. */
async function withScriptsOf(run: Run, base: string | null, command: readonly string[]): Promise<readonly string[]> {
  const { project: { enclosing: repository, root }, project } = run;
  if (!repository || base === null || run.flags.command) return command;
  const committed = commitTree(repository, root, base);
  return await Promise.all(command.map(async (word, index) => {
    const path = index === 0 && !word.includes("/") ? null : insidePath(word);
    const theirs = path ? await committed.read(path) : null;
    if (!path || !theirs || "fault" in theirs) return word;
    const ours = await project.onDisk().read(path);
    const isSame = !("fault" in ours) && ours.length === theirs.length && ours.every((byte, at) => byte === theirs[at]);
    return isSame ? word : join(await run.scratch.checkout(repository, root, base), path);
  }));
}

async function commandSeat(run: Run, appointment: Appointment): Promise<Seat> {
  const { settings: { command = [], model }, base, proposed, secluded, keyFile } = appointment;
  const { project: { enclosing: repository, root }, scratch } = run;
  const told: Record<string, string> = model === undefined ? {} : { COUNTERSIGN_MODEL: model };
  if (!secluded) {
    const argv = await withScriptsOf(run, base, command);
    requireProgram(argv[0] ?? "", root);
    return { agent: null, tree: null, launch: () => ({ argv, cwd: root, env: { ...inherited(), ...told } }) };
  }
  const cwd = repository && base !== null ? await scratch.checkout(repository, root, base) : scratch.folder();
  requireProgram(command[0] ?? "", cwd);
  const tree = await scratch.material(proposed, (path) => path);
  const env = { ...withoutSecrets(keyFile), ...told, PWD: cwd, COUNTERSIGN_TREE: tree };
  return { agent: null, tree, launch: () => ({ argv: command, cwd, env }) };
}

async function agentSeat({ scratch }: Run, appointment: Appointment, name: keyof typeof AGENTS): Promise<Seat> {
  const { settings: { model }, proposed, keyFile } = appointment;
  const agent = AGENTS[name];
  requireProgram(name, scratch.folder());
  const tree = await scratch.material(proposed, defused);
  function save(file: string, text: string): string {
    const path = join(scratch.folder(), file);
    writeAtomically(path, text);
    return path;
  }
  return {
    agent,
    tree,
    launch(schema) {
      const folder = scratch.folder();
      const env = { ...withoutSecrets(keyFile), PWD: folder, COUNTERSIGN_TREE: tree };
      return { argv: agent.argv({ folder, tree, model, schema, save }), cwd: folder, env };
    },
  };
}

export async function seated(run: Run, appointment: Appointment): Promise<Reviewer> {
  const { agent, command, model, timeout_seconds, max_brief_bytes } = appointment.settings;
  const name = nameOf(appointment);
  return {
    ...agent ? await agentSeat(run, appointment, agent) : await commandSeat(run, appointment),
    name,
    identity: JSON.stringify([name, agent, command, model]),
    timeoutSeconds: timeout_seconds,
    maxBriefBytes: max_brief_bytes,
    signal: run.signal,
  };
}
