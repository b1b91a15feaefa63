// countersign.yaml: its shape, its defaults, and the refusal of anything else.

import * as z from "zod/mini";
import { CODE_NAMES } from "../findings/codes.ts";
import { pathspecFault } from "../git/pathspec.ts";
import { LIMITS } from "../runtime/limits.ts";
import { Refusal } from "../runtime/refusal.ts";
import type { Fault } from "../text/encoding.ts";
import { isMap } from "../text/is_map.ts";
import { nearest } from "../text/nearest.ts";
import { insidePath } from "../text/paths.ts";
import { linesOf } from "../text/place.ts";
import { booleanOf, flag, listOf, nonblank, parseShape, pathText, type ShapeFault, tidied } from "../text/shape.ts";
import { type KeyPath, parseYaml, yamlOffsets } from "../text/yaml.ts";
import { CONFIG_FILE, DEFAULT_SIGNERS, POLICY_GATE } from "./config.ts";
import { GATE_NAME_RULE, isGateName } from "./gate_name.ts";

const inside = z.string().check(
  z.refine((text) => insidePath(text) !== null, { error: "must be a path inside the repository" }),
  z.overwrite((text) => insidePath(text) ?? text),
);
const path = inside.check(z.minLength(1, { error: "must name something below the repository's root" }));
const pathspec = nonblank().check(
  z.refine((spec) => !pathspecFault(spec), { error: ({ input }) => `is wrong: ${pathspecFault(String(input))}` }),
);
const optional = <T extends z.ZodMiniType>(schema: T) => tidied((value) => value ?? undefined, z.optional(schema));
const lowered = (value: unknown): unknown => typeof value === "string" ? value.toLowerCase() : value;
const choice = <const T extends readonly [string, ...string[]]>(values: T) =>
  tidied((value) => lowered(value ?? values[0]), z.enum(values));
const optionalChoice = <const T extends readonly [string, ...string[]]>(values: T) =>
  tidied((value) => lowered(value ?? undefined), z.optional(z.enum(values)));
const whole = (fallback: number, schema: z.ZodMiniType<number>) =>
  tidied((value) => typeof value === "string" && /^\d+$/.test(value) ? Number(value) : value ?? fallback, schema);
const section = <T extends z.ZodMiniType>(schema: T) => tidied((value) => value ?? {}, schema);

const AGENT_NAMES = ["claude", "codex", "gemini"] as const;
export type AgentName = typeof AGENT_NAMES[number];

export const agentNamed = (name: string | undefined): AgentName | undefined => AGENT_NAMES.find((one) => one === name);

const FORMAT_NAMES = ["anchors", "tracey", "openfasttrace", "openspec", "speckit", "kiro"] as const;
export type FormatName = typeof FORMAT_NAMES[number];

const word = z.string().check(z.regex(/^\S+$/, { error: "must be one word" }));
const model = z.string().check(z.regex(/^[^\s-]\S*$/, { error: "must be one word, and no flag" }));
const seconds = z.int().check(z.minimum(1), z.maximum(86_400));
const briefBytes = z.int().check(z.minimum(1), z.maximum(LIMITS.fileBytes));
const program = {
  name: optional(word),
  agent: tidied((value) => lowered(value ?? undefined), z.optional(z.enum(AGENT_NAMES))),
  command: optional(z.array(z.string(), { error: "must be a list, such as [my-agent, --print]" })),
  model: optional(model),
  base_url: optional(z.string().check(z.regex(/^https?:\/\/\S+$/, { error: "must be a URL" }))),
};
const { name: _name, ...unnamed } = program;
const fallback = z.strictObject(unnamed);
const gateReviewer = z.strictObject({
  ...program,
  timeout_seconds: optional(whole(1, seconds)),
  max_brief_bytes: optional(whole(1, briefBytes)),
});

const gate = z.strictObject({
  name: z.string().check(z.refine(isGateName, { error: `must be ${GATE_NAME_RULE}` })),
  paths: listOf(pathspec),
  rubric: listOf(path),
  advisory: flag,
  reviewers: optional(listOf(nonblank())),
  approvals: optional(whole(1, z.int().check(z.minimum(1), z.maximum(100)))),
  reviewer: optional(tidied((value) => typeof value === "string" ? { agent: value } : value, gateReviewer)),
  model: optional(model),
});
const sections = {
  verdicts: z.strictObject({
    gates: listOf(tidied((value) => typeof value === "string" ? { name: value } : value, gate)).check(
      z.refine((gates) => new Set(gates.map(({ name }) => name.toLowerCase())).size === gates.length, {
        error: "declares a gate twice",
      }),
    ),
    tokens: choice(["present", "bound"]),
    rebased: choice(["accept", "refuse"]),
    signers: optional(path),
    since: optional(nonblank()),
    agent_coauthors: choice(["keep", "refuse", "drop"]),
    agent_addresses: listOf(nonblank()),
  }),
  validations: z.strictObject({
    dir: tidied((value) => value ?? "validations", path),
    specs: listOf(inside),
    names: optionalChoice(["literal", "path"]),
    exclude: listOf(pathspec),
    checklist: optional(path),
    compare: optionalChoice(["syntax", "text"]),
    reach: optional(whole(0, z.int().check(z.minimum(0), z.maximum(10)))),
    formats: optional(listOf(tidied(lowered, z.enum(FORMAT_NAMES)))),
    markers: optionalChoice(["required", "optional"]),
    adopt: optionalChoice(["all", "touched"]),
    languages: optional(z.record(pathspec, nonblank())),
  }),
  intents: z.strictObject({ dir: optional(path), paths: optional(listOf(pathspec)) }),
  ledger: z.strictObject({
    signers: tidied((value) => value ?? DEFAULT_SIGNERS, path),
    owners: listOf(nonblank()),
    witnesses: optional(listOf(nonblank())),
    branches: optional(listOf(word)),
    revoked: listOf(
      z.string().check(
        z.regex(/^SHA256:[A-Za-z0-9+/]{43}$/, { error: "must be as `ssh-keygen -l` prints it: SHA256:…" }),
      ),
    ),
    required: tidied(
      (value) => value ?? ["verdicts"],
      listOf(tidied(lowered, z.enum(["verdicts", "validations", "intents"]))),
    ),
  }),
  reviewer: z.strictObject({
    ...program,
    timeout_seconds: whole(900, seconds),
    max_brief_bytes: whole(LIMITS.briefBytes, briefBytes),
    key: optional(nonblank()),
    fallback: optional(tidied((value) => typeof value === "string" ? { agent: value } : value, fallback)),
    disputes: tidied((value) => booleanOf(value ?? undefined), z.optional(z.boolean())),
  }),
};
const level = z.enum(["error", "warning", "off"]);

export const configSchema = z.strictObject({
  version: whole(1, z.literal([1, 2], { error: "must be 1 or 2; a later version needs a newer countersign" })),
  verdicts: section(sections.verdicts),
  validations: section(sections.validations),
  intents: section(sections.intents),
  // The key alone turns it on.
  ledger: tidied((value) => value === null ? {} : value, z.optional(sections.ledger)),
  reviewer: section(sections.reviewer),
  levels: section(z.record(z.string(), tidied(lowered, level))),
});

export type Config = z.output<typeof configSchema>;
export type Gate = z.output<typeof gate>;

/** Every mapping of the file, with the keys it may have. */
function* mappings(root: unknown): Generator<[KeyPath, unknown, string[]]> {
  yield [[], root, Object.keys(configSchema.shape)];
  if (!isMap(root)) return;
  for (const [name, schema] of Object.entries(sections)) yield [[name], root[name], Object.keys(schema.shape)];
  if (isMap(root.reviewer)) yield [["reviewer", "fallback"], root.reviewer.fallback, Object.keys(fallback.shape)];
  yield [["levels"], root.levels, [...CODE_NAMES]];
  const gates = isMap(root.verdicts) ? [root.verdicts.gates].flat() : [];
  for (const [index, entry] of gates.entries()) {
    yield [["verdicts", "gates", index], entry, Object.keys(gate.shape)];
    if (isMap(entry)) yield [["verdicts", "gates", index, "reviewer"], entry.reviewer, Object.keys(gateReviewer.shape)];
  }
}

/**
 * Reads a config, or refuses it: a typo must not switch a gate off.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * assert.equal(parseConfig("verdicts: { gates: [standards] }").verdicts.gates[0]?.name, "standards");
 * assert.throws(() => parseConfig("verdict: {}"), /did you mean 'verdicts'/);
 * ```
 */
export function parseConfig(text: string, name = CONFIG_FILE): Config {
  const config = readConfig(text, name);
  if ("fault" in config) throw new Refusal(config.fault);
  return config;
}

/** The same, with the fault as a value. */
export function readConfig(text: string, name: string): Config | Fault {
  const faultAt = (offset: number, reason: string): Fault => {
    const { line, column } = linesOf(text).placeAt(offset);
    return { fault: `${name}:${line}:${column}: ${reason}` };
  };
  const yaml = parseYaml(text);
  if ("fault" in yaml) return faultAt(yaml.offset ?? 0, yaml.fault);
  const offsetOf = yamlOffsets(text);
  for (const [path, value, known] of mappings(yaml.value)) {
    const key = isMap(value) ? Object.keys(value).find((key) => !known.includes(key)) : undefined;
    if (key === undefined) continue;
    const where = [...path, key];
    return faultAt(offsetOf(where), `unknown key '${pathText(where)}'; did you mean '${nearest(key, known, 99)}'?`);
  }
  const parsed = parseShape(configSchema, yaml.value ?? {});
  if ("fault" in parsed) return faultAt(offsetOf(parsed.path), parsed.fault);
  const clash = clashIn(parsed.value);
  return clash ? faultAt(offsetOf(clash.path), `${pathText(clash.path)} ${clash.fault}`) : parsed.value;
}

/** A key that is sound by itself, and would do nothing, or something else, beside the others. */
function clashIn({ verdicts, ledger, reviewer }: Config): ShapeFault | null {
  const twoPrograms = "and command each name the reviewer; keep one";
  if (reviewer.agent && reviewer.command) return { path: ["reviewer", "agent"], fault: twoPrograms };
  if (reviewer.fallback && Boolean(reviewer.fallback.agent) === Boolean(reviewer.fallback.command)) {
    return { path: ["reviewer", "fallback"], fault: "needs one of agent and command" };
  }
  for (const [index, gate] of verdicts.gates.entries()) {
    const at = (key: string): KeyPath => ["verdicts", "gates", index, key];
    if (gate.reviewer?.agent && gate.reviewer.command) {
      return { path: [...at("reviewer"), "agent"], fault: twoPrograms };
    }
    if (!ledger && (gate.reviewers || gate.approvals)) {
      return {
        path: at(gate.reviewers ? "reviewers" : "approvals"),
        fault: "needs a ledger; run `countersign init --ledger`",
      };
    }
    if (ledger?.owners.length && gate.name.toLowerCase() === POLICY_GATE) {
      return { path: at("name"), fault: "is kept for the approvals of ledger.owners; rename the gate" };
    }
  }
  return null;
}
