// Specifications in another tool's format that the config does not ask for.

import { ruleFormats } from "../checks/validations/parsing.ts";
import type { Config, FormatName } from "../config/config.ts";
import { counted } from "../text/wording.ts";
import type { Tree } from "../tree/tree.ts";

export interface Sighting {
  readonly names: readonly FormatName[];
  /** As in "251 rules of OpenSpec". */
  readonly words: string;
}

/** Null when there is none. */
export async function unreadFormats(tree: Tree, { validations }: Config): Promise<Sighting | null> {
  const { formatsIn } = await ruleFormats();
  const found = (await formatsIn(tree)).filter(({ format }) => !validations.formats?.includes(format.name));
  if (found.length === 0) return null;
  const words = found.map(({ format, rules }) => `${counted(rules, "rule")} of ${format.title}`).join(" and ");
  return { names: found.map(({ format }) => format.name), words };
}
