// The release of each agent that the tests run, and that `init` has CI install.

import type { AgentName } from "../../config/config.ts";

export const AGENT_RELEASES: Record<AgentName, { npm: string; version: string; keyVariable: string }> = {
  claude: { npm: "@anthropic-ai/claude-code", version: "2.1.358", keyVariable: "ANTHROPIC_API_KEY" },
  codex: { npm: "@openai/codex", version: "0.177.3", keyVariable: "CODEX_API_KEY" },
  gemini: { npm: "@google/gemini-cli", version: "0.72.0", keyVariable: "GEMINI_API_KEY" },
};
