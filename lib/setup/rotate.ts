// `ledger rotate`. CI gets the new key beside the old one, and signs with whichever the default branch lists. So the old
// key reviews the request that lists the new one, and no request is red in between.

import { configOf } from "../config/policy.ts";
import { KEY_SECRETS } from "../forge/forge.ts";
import { Repository } from "../git/repository.ts";
import { Project } from "../project/project.ts";
import { Refusal } from "../runtime/refusal.ts";
import { ensureKey } from "../signing/new_key.ts";
import { requireRepository } from "../tree/workspace.ts";
import type { Applying } from "./apply.ts";
import { planRotation, storeNextKey } from "./ci_key.ts";
import { forgeAccess, requireKeyStore, wantedSettings } from "./forge_access.ts";
import { landedPolicy } from "./landed.ts";
import { type CiSigner, ciSignerOf } from "./ledger.ts";
import { ciKeyPath, keysListedFor, listKey } from "./ledger_signers.ts";
import { defaultBranchFor, RECIPES } from "./site.ts";

const nextSteps = (branch: string, file: string): string[] => [
  `- commit ${file}, and bring it to ${branch} in a request, which an owner approves; CI then changes keys by itself`,
  "- only if the old key has leaked, also add its fingerprint to ledger.revoked: all that it signed then needs a new review",
];

async function landedSigner(
  repository: Repository,
  branch: string,
): Promise<CiSigner & { tip: string; jobs(path: string): Promise<string | null> }> {
  const landed = await landedPolicy(repository, branch);
  if (!landed) {
    throw new Refusal(`${branch} has no ledger, and so no key to replace; run \`countersign init --ledger\``);
  }
  return { ...ciSignerOf(landed.config), tip: landed.tip, jobs: landed.text };
}

/** Gives what it did, and what is left. */
export async function rotateOnForge(project: Project, { flags, confirm }: Applying): Promise<string[]> {
  const access = await forgeAccess(requireRepository(project, "ledger rotate"), flags);
  try {
    const { online, place, settings } = access;
    const store = await requireKeyStore(access);
    const signer = await landedSigner(online, place.defaultBranch);
    const { path } = RECIPES[place.kind];
    if (!(await signer.jobs(path))?.includes(KEY_SECRETS[1])) {
      throw new Refusal(
        `${path} on ${place.defaultBranch} takes only one key; land \`countersign init --ledger --upgrade\` first`,
      );
    }
    const wanted = await wantedSettings(
      access,
      await configOf(project.onDisk()),
      () => signer.jobs(path),
      project.shell.env,
    );
    // A copy of the old key is a reason to replace it.
    for (const { check } of settings.keyGuards(wanted).filter(({ id }) => id === "key_readers")) {
      const { state, detail, mend } = await check();
      if (state !== "fine") throw new Refusal(`no key was made, since ${detail}; ${mend}`);
    }
    const rotation = await planRotation(online, await store.keys(), signer.tip, signer);
    await confirm([
      ...rotation.waiting
        ? []
        : [`make a key, and store it in ${store.name} as ${rotation.secret}, beside the one in use`],
      `put ${
        rotation.waiting ? `the new key that is waiting in ${rotation.secret}` : "it"
      } in the old one's place in ${signer.file}, in this work tree`,
    ]);
    await storeNextKey(project, store, rotation, signer);
    return [
      `the new key is in ${store.name}, and ${signer.file} lists it`,
      "next:",
      ...nextSteps(place.defaultBranch, signer.file),
    ];
  } finally {
    await access.online.close();
  }
}

export async function rotateByHand(project: Project, say: (line: string) => void): Promise<string[]> {
  const repository = requireRepository(project, "ledger rotate");
  const branch = await defaultBranchFor(repository, say);
  const { file, name, jobs } = await landedSigner(repository, branch);
  const listed = keysListedFor(await jobs(file), name);
  const path = `${ciKeyPath(repository)}_next`;
  const key = await ensureKey(path, project.shell.env);
  if (listed.includes(key)) {
    throw new Refusal(`${path} holds the key that is in use; delete that file, and run this again`);
  }
  await listKey(project, file, name, key, listed);
  return [
    `made a key, ${path}, and put it in the old one's place in ${file}`,
    "next:",
    `- store its text beside the old key, in whichever of ${
      KEY_SECRETS.join(" and ")
    } is not in use, and delete the file`,
    ...nextSteps(branch, file),
  ];
}
