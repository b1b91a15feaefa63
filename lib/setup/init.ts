// Sets a repository up. It only adds, except that an upgrade replaces the workflow.

import { join } from "node:path";
import type { Author } from "../agents/protocol.ts";
import { existingChecklist } from "../checks/validations/check.ts";
import { findGate, gateNamed, withGates } from "../checks/verdicts/demands.ts";
import { BASELINE_FILE, CONFIG_FILE, DEFAULT_CHECKLIST, FIRST_GATE, type Gate } from "../config/config.ts";
import { configOf, policyText, signersFiles } from "../config/policy.ts";
import { parseConfig } from "../config/schema.ts";
import { isIgnoredIn } from "../git/files/listings.ts";
import { hooksDirectory } from "../git/settings.ts";
import { unreadFormats } from "../project/other_formats.ts";
import type { Project } from "../project/project.ts";
import { runChecks } from "../project/run_checks.ts";
import { writeBaseline } from "../project/write_baseline.ts";
import { exists, writeIfAbsent } from "../runtime/files.ts";
import { counted } from "../text/wording.ts";
import { pathToWrite } from "../tree/path_to_write.ts";
import { requireRepository } from "../tree/workspace.ts";
import { filesOfAgents, plannedInstall, TRUST } from "./agents.ts";
import type { Applying } from "./apply.ts";
import { appendSection, hasSection } from "./config_file.ts";
import { gatesInHooks, installHooks } from "./hooks.ts";
import { loadApply } from "./lazy.ts";
import { keyOnDisk, type LedgerSetup, placeOfClone, stepsByHand, writeLedger } from "./ledger.ts";
import { forgeKindOf, RECIPES } from "./site.ts";
import { CHECKLIST, configText, formatsSection, ledgerGatesSection, verdictsSection } from "./templates.ts";

async function writeConfig(
  project: Project,
  gates: readonly Gate[],
  offered: readonly Gate[],
  hasLedger: boolean,
  formats: readonly string[],
): Promise<string> {
  const path = pathToWrite(project.root, CONFIG_FILE);
  const section = hasLedger
    ? ledgerGatesSection(gates)
    : verdictsSection(gates, offered, project.repository?.head ?? null);
  if (writeIfAbsent(path, configText(section, hasLedger, formats))) return `wrote ${CONFIG_FILE}`;
  const text = await policyText(project.onDisk(), CONFIG_FILE) ?? "";
  const lacking = gates.filter(({ name }) => !findGate(parseConfig(text).verdicts.gates, name)).map(({ name }) => name);
  if (lacking.length === 0) return `kept ${CONFIG_FILE}`;
  await appendSection(project, section, `\`- name: ${lacking[0]}\` under verdicts.gates`);
  return `added the gate ${lacking.join(", ")} to the end of ${CONFIG_FILE}`;
}

async function turnOn(project: Project, formats: readonly string[], found: string): Promise<string> {
  if ((await configOf(project.onDisk())).validations.formats) return `found ${found}, and set validations.formats`;
  const line = `\`formats: [${formats.join(", ")}]\` under validations`;
  if (await hasSection(project, "validations")) return `found ${found}; to check them, add ${line} in ${CONFIG_FILE}`;
  await appendSection(project, formatsSection(formats), line);
  return `found ${found}, and added validations.formats to the end of ${CONFIG_FILE}`;
}

/** What the repository already has, and what to do next about each kind of review. */
async function survey(project: Project): Promise<string[]> {
  const { checked, findings } = await runChecks(project, { only: ["validations", "intents"] });
  const unreviewed = findings.filter(({ code }) => code === "validation_missing").length;
  const errors = findings.filter(({ level }) => level === "error").length;
  const acceptAll = unreviewed > 0 ? "" : "; `countersign check --write-baseline` accepts them for now";
  return [
    checked.anchors
      ? `found ${counted(checked.anchors, "anchor")}`
      : "no rules yet: start a Markdown paragraph with {anchor}`name` to define one",
    checked.intents
      ? `found ${counted(checked.intents, "intent")}`
      : "no plan yet: `countersign intent new ID` starts one",
    ...unreviewed > 0
      ? [
        `${
          counted(unreviewed, "rule")
        } never reviewed: \`countersign init --baseline\` accepts that for now, so that only new and edited ones need a review`,
        "to work through them, set reviewer.agent or reviewer.command, and run `countersign run validations --limit 10`",
      ]
      : [],
    errors ? `next: \`countersign check\` shows ${counted(errors, "error")}${acceptAll}` : "next: `countersign check`",
  ];
}

export interface Setup extends LedgerSetup {
  readonly hooks: boolean;
  readonly gates: readonly string[];
  readonly ledger: boolean;
  readonly agents?: readonly Author[];
  /** Whether to accept what the rules lack today. */
  readonly baseline?: boolean;
  /** Set to change the forge too. */
  readonly applying?: Applying | null;
}

async function setUpBasics(project: Project, wanted: Setup, say: (line: string) => void): Promise<void> {
  const { root, repository } = project;
  const installAgents = plannedInstall(root, wanted.agents ?? []);
  const config = await configOf(project.onDisk());
  const known = await gatesInHooks([
    ...repository ? [await hooksDirectory(repository)] : [],
    join(root, ".githooks"),
    join(root, ".husky"),
  ]);
  const needsGate = wanted.ledger && wanted.gates.length + config.verdicts.gates.length === 0;
  const gates = withGates([], needsGate ? [FIRST_GATE] : wanted.gates).map(({ name }) => gateNamed(known, name));
  const offered = known.filter(({ name }) => !findGate([...gates, ...config.verdicts.gates], name));
  const unread = config.validations.formats ? null : await unreadFormats(project.onDisk(), config);
  const formats = unread ? ["anchors", ...unread.names] : [];
  say(await writeConfig(project, gates, offered, wanted.ledger, formats));
  if (unread) say(await turnOn(project, formats, unread.words));
  if (wanted.baseline) {
    const { setAside } = await writeBaseline(project, { only: ["validations"] });
    say(`wrote ${BASELINE_FILE}, which accepts ${counted(setAside.baseline, "finding")} for now`);
  }

  const checklist = await existingChecklist(project.onDisk(), config.validations);
  const path = checklist ?? config.validations.checklist ?? DEFAULT_CHECKLIST;
  say(`${!checklist && writeIfAbsent(pathToWrite(root, path), CHECKLIST) ? "wrote" : "kept"} ${path}`);
  if (repository && wanted.hooks) (await installHooks(repository)).forEach(say);
  installAgents().forEach(say);
  for (const author of wanted.agents ?? []) say(TRUST[author]);
  if (offered.length > 0) {
    const how = gates.length + config.verdicts.gates.length > 0
      ? `add them under verdicts.gates in ${CONFIG_FILE}`
      : `run \`countersign init ${offered.map(({ name }) => `--gate ${name}`).join(" ")}\``;
    say(
      `git-agent-verdict's hook declares ${
        offered.map(({ name }) => name).join(", ")
      }; to require them here too, ${how}`,
    );
  }
}

/** Gives what is left for a person to do. */
async function setUpAll(project: Project, wanted: Setup, say: (line: string) => void): Promise<string[]> {
  const basics = (): Promise<void> => setUpBasics(project, wanted, say);
  if (wanted.hooks) requireRepository(project, "--hooks");
  if (!wanted.ledger) return basics().then(() => survey(project));
  const repository = requireRepository(project, "--ledger");
  const isGitLab = await forgeKindOf(repository, wanted.forge) === "gitlab";
  if (wanted.applying && !isGitLab) {
    return (await loadApply()).applyLedger(project, wanted, wanted.applying, basics, say);
  }
  if (wanted.applying) say("--apply changes nothing on GitLab, so the steps are printed");
  const guessed = await placeOfClone(repository, wanted.forge, say);
  const place = { ...guessed, repository: wanted.applying?.flags.repository ?? guessed.repository };
  await basics();
  const written = await writeLedger(project, wanted, place, (signer) => keyOnDisk(project, signer, say), say);
  return stepsByHand(project, wanted, place, written);
}

/** `say` is told of each step as it is done. */
export async function setUp(project: Project, wanted: Setup, say: (line: string) => void): Promise<void> {
  const next = await setUpAll(project, wanted, say);
  const config = await configOf(project.onDisk());
  const checklist = await existingChecklist(project.onDisk(), config.validations);
  const jobs = Object.values(RECIPES).map(({ path }) => path);
  const ours = [
    CONFIG_FILE,
    BASELINE_FILE,
    checklist ?? DEFAULT_CHECKLIST,
    ...signersFiles(config),
    ...jobs,
    ...filesOfAgents(wanted.agents ?? []),
  ];
  for (const path of project.repository ? new Set(ours) : []) {
    if (exists(join(project.root, path)) && await isIgnoredIn(project.shell, path)) {
      say(`git ignores ${path}, so it would never be committed; add it with \`git add -f ${path}\``);
    }
  }
  next.forEach(say);
}
