// What a repository that uses Majordomus itself says about its plan, beyond the records.

import { posix } from "node:path";
import { parentOf } from "../../text/paths.ts";
import { isMap } from "../../text/is_map.ts";
import { readText, type Tree } from "../../tree/tree.ts";
import { parsePlanYaml } from "./records/lenient_yaml.ts";

export interface House {
  /** Its policy has `intent.opposition: required`. */
  readonly requiresOpposition: boolean;
  readonly files: ReadonlySet<string>;
  /** The text of its list of claims. */
  readonly claims: string;
}

async function textAt(tree: Tree, path: string): Promise<string> {
  const text = await readText(tree, path);
  return typeof text === "string" ? text : "";
}

/** Null where the plan has no `project.yaml`. */
export async function houseOf(tree: Tree, dir: string): Promise<House | null> {
  if ("fault" in await tree.read(`${dir}/project.yaml`)) return null;
  const policy = parsePlanYaml(await textAt(tree, posix.join(parentOf(dir), "policy.yaml")));
  const intent = "value" in policy && isMap(policy.value) ? policy.value.intent : null;
  return {
    requiresOpposition: isMap(intent) && intent.opposition === "required",
    files: new Set(await tree.files()),
    claims: await textAt(tree, "docs/CLAIMS.yaml"),
  };
}
