// Whether the policy that has landed demands anything, of whom, and whether the history meets it.

import { BASELINE_FILE } from "../config/config.ts";
import { fine, type SettingState, unknown, wrong } from "../forge/settings/safeguard.ts";
import { pathspecMatcher } from "../git/pathspec.ts";
import { Repository } from "../git/repository.ts";
import { adoptionOn, keptBranches, rootOf } from "../ledger/branches.ts";
import { Project } from "../project/project.ts";
import { runChecks } from "../project/run_checks.ts";
import { LEDGER_NAMESPACE } from "../signing/namespaces.ts";
import { keysOf, parseSigners, withoutKeys } from "../signing/signers.ts";
import { gitPathOf } from "../text/git_path.ts";
import { counted, listed } from "../text/wording.ts";
import { commitTree } from "../tree/stored_tree.ts";
import { requireRepository } from "../tree/workspace.ts";
import type { Landed } from "./landed.ts";
import { ciSignerOf } from "./ledger.ts";
import { keysListedFor } from "./ledger_signers.ts";

/** The findings by which the ledger refuses a change. */
const DECISIVE = ["verdict_missing", "verdict_blocked", "verdict_stale", "gate_bypassed"] as const;

export async function ownersState({ config, text }: Landed): Promise<SettingState> {
  const { owners = [], witnesses = [] } = config.ledger ?? {};
  if (owners.length === 0) {
    return wrong(
      "there are no owners, so any request that the reviewer passes can change the policy",
      "run `countersign init --ledger --apply`, which names you",
    );
  }
  const { file, name } = ciSignerOf(config);
  const signers = await text(file);
  const ciKeys = keysListedFor(signers, name);
  const withCiKey = owners.find((owner) => keysListedFor(signers, owner).some((key) => ciKeys.includes(key)));
  if (withCiKey) {
    return wrong(`the owner ${withCiKey} has CI's key, and so is no person`, `take ${withCiKey} out of ledger.owners`);
  }
  const hasWitness = witnesses.some((witness) => keysListedFor(signers, witness).length > 0);
  const canAct = (owner: string): boolean =>
    owner.startsWith("@") ? /#\d+$/.test(owner) && hasWitness : keysListedFor(signers, owner).length > 0;
  const unable = owners.filter((owner) => !canAct(owner));
  if (unable.length === 0) return fine(`the owners are ${listed(owners)}`);
  return wrong(
    `${listed(unable)} cannot act as an owner`,
    'list an account as "@NAME#ID", with CI\'s key in ledger.witnesses; list any other name in the signers',
  );
}

/** A gate that names no reviewers takes a pass from any key in the signers file. */
export async function signersState({ config, text }: Landed): Promise<SettingState> {
  const { owners = [], revoked = [] } = config.ledger ?? {};
  const { file, name } = ciSignerOf(config);
  const all = parseSigners(await text(file) ?? "");
  const signers = withoutKeys(all, revoked);
  if (keysOf(signers, [name], LEDGER_NAMESPACE).size === 0) {
    const why = keysOf(all, [name], LEDGER_NAMESPACE).size > 0 ? "is in ledger.revoked" : `is not in ${file}`;
    return wrong(`CI's key ${why}, so nothing that it signs counts`, "run `countersign ledger rotate --apply`");
  }
  const known = keysOf(signers, [name, ...owners], LEDGER_NAMESPACE);
  const others = signers.filter((signer) =>
    [...keysOf([signer], signer.principals.split(","), LEDGER_NAMESPACE)].some((key) => !known.has(key))
  );
  const open = config.verdicts.gates.find(({ reviewers }) => !reviewers?.length);
  if (!open || others.length === 0) return fine("only CI, the owners and a gate's own reviewers can pass a change");
  const names = listed(others.map(({ principals }) => principals));
  return {
    ...unknown(`the key of ${names} can pass the gate ${open.name} alone, and who holds it cannot be seen`),
    mend: `name the gate's reviewers, or take that key out of ${file}`,
  };
}

export async function gatesState(repository: Repository, { config, tip }: Landed): Promise<SettingState> {
  if (!config.ledger?.required.includes("verdicts")) {
    return wrong("ledger.required lacks verdicts, so a trailer passes a change, with no key", "add it there");
  }
  const lowered = DECISIVE.filter((code) => (config.levels[code] ?? "error") !== "error");
  if (lowered.length > 0) {
    return wrong(`levels lowers ${listed(lowered)}, so an unreviewed change can be green`, "take that out of levels");
  }
  const files = await commitTree(repository, repository.top, tip).files();
  const scopes = config.verdicts.gates.filter(({ advisory }) => !advisory).map(({ paths }) =>
    paths.length > 0 ? pathspecMatcher(paths) : () => true
  );
  const gated = files.filter((path) => scopes.some((covers) => covers(gitPathOf(path))));
  if (gated.length > 0) return fine(`gates that can block cover ${gated.length} of ${counted(files.length, "file")}`);
  return wrong("no gate that can block covers any file", "add a gate under verdicts.gates, or correct its paths");
}

export async function auditState(project: Project, { tip }: Landed, branch: string): Promise<SettingState> {
  const repository = requireRepository(project, "doctor");
  for (const kept of await keptBranches(repository, { name: branch, tip })) {
    if (await rootOf(repository, kept.tip)) continue;
    return wrong(
      `${kept.name} branched off before the ledger began, so nothing is proved there`,
      adoptionOn(kept.name, branch),
    );
  }
  const { ok, setAside } = await runChecks(project, { range: tip, rev: tip, request: null, only: ["verdicts"] });
  const command = `\`countersign check --range ${tip.slice(0, 10)}\``;
  if (!ok) return wrong(`${branch} is red, by the ledger that this clone has`, `${command} says why, and what to do`);
  if (setAside.baseline === 0) return fine(`every change on ${branch} is covered`);
  return wrong(
    `the baseline hides ${counted(setAside.baseline, "finding")} about changes on ${branch}`,
    `have those changes reviewed or waived, and take them out of ${BASELINE_FILE}`,
  );
}
