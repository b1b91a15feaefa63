// Adds to the config file, and leaves the rest of it as it is.

import { isDeepStrictEqual } from "node:util";
import { CONFIG_FILE } from "../config/config.ts";
import { policyText } from "../config/policy.ts";
import type { Project } from "../project/project.ts";
import { writeAtomically } from "../runtime/files.ts";
import { Refusal } from "../runtime/refusal.ts";
import { isMap } from "../text/is_map.ts";
import { parseYaml, yamlText } from "../text/yaml.ts";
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

/** The lines of a top-level section, after its own, or null if it is not written as a block. */
function blockOf(lines: readonly string[], section: string): { start: number; end: number } | null {
  const start = lines.findIndex((line) => new RegExp(`^${section}:\\s*(?:#.*)?$`).test(line.trimEnd())) + 1;
  const end = lines.findIndex((line, index) => index >= start && /^[^\s#]/.test(line));
  return start === 0 ? null : { start, end: end < 0 ? lines.length : end };
}

/** Puts `setting` in the place of that key's lines, or of its example in a comment, or else first. */
function withSetting(lines: readonly string[], key: string, setting: string, isTop: boolean): string[] {
  const indent = isTop ? "" : /^ +(?=[^\s#])/m.exec(lines.join("\n"))?.[0] ?? "  ";
  const at = lines.findIndex((line) => line.startsWith(`${indent}${key}:`));
  if (at < 0) {
    const example = lines.findIndex((line) => line.startsWith(`${indent}# ${key}:`));
    return lines.toSpliced(Math.max(example, 0), example < 0 ? 0 : 1, indent + setting);
  }
  const after = lines.findIndex((line, index) =>
    index > at && !line.startsWith(`${indent} `) && !line.startsWith(`${indent}- `)
  );
  return lines.toSpliced(at, (after < 0 ? lines.length : after) - at, indent + setting);
}

/** Sets one key, and leaves the others' lines as they are. Where that cannot be done, the user is asked to. */
export async function setInConfig(
  project: Project,
  section: string | null,
  key: string,
  value: string | readonly string[],
): Promise<void> {
  const path = pathToWrite(project.root, CONFIG_FILE);
  const before = parseYaml(await policyText(project.onDisk(), CONFIG_FILE) ?? "");
  const config = "value" in before && isMap(before.value) ? before.value : {};
  const own = section !== null && isMap(config[section]) ? config[section] : {};
  const wanted = section === null ? { ...config, [key]: value } : { ...config, [section]: { ...own, [key]: value } };

  const [, mark = "", text = ""] =
    /^(\uFEFF?)(.*)$/s.exec(new TextDecoder("utf-8", { ignoreBOM: true }).decode(Deno.readFileSync(path))) ?? [];
  const lines = text.split(/\r?\n/);
  const setting = `${key}: ${typeof value === "string" ? value : `[${value.map(yamlText).join(", ")}]`}`;
  const { start, end } = (section === null ? null : blockOf(lines, section)) ?? { start: 0, end: lines.length };
  const edited = section !== null && start === 0
    ? withSetting(lines, section, `${section}: ${JSON.stringify(wanted[section])}`, true)
    : lines.toSpliced(start, end - start, ...withSetting(lines.slice(start, end), key, setting, section === null));
  const after = parseYaml(edited.join("\n"));
  if (
    !("value" in after) ||
    !isDeepStrictEqual(JSON.parse(JSON.stringify(after.value)), JSON.parse(JSON.stringify(wanted)))
  ) {
    throw new Refusal(
      `${CONFIG_FILE} is written in a way that init cannot edit; set \`${setting}\`${
        section ? ` under ${section}` : ""
      } yourself`,
    );
  }
  writeAtomically(path, mark + edited.join(text.includes("\r\n") ? "\r\n" : "\n"));
}
