// The config, as the rest of the program sees it. schema.ts reads one.

import { LIMITS } from "../runtime/limits.ts";
import type { Config } from "./schema.ts";

export type { AgentName, Config, FormatName, Gate } from "./schema.ts";

/** The gate of a repository that has named none. */
export const FIRST_GATE = "standards";

export const CONFIG_FILE = "countersign.yaml";
export const BASELINE_FILE = ".countersign/baseline.json";
export const DEFAULT_SIGNERS = ".countersign/allowed_signers";
/** With `ledger.owners`, the gate of their approvals. */
export const POLICY_GATE = "policy";
export const DEFAULT_CHECKLIST = ".agents/skills/countersign-review/SKILL.md";
export const DEFAULT_PLAN_DIR = ".ai/repo/project";

/** Whether only signed records count for a change, so that no trailer is asked for. */
export const keepsVerdictsInLedger = ({ ledger }: Config): boolean => ledger?.required.includes("verdicts") ?? false;

/** What an empty file gives, without loading the schema. A test holds the two equal. */
export const defaultConfig = (): Config => ({
  version: 1,
  verdicts: { gates: [], tokens: "present", rebased: "accept", agent_coauthors: "keep", agent_addresses: [] },
  validations: { dir: "validations", specs: [], exclude: [] },
  intents: {},
  reviewer: { timeout_seconds: 900, max_brief_bytes: LIMITS.briefBytes },
  levels: {},
});
