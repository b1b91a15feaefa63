// The other tools' formats, and which of them a tree seems to use.

import { LIMITS } from "../runtime/limits.ts";
import { readText, type Tree } from "../tree/tree.ts";
import { kiro } from "./formats/kiro.ts";
import { openFastTrace } from "./formats/openfasttrace.ts";
import { openSpec } from "./formats/openspec.ts";
import { specKit } from "./formats/speckit.ts";
import { tracey } from "./formats/tracey.ts";
import { isProse } from "./prose.ts";
import type { RuleFormat } from "./rule_format.ts";

export const RULE_FORMATS: readonly RuleFormat[] = [tracey, openFastTrace, openSpec, specKit, kiro];

/** Each format that some file defines a rule in, with how many there are. */
export async function formatsIn(tree: Tree): Promise<{ format: RuleFormat; rules: number }[]> {
  const found = [];
  const prose = (await tree.files()).filter(isProse);
  for (const format of RULE_FORMATS) {
    let rules = 0;
    for (const path of prose.filter((await format.layout(tree, [])).isSpec)) {
      const text = await readText(tree, path);
      const isWorthReading = typeof text === "string" && text.length <= LIMITS.sourceBytes && format.hint.test(text);
      if (isWorthReading) rules += format.read(text, path).anchors.length;
    }
    if (rules > 0) found.push({ format, rules });
  }
  return found;
}
