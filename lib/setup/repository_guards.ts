// What `doctor` can tell from a clone, with no token.

import { hasReviewer, reviewerOf } from "../config/reviewer.ts";
import { fine, type Safeguard, type SettingState, unknown, wrong } from "../forge/settings/safeguard.ts";
import { identityOf } from "../recording/reviewer_choice.ts";
import { readyReviewer } from "../recording/reviewer_start.ts";
import type { Run } from "../recording/run.ts";
import { verdictQuestion } from "../recording/verdict_question.ts";
import { AGENT_RELEASES } from "../reviewer/agents/releases.ts";
import { ask } from "../reviewer/ask.ts";
import { exists } from "../runtime/files.ts";
import { Refusal } from "../runtime/refusal.ts";
import { listed } from "../text/wording.ts";
import { parseYaml } from "../text/yaml.ts";
import { commitTree } from "../tree/stored_tree.ts";
import { requireRepository } from "../tree/workspace.ts";
import { runsTheJobs, withOwnAdditions } from "./job_files.ts";
import type { Landed } from "./landed.ts";
import { ciSignerOf, type ForgePlace, NEEDS_REVIEWER } from "./ledger.ts";
import { ciKeyPath } from "./ledger_signers.ts";
import { pinOf } from "./pin.ts";
import { auditState, gatesState, ownersState, signersState } from "./policy_states.ts";
import { agentsOf, RECIPES, siteFor } from "./site.ts";

const UPGRADE = "run `countersign init --ledger --upgrade`, and land that";

async function workflowState(landed: Landed, place: ForgePlace): Promise<SettingState> {
  const recipe = RECIPES[place.kind];
  const text = await landed.text(recipe.path);
  if (text === null) {
    return wrong(`${place.defaultBranch} has no ${recipe.path}`, "run `countersign init --ledger`, and land that");
  }
  if (!runsTheJobs(text)) {
    return wrong(`${recipe.path} is that of an older release, which runs an unpinned script beside the key`, UPGRADE);
  }
  const site = withOwnAdditions(siteFor(landed.config, place, pinOf(undefined)), text);
  const lacking = agentsOf(landed.config).filter((name) => !text.includes(AGENT_RELEASES[name].npm));
  if (lacking.length > 0) return wrong(`${recipe.path} does not install ${listed(lacking)}`, UPGRADE);
  // Where the source is fetched from does not matter, since its commit is pinned.
  const meaningOf = (yaml: string): string =>
    JSON.stringify(parseYaml(yaml.replace(/(--depth=1|curl -fsSL) '.*'/g, "$1")));
  for (const [path, current] of recipe.files(site)) {
    const written = await landed.text(path);
    if (written === null) return wrong(`${place.defaultBranch} has no ${path}`, UPGRADE);
    if (meaningOf(written) !== meaningOf(current)) {
      return {
        ...unknown(`${path} was edited, pins another countersign, or is older than the config`),
        mend: `to see how it differs, run \`countersign init --ledger --upgrade\``,
      };
    }
  }
  return fine(`${recipe.path} is the one that this countersign writes`);
}

/** An agent is only asked its version, which costs nothing. Any other program is asked about an empty change. */
async function reviewerState(run: Run, { config, tip }: Landed): Promise<SettingState> {
  const repository = requireRepository(run.project, "doctor");
  const gates = config.verdicts.gates.filter((gate) => hasReviewer(config, gate));
  if (gates.length === 0) {
    return wrong(
      "no gate has a reviewer",
      config.verdicts.gates.length === 0 ? "add a gate under verdicts.gates" : NEEDS_REVIEWER,
    );
  }
  const started = new Map<string, string>();
  for (const gate of gates) {
    const settings = reviewerOf(config, gate);
    const chosen = {
      settings,
      base: tip,
      proposed: commitTree(repository, repository.top, tip),
      isolated: true,
      isForEntry: true,
    };
    if (started.has(identityOf(chosen))) continue;
    try {
      const reviewer = await readyReviewer(run, chosen);
      const version = reviewer.described.agent_version;
      if (settings.agent && !version) return wrong(`${settings.agent} does not start here`, "install it again");
      const brief = "This only tests that you start. The change is empty, so report no finding.";
      if (!settings.agent) await ask(reviewer, { ...verdictQuestion(gate, brief), mayFallBack: () => false });
      started.set(identityOf(chosen), settings.agent ? `${settings.agent} ${version}` : reviewer.name);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (settings.agent) {
        return unknown(`${settings.agent} is not installed here, so it was not started; CI installs its own`);
      }
      return wrong(`the reviewer of ${gate.name} does not answer: ${error.message}`, "correct reviewer.command");
    }
  }
  return fine(`${listed([...started.values()])} starts here`);
}

export function repositoryGuards(run: Run, landed: Landed, place: ForgePlace): Safeguard[] {
  const { config } = landed;
  const repository = requireRepository(run.project, "doctor");
  const { name } = ciSignerOf(config);
  const onDisk = [ciKeyPath(repository), `${ciKeyPath(repository)}_next`].find(exists);
  const said = (diagnosis: SettingState) => () => Promise.resolve(diagnosis);
  return [
    { id: "owners", check: () => ownersState(landed) },
    { id: "signers", check: () => signersState(landed) },
    { id: "gates", check: () => gatesState(repository, landed) },
    { id: "audit", check: () => auditState(run.project, landed, place.defaultBranch) },
    {
      id: "config",
      check: said(
        config.version > 1 ? fine("the config has version 2") : wrong(
          "the config has version 1, under which a push clears a person's block, and other workflows are not policy",
          UPGRADE,
        ),
      ),
    },
    { id: "workflow", check: () => workflowState(landed, place) },
    { id: "reviewer", check: () => reviewerState(run, landed) },
    {
      id: "key_on_disk",
      check: said(
        onDisk
          ? wrong(
            `whoever can read ${onDisk} can sign as ${name}`,
            "give it to CI, and delete it; `countersign init --ledger --apply` does both",
          )
          : fine("this clone holds no key of CI's"),
      ),
    },
  ];
}
