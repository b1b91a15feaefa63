// `init --agent`: hooks, the MCP server and a skill, where each agent looks for them.

import { join } from "node:path";
import type { Author } from "../agents/protocol.ts";
import { exists, realDirectory, writeAtomically, writeIfAbsent } from "../runtime/files.ts";
import { Refusal } from "../runtime/refusal.ts";
import { encodeText } from "../text/encoding.ts";
import { pathToWrite } from "../tree/path_to_write.ts";
import { type Addition, withJsonAdded, withTomlServer } from "./agent_settings.ts";

const SKILL = `---
name: countersign
description: Use when changing code in this repository, before finishing a task, and when countersign reports an error.
---

This repository's rules, plans and changes are reviewed, and \`countersign check\` holds them to those reviews.

1. Before you change a file, ask the \`rules_for\` tool which rules rest on it, and \`rule\` for their text. They must still hold afterwards.
2. If there is a plan, \`plan_status\` says whether work may start. Name your issue in each commit: \`Plan-Issue: ID\`.
3. Before you finish, run \`countersign check\`, and do what each error's help says.
4. A review is the configured reviewer's: \`start_review\`, or \`countersign run validations\`, \`run intents\` or \`run verdicts\`. Make the edits that it asks for, and ask again.
5. On a pull request, run \`git fetch\`, and ask \`request_status\` for its open findings.

Never write or edit a review's record or trailer, change \`countersign.yaml\` or \`.countersign/\` to make a check pass, or skip a git hook. If you cannot get to green, tell the user why.
`;

const SERVER: Addition = { path: ["mcpServers", "countersign"], value: { command: "countersign", args: ["mcp"] } };

/** Timeouts are given in seconds; `second` is one in the agent's own unit. */
function hooks(author: Author, [edit, matcher]: readonly [string, string], stop: string, second = 1): Addition[] {
  const command = `countersign hook ${author}`;
  const running = (seconds: number) => [{ type: "command", command, timeout: seconds * second }];
  return [
    { path: ["hooks", edit], value: { matcher, hooks: running(30) }, mark: command },
    { path: ["hooks", stop], value: { hooks: running(120) }, mark: command },
  ];
}

const FILES: Record<Author, Record<string, readonly Addition[] | "toml">> = {
  claude: {
    ".claude/settings.json": hooks("claude", ["PostToolUse", "Edit|MultiEdit|Write"], "Stop"),
    ".mcp.json": [SERVER],
  },
  codex: {
    ".codex/hooks.json": hooks("codex", ["PostToolUse", "apply_patch|Edit|Write"], "Stop"),
    ".codex/config.toml": "toml",
  },
  gemini: {
    ".gemini/settings.json": [...hooks("gemini", ["AfterTool", "write_file|replace"], "AfterAgent", 1000), SERVER],
  },
  // Cursor lets no hook speak after an edit.
  cursor: {
    ".cursor/hooks.json": [
      { path: ["version"], value: 1 },
      {
        path: ["hooks", "stop"],
        value: { command: "countersign hook cursor", timeout: 120 },
        mark: "countersign hook cursor",
      },
    ],
    ".cursor/mcp.json": [SERVER],
  },
};

/** What each agent asks before it heeds a project's files. Until then it skips them, and some say nothing. */
export const TRUST: Record<Author, string> = {
  claude: "Claude Code asks once whether to trust this folder and its MCP server; agree to both",
  codex: "Codex skips these hooks until you trust them: start `codex` here, trust the project, and approve each hook",
  gemini: "Gemini CLI skips these settings until you trust this folder",
  cursor: "Cursor runs these hooks only in a workspace that you trust",
};

const skillHomeOf = (author: Author): string => author === "claude" ? ".claude/skills" : ".agents/skills";

export const filesOfAgents = (authors: readonly Author[]): string[] =>
  authors.flatMap((author) => [...Object.keys(FILES[author]), `${skillHomeOf(author)}/countersign/SKILL.md`]);

function textAt(path: string, name: string): string {
  if (!exists(path)) return "";
  if (!Deno.lstatSync(path).isFile) throw new Refusal(`${name} is not a plain file, and is left alone`);
  const bytes = Deno.readFileSync(path);
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
  if (encodeText(text).length !== bytes.length) throw new Refusal(`${name} is not UTF-8, and is left alone`);
  return text;
}

/** Works out every change before it makes one. Returns the function that makes them, and says what it did. */
export function plannedInstall(root: string, authors: readonly Author[]): () => string[] {
  const edits = authors.flatMap((author) => Object.entries(FILES[author])).map(([name, additions]) => {
    const path = pathToWrite(root, name);
    const before = textAt(path, name);
    return {
      name,
      path,
      before,
      after: additions === "toml" ? withTomlServer(name, before) : withJsonAdded(name, before, additions),
    };
  });
  const homes = new Set(authors.map(skillHomeOf));
  // Some link the one folder to the other.
  const isLinked = exists(join(root, ".claude/skills")) && exists(join(root, ".agents/skills")) &&
    realDirectory(join(root, ".claude/skills")) === join(root, ".agents/skills");
  const skills = [...isLinked && homes.size > 0 ? [".agents/skills"] : homes].map((home) => {
    const name = `${home}/countersign/SKILL.md`;
    return { name, path: pathToWrite(root, name) };
  });
  return () => [
    ...edits.map(({ name, path, before, after }) => {
      if (after === before) return `kept ${name}`;
      writeAtomically(path, after, exists(path) ? Deno.statSync(path).mode ?? undefined : undefined);
      return `${before === "" ? "wrote" : "added to"} ${name}`;
    }),
    ...skills.map(({ name, path }) => `${writeIfAbsent(path, SKILL) ? "wrote" : "kept"} ${name}`),
  ];
}
