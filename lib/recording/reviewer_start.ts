// Where the chosen reviewer starts, and with what.

import { isAbsolute, join, relative, resolve } from "node:path";
import { AGENTS } from "../reviewer/agents/agents.ts";
import { converse } from "../reviewer/converse.ts";
import { inherited, withoutSecrets } from "../reviewer/environment.ts";
import { requireProgram } from "../reviewer/process_group.ts";
import type { Reviewer } from "../reviewer/reviewer.ts";
import { writeAtomically } from "../runtime/files.ts";
import { once } from "../runtime/memoized.ts";
import { sha256 } from "../text/digest.ts";
import { insidePath } from "../text/paths.ts";
import { commitTree } from "../tree/stored_tree.ts";
import type { Tree } from "../tree/tree.ts";
import { identityOf, type ReviewerChoice, reviewerName } from "./reviewer_choice.ts";
import type { Run } from "./run.ts";
import { withoutAgentOrders } from "./scratch.ts";

type Start = Pick<Reviewer, "agent" | "tree" | "launch">;

/** Whether the base has something at this path that the work tree may not have as it was. */
async function mayDiffer(committed: Tree, onDisk: Tree, path: string): Promise<boolean> {
  const [theirs, ours] = await Promise.all([committed.read(path), onDisk.read(path)]);
  if ("fault" in theirs) return theirs.cause === "inner_link" || theirs.cause === "link";
  return "fault" in ours || sha256(ours) !== sha256(theirs);
}

/** A word of the command that names a file of the base, such as a script, gets the base's copy. */
async function withScriptsOf(
  run: Run,
  { settings: { command = [] }, base, isolated }: ReviewerChoice,
): Promise<string[]> {
  const { project: { enclosing: repository, root }, project } = run;
  if (!repository || base === null || run.flags.command) return command;
  const committed = commitTree(repository, root, base);
  return await Promise.all(command.map(async (word, index) => {
    const path = index === 0 && !word.includes("/") ? null : insidePath(relative(root, resolve(root, word)));
    if (!path || (isolated && !isAbsolute(word))) return word;
    const isReplaced = await mayDiffer(committed, project.onDisk(), path) ||
      (isolated && (await committed.files()).includes(path));
    return isReplaced ? join(await run.scratch.checkout(repository, root, base), path) : word;
  }));
}

async function commandStart(run: Run, chosen: ReviewerChoice): Promise<Start> {
  const { settings: { model }, base, proposed, isolated, keyFile } = chosen;
  const { project: { enclosing: repository, root, shell }, scratch } = run;
  const told: Record<string, string> = model === undefined ? {} : { COUNTERSIGN_MODEL: model };
  const argv = await withScriptsOf(run, chosen);
  if (!isolated) {
    requireProgram(argv[0] ?? "", root, shell.env.get("PATH"));
    return { agent: null, tree: null, launch: () => ({ argv, cwd: root, env: { ...inherited(shell.env), ...told } }) };
  }
  const cwd = repository && base !== null ? await scratch.checkout(repository, root, base) : scratch.folder();
  requireProgram(argv[0] ?? "", cwd, shell.env.get("PATH"));
  const tree = await scratch.material(proposed, (path) => path);
  const env = { ...withoutSecrets(shell.env, keyFile), ...told, PWD: cwd, COUNTERSIGN_TREE: tree };
  return { agent: null, tree, launch: () => ({ argv, cwd, env }) };
}

async function agentStart(
  { scratch, project: { shell } }: Run,
  chosen: ReviewerChoice,
  name: keyof typeof AGENTS,
): Promise<Start> {
  const { settings: { model, base_url: baseUrl }, proposed, keyFile } = chosen;
  const agent = AGENTS[name];
  requireProgram(name, scratch.folder(), shell.env.get("PATH"));
  const tree = await scratch.material(proposed, withoutAgentOrders);
  function save(file: string, text: string): string {
    const path = join(scratch.folder(), file);
    writeAtomically(path, text);
    return path;
  }
  return {
    agent,
    tree,
    async launch(schema) {
      const folder = scratch.folder();
      const gateway = baseUrl && agent.baseUrlVariable ? { [agent.baseUrlVariable]: baseUrl } : {};
      const env = { ...withoutSecrets(shell.env, keyFile), ...gateway, PWD: folder, COUNTERSIGN_TREE: tree };
      return {
        argv: await agent.argv({ folder, tree, model, baseUrl, env: shell.env, schema, save }),
        cwd: folder,
        env,
      };
    },
  };
}

async function versionOfAgent(run: Run, reviewer: Reviewer, agent: string): Promise<string | undefined> {
  const launch = {
    argv: [agent, "--version"],
    cwd: run.scratch.folder(),
    env: withoutSecrets(run.project.shell.env, undefined),
  };
  const printed = await converse({ ...reviewer, timeoutSeconds: 20 }, launch, "").catch(() => null);
  return /\b\d+\.\d+\.\d+[\w.+-]{0,40}/.exec(printed?.stdout ?? "")?.[0];
}

export async function readyReviewer(run: Run, chosen: ReviewerChoice): Promise<Reviewer> {
  const { agent, model, fallback, timeout_seconds, max_brief_bytes } = chosen.settings;
  const name = reviewerName(chosen);

  // It signs under the same name, since the key is listed for that.
  function readyFallback(): Promise<Reviewer> {
    run.progress.note("the reviewer is down, so reviewer.fallback is asked");
    const settings = { ...fallback, name, timeout_seconds, max_brief_bytes };
    return readyReviewer({ ...run, flags: {} }, { ...chosen, settings });
  }
  const reviewer = {
    ...agent ? await agentStart(run, chosen, agent) : await commandStart(run, chosen),
    name,
    identity: identityOf(chosen),
    described: { agent, model },
    fallback: fallback ? once(readyFallback) : null,
    timeoutSeconds: timeout_seconds,
    maxBriefBytes: max_brief_bytes,
    signal: run.signal,
  };
  if (!agent || !chosen.isForEntry) return reviewer;
  return { ...reviewer, described: { agent, model, agent_version: await versionOfAgent(run, reviewer, agent) } };
}
