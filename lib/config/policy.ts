// A policy: the config, and the files beside it that decide what passes.

import { memoized } from "../runtime/memoized.ts";
import { Refusal } from "../runtime/refusal.ts";
import { LEDGER_NAMESPACE, TOKEN_NAMESPACE } from "../signing/namespaces.ts";
import { type GitPath, gitPathOf } from "../text/git_path.ts";
import { nearest } from "../text/nearest.ts";
import { insidePath, isUnder, nameOf } from "../text/paths.ts";
import { linesOf, type Place } from "../text/place.ts";
import type { KeyPath } from "../text/yaml.ts";
import { readText, type Tree } from "../tree/tree.ts";
import { BASELINE_FILE, type Config, CONFIG_FILE, defaultConfig } from "./config.ts";
import { configIn } from "./known_configs.ts";
import { loadYaml } from "./lazy.ts";

export interface Policy {
  readonly config: Config;
  /** False when there is no config file, and these are the defaults. */
  readonly written: boolean;
  /** Null when the file is absent. */
  text(path: string): Promise<string | null>;
  /** Where a key stands in the config. */
  placeOf(key: KeyPath): Promise<Place>;
}

/** `source` is the config's text, or null when there is none. */
export function policyFrom(config: Config, source: string | null, text: Policy["text"]): Policy {
  return {
    config,
    written: source !== null,
    text: memoized(text),
    async placeOf(key) {
      const offset = (await loadYaml()).yamlOffsets(source ?? "")(key);
      return { file: CONFIG_FILE, ...linesOf(source ?? "").placeAt(offset) };
    },
  };
}

/** The text of a file that policy depends on; null when it is absent, and a refusal when it cannot be read. */
export async function policyText(tree: Tree, path: string): Promise<string | null> {
  const text = await readText(tree, path);
  if (typeof text === "string") return text;
  if (text.cause === "absent") return null;
  throw new Refusal(`cannot read ${path}: ${text.fault}`);
}

/** A file that was meant to be the config: its name is misspelt, or has an ending that an editor added. */
export async function misnamedConfig(tree: Tree): Promise<string | null> {
  const isNear = (name: string): boolean => {
    const bare = name.trim().replace(/^\./, "").replace(/(?<=\.ya?ml)\.(?:txt|ya?ml|rtf)$/i, "");
    return /\.ya?ml$/i.test(bare) && nearest(bare.replace(/\.\w+$/, ""), ["countersign"], 1) !== null;
  };
  const namesIn = async (directory: string): Promise<string[]> => {
    const entries = await tree.list(directory);
    return "fault" in entries ? [] : entries.map(({ name }) => name);
  };
  const atRoot = (await namesIn("")).find((name) => name !== CONFIG_FILE && isNear(name));
  const inFolder = (await namesIn(".countersign")).find((name) => isNear(name) || /^config\.ya?ml$/.test(name));
  return atRoot ?? (inFolder === undefined ? null : `.countersign/${inFolder}`);
}

/** The policy of the tree that is judged. A config that cannot be read is refused. */
export async function policyOf(tree: Tree): Promise<Policy> {
  const source = await policyText(tree, CONFIG_FILE);
  const stray = source === null ? await misnamedConfig(tree) : null;
  if (stray) throw new Refusal(`${stray} is not read; rename it to ${CONFIG_FILE}`);
  const config = source === null ? defaultConfig() : await configIn(source, CONFIG_FILE);
  if ("fault" in config) throw new Refusal(config.fault);
  return policyFrom(config, source, (path) => policyText(tree, path));
}

export const configOf = async (tree: Tree): Promise<Config> => (await policyOf(tree)).config;

const WORKFLOWS = [
  ".github/workflows/countersign.yml",
  ".github/workflows/countersign-relay.yml",
  ".gitlab/countersign.yml",
  ".gitlab/countersign-wait.yml",
  ".gitlab-ci.yml",
  ".countersign/gitea-jobs.yml",
];

const OTHER_WORKFLOWS = [
  ".github/workflows",
  ".github/actions",
  ".gitea/workflows",
  ".forgejo/workflows",
  ".gitlab/ci",
  ".circleci",
  ".buildkite",
  ".woodpecker",
  ".woodpecker.yml",
  ".woodpecker.yaml",
  ".drone.yml",
  ".travis.yml",
  "azure-pipelines.yml",
  "bitbucket-pipelines.yml",
  "Jenkinsfile",
];

/**
 * Whatever a command could mean as a file: each argument, and each word in one, as in `sh -c "cd ci && ./review"` or
 * `--config=review.toml`. A program with no slash is looked for on PATH.
 */
function scriptsIn([program = "", ...args]: readonly string[]): string[] {
  const words = args.flatMap((arg) => [arg, ...arg.split(/[\s=;&|<>()'"`]+/)]);
  return [...program.includes("/") ? [program] : [], ...words].flatMap((word) => insidePath(word) || []);
}

interface PolicyFile {
  readonly path: string;
  readonly role: string;
  readonly isFileOnly?: boolean;
}

/** The files and folders that a config makes part of the policy, each with what it is. */
function policyFiles(config: Config): PolicyFile[] {
  const { verdicts, validations, ledger, reviewer } = config;
  const files: PolicyFile[] = [{ path: CONFIG_FILE, role: "the config" }, {
    path: BASELINE_FILE,
    role: "the baseline",
  }];
  for (const path of signersFiles(config)) files.push({ path, role: "the signers" });
  for (const { name, rubric } of verdicts.gates) {
    for (const path of rubric) files.push({ path, role: `a rubric of the gate ${name}` });
  }
  if (validations.checklist) files.push({ path: validations.checklist, role: "the reviewer's checklist" });
  if (!ledger) return files;
  for (const path of WORKFLOWS) files.push({ path, role: "the workflow" });
  for (const path of config.version > 1 ? OTHER_WORKFLOWS : []) files.push({ path, role: "a CI workflow" });
  const commands = [reviewer, reviewer.fallback, ...verdicts.gates.map((gate) => gate.reviewer)].map((one) =>
    one?.command ?? []
  );
  for (const path of commands.flatMap(scriptsIn)) {
    // A plain word, such as `exec` or `src`, may name a script. It does not put a folder of that name under guard.
    files.push({ path, role: "the reviewer", isFileOnly: !/[/.]/.test(path) });
  }
  return files;
}

export function signersFiles({ verdicts, ledger }: Config): string[] {
  return [...new Set([verdicts.signers, ledger?.signers])].filter((path) => path !== undefined);
}

export function missingSigners({ verdicts }: Config, path: string): string {
  const key = verdicts.signers === path ? "verdicts.signers" : "ledger.signers";
  return `${key} names ${path}, which does not exist beside that config; add the file`;
}

/** Whether a path is part of the policy under any of these configs, and as what. */
export function policyRoles(...configs: readonly Config[]): (path: GitPath) => string | undefined {
  const watched = configs.flatMap(policyFiles).map((file) => ({ ...file, path: gitPathOf(file.path) }));
  const hasAttributes = configs.some(({ version, ledger }) => version > 1 && ledger);
  return (path) => {
    if (hasAttributes && nameOf(path) === ".gitattributes") return "git's attributes";
    return watched.find((file) => file.path === path || (!file.isFileOnly && isUnder(path, file.path)))?.role;
  };
}

/** The namespace that a signers file must have keys for. */
export const namespaceOf = ({ ledger }: Config, path: string): string =>
  ledger?.signers === path ? LEDGER_NAMESPACE : TOKEN_NAMESPACE;
