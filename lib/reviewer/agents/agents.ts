import type { AgentName } from "../../config/config.ts";
import type { Agent } from "./agent.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { gemini } from "./gemini.ts";

export const AGENTS: Record<AgentName, Agent> = { claude, codex, gemini };
