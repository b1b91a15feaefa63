// Generated work for the validations check: rules in TypeScript and Rust, each with an accepted review.

import { type Anchor, type Evidence, textOf } from "../../lib/checks/validations/anchor.ts";
import { takeInventory } from "../../lib/checks/validations/inventory.ts";
import { digestOf, FORMAT_1 } from "../../lib/checks/validations/records/formats.ts";
import { quotingInputSchema } from "../../lib/checks/validations/records/version_1.ts";
import { defaultConfig } from "../../lib/config/config.ts";
import { PROMPT } from "../../lib/recording/rules/brief.ts";
import { prettyJson } from "../../lib/text/json.ts";
import { NO_CACHE } from "../../lib/tree/cache.ts";
import { workTree } from "../../lib/tree/work_tree.ts";
import type { Site } from "./site.ts";

const ANCHORS_PER_MODULE = 10;
const FUNCTIONS_PER_ANCHOR = 5;

const LANGUAGES = [{
  extension: "ts",
  code: (name: string, text: string) =>
    `export function ${name}(items: readonly Item[], limit: number): Item[] {\n  const kept: Item[] = [];\n` +
    `  for (const item of items) {\n    if (kept.length >= limit) throw new Error("${text}");\n` +
    `    if (item.ready && !item.cancelled) kept.push({ ...item, tries: item.tries + 1 });\n  }\n  return kept;\n}\n`,
  test: (name: string) =>
    `test("${name} keeps its limit", () => {\n  assert.equal(${name}(sample(3), 5).length, 3);\n});\n`,
}, {
  extension: "rs",
  code: (name: string, text: string) =>
    `pub fn ${name}(items: &[Item], limit: usize) -> Result<Vec<Item>, Error> {\n    let mut kept = Vec::new();\n` +
    `    for item in items {\n        if kept.len() >= limit {\n            return Err(Error::new("${text}"));\n        }\n` +
    `        kept.push(item.retried());\n    }\n    Ok(kept)\n}\n`,
  test: (name: string) =>
    `#[test]\nfn ${name}_limit() {\n    assert_eq!(${name}(&sample(3), 5).unwrap().len(), 3);\n}\n`,
}] as const;

/** With `calls`, each function calls the next, so that a site reaches two more. */
export function writeModules(site: Site, anchors: number, calls = false): void {
  for (let module = 0; module < anchors / ANCHORS_PER_MODULE; module++) {
    const { extension, code, test } = LANGUAGES[module % 2 ? 1 : 0];
    let [spec, source, tests] = [`# Module ${module}\n\n`, "", ""];
    for (let rule = 0; rule < ANCHORS_PER_MODULE; rule++) {
      const id = `area${module % 8}.module${module}.rule${rule}`;
      const names = Array.from({ length: FUNCTIONS_PER_ANCHOR }, (_, index) => `step${rule}_${index}`);
      spec += `{anchor}\`${id}\` The **${site.words(2)}** keeps ${site.words(30)}.\n\n`;
      const functions = names.map((name, index) => {
        const next = calls ? names[index + 1] : undefined;
        return code(name, site.words(4)).replace("{\n", next ? `{\n  ${next}(items, limit);\n` : "{\n");
      });
      source += `// {anchor}\`${id}\`\n${functions.join("\n")}\n`;
      tests += `// {test}\`${id}\`\n${test(`step${rule}_0`)}\n`;
    }
    site.write(`spec/module${module}.md`, spec);
    site.write(`src/module${module}.${extension}`, source);
    site.write(`tests/module${module}.${extension}`, tests);
  }
}

/** As the first version of the record has it. */
function quoted({ id, file, claim, sites, tests }: Anchor) {
  const entryOf = ({ file, name, region, status, explanation, conditions }: Evidence) => (
    { file: file.path, name, region, status, explanation, conditions }
  );
  const fragments = [...sites, ...tests].map((evidence) => ({
    path: evidence.file.path,
    selector: { kind: `marked_${evidence.role}`, name: evidence.name },
    contents: textOf(evidence).split("\n"),
  }));
  return {
    prompt: PROMPT,
    coordinator_instructions: [],
    fragments: [
      { path: file.path, selector: { kind: "claim", anchor_id: id }, contents: claim.split("\n") },
      ...fragments,
    ],
    implementations: sites.map(entryOf),
    tests: tests.map(entryOf),
  };
}

/** Each record is filled to about `recordBytes` with whole source files, as SAGE's are. */
export async function generateAnchors(site: Site, anchors: number, recordBytes: number): Promise<void> {
  writeModules(site, anchors);
  const inventory = await takeInventory({ tree: workTree(site.dir, null), config: defaultConfig(), cache: NO_CACHE });
  const wholeFiles = [...new Set([...inventory.anchors.values()].flatMap(({ sites }) => sites.map(({ file }) => file)))]
    .map(({ path, text }) => ({ path, selector: { kind: "whole_file" }, contents: text.split("\n") }));
  let shortfall = 0;
  for (const anchor of inventory.anchors.values()) {
    const captured = quoted(anchor);
    const count = Math.round((recordBytes + shortfall) / prettyJson({ fragments: wholeFiles.slice(0, 1) }).length);
    const read = Array.from({ length: recordBytes && count }, () => wholeFiles[site.below(wholeFiles.length)]);
    const input = quotingInputSchema.parse({ ...captured, fragments: [...captured.fragments, ...read] });
    const output = { reviewer: "generated", report: `Generated text: ${site.words(250)}.`, requested_edits: [] };
    const times = { started_at_unix_seconds: 1772445600, recorded_at_unix_seconds: 1772445900 };
    const digests = { input_sha256: digestOf(input), output_sha256: digestOf(output) };
    const summary = { format: FORMAT_1, anchor: anchor.id, attempt: "00000000", ...times, ...digests };
    shortfall += recordBytes;
    for (const [name, value] of Object.entries({ input, output, summary })) {
      const text = prettyJson(value);
      shortfall -= text.length;
      site.write(`validations/${anchor.id}/${name}.json`, text);
    }
  }
}
