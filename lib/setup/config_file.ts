// Grows the config file, leaving every byte that it has as it is.

import { CONFIG_FILE } from "../config/config.ts";
import { policyText } from "../config/policy.ts";
import type { Project } from "../project/project.ts";
import { writeAtomically } from "../runtime/files.ts";
import { Refusal } from "../runtime/refusal.ts";
import { isMap } from "../text/is_map.ts";
import { parseYaml } from "../text/yaml.ts";
import { pathToWrite } from "../tree/path_to_write.ts";

export async function hasSection(project: Project, name: string): Promise<boolean> {
  const yaml = parseYaml(await policyText(project.onDisk(), CONFIG_FILE) ?? "");
  return "value" in yaml && isMap(yaml.value) && Object.hasOwn(yaml.value, name);
}

/** A section can be appended only to plain block YAML that lacks it. Otherwise the user is asked to add `byHand`. */
export async function appendSection(project: Project, section: string, byHand: string): Promise<void> {
  const path = pathToWrite(project.root, CONFIG_FILE);
  const text = await policyText(project.onDisk(), CONFIG_FILE) ?? "";
  const asWritten = Deno.readTextFileSync(path);
  const addition = `\n${section}`;
  const grown = parseYaml(text + addition);
  if ("fault" in grown || !isMap(grown.value) || asWritten.includes("\0")) {
    throw new Refusal(`${CONFIG_FILE} is never rewritten; add ${byHand} yourself`);
  }
  writeAtomically(path, asWritten + (asWritten.includes("\r\n") ? addition.replaceAll("\n", "\r\n") : addition));
}
