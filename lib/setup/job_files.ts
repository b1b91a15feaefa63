// Writes the files with the jobs. Only an upgrade replaces one, and it keeps what the team added for its reviewer.

import * as z from "zod/mini";
import { policyText } from "../config/policy.ts";
import { uncommittedPaths } from "../git/files/listings.ts";
import type { Project } from "../project/project.ts";
import { writeAtomically, writeIfAbsent } from "../runtime/files.ts";
import { Refusal } from "../runtime/refusal.ts";
import { typedYaml } from "../text/yaml.ts";
import { pathToWrite } from "../tree/path_to_write.ts";
import { requireRepository } from "../tree/workspace.ts";
import type { Recipe, Site } from "./recipe.ts";

const OUR_STEPS =
  /^(?:Install countersign|Install the reviewer|Review|Fetch the request, .*|actions\/(?:checkout|(?:up|down)load-artifact)@.*)$/;

const step = z.looseObject({
  name: z.optional(z.string()),
  uses: z.optional(z.string()),
  run: z.optional(z.string()),
  env: z.optional(z.record(z.string(), z.unknown())),
});
const job = z.partial(z.object({ "runs-on": z.unknown(), "timeout-minutes": z.unknown(), steps: z.array(step) }));
const workflow = z.object({ jobs: z.record(z.string(), job) });

/** It would undo the pin of the step that we write. */
function installsAgent({ installReviewer }: Site, script: string): boolean {
  const [, name] = /^npm (?:install|i) (?:-g|--global) (@[^@\s]+)(?:@\S+)?$/.exec(script.trim()) ?? [];
  return name !== undefined && installReviewer.includes(name);
}

export const runsTheJobs = (text: string | null): boolean => /^[^#\n]*countersign ci sign\b/m.test(text ?? "");

/** With the runners that this text names, and the steps and variables that the team added to its job `review`. */
export function withOwnAdditions(site: Site, text: string | null): Site {
  const jobs = workflow.safeParse(typedYaml(text ?? "")).data?.jobs ?? {};
  const steps = jobs.review?.steps ?? [];
  const variables = Object.entries(steps.find(({ name }) => name === "Review")?.env ?? {});
  return {
    ...site,
    ownSteps: steps.filter(({ name, uses, run = "" }) =>
      !OUR_STEPS.test(name ?? uses ?? "") && !installsAgent(site, run)
    ),
    ownSettings: Object.fromEntries(Object.entries(jobs).map(([name, { steps: _, ...settings }]) => [name, settings])),
    ownVariables: Object.fromEntries(
      variables.filter(([name]) => name !== "COUNTERSIGN_FORGE_TOKEN" && !site.modelKeys.includes(name)),
    ),
  };
}

export async function writeJobFiles(
  project: Project,
  recipe: Recipe,
  site: Site,
  isUpgrade: boolean,
): Promise<string[]> {
  const textOf = (path: string): Promise<string | null> => policyText(project.onDisk(), path);
  const had = await textOf(recipe.path);
  if (had !== null && !runsTheJobs(had) && !isUpgrade) {
    return [
      `kept ${recipe.path}, which an older countersign wrote; \`countersign init --ledger --upgrade\` replaces it`,
    ];
  }
  const uncommitted = await uncommittedPaths(requireRepository(project, "--ledger"));
  const said = [];
  for (const [path, text] of recipe.files(withOwnAdditions(site, had))) {
    const before = await textOf(path);
    if (writeIfAbsent(pathToWrite(project.root, path), text)) said.push(`wrote ${path}`);
    else if (before?.replaceAll("\r\n", "\n") === text) said.push(`kept ${path}`);
    else if (!isUpgrade) {
      said.push(`kept ${path}, which differs from what this countersign writes; --upgrade replaces it`);
    } else {
      if (uncommitted.includes(path)) {
        throw new Refusal(`${path} has changes that replacing it would lose; commit them first`);
      }
      writeAtomically(pathToWrite(project.root, path), text);
      said.push(`replaced ${path}; \`git diff\` shows whether an edit of yours went with it`);
    }
  }
  return said;
}
