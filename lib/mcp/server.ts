// The MCP server. Its tools read, or ask the configured reviewer; none records a judgement of the caller's.

import "../runtime/node_globals.ts";
// @ts-types="@modelcontextprotocol/sdk/server/mcp"
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import process from "node:process";
import { setTimeout } from "node:timers/promises";
import * as z from "zod";
import { branchStatus } from "../ci/branch_status.ts";
import { CHECKS } from "../findings/codes.ts";
import { Project } from "../project/project.ts";
import { inTurn } from "../runtime/in_turn.ts";
import { causeOf } from "../runtime/refusal.ts";
import { VERSION } from "../runtime/version.ts";
import {
  CHECKED,
  checked,
  EXPLAINED,
  explained,
  PLAN_STATUS,
  plans,
  REQUEST_STATUS,
  RULE,
  rule,
  RULES_FOR,
  rulesFor,
} from "./answers.ts";
import { type Review, REVIEW_KINDS, reviewDesk } from "./reviews.ts";
import { workTrees } from "./work_trees.ts";

const READS = { readOnlyHint: true, openWorldHint: false };
const PROGRESS = { id: z.number(), state: z.enum(["running", "passed", "blocked", "failed"]), output: z.string() };
/** Codex gives up on a call after a minute. */
const LONGEST_WAIT = 45;

async function result(work: () => object | Promise<object>) {
  try {
    const answer = { ...await work() };
    return { content: [{ type: "text" as const, text: JSON.stringify(answer) }], structuredContent: answer };
  } catch (error) {
    return { content: [{ type: "text" as const, text: causeOf(error) }], isError: true };
  }
}

/** None, where the client offers none or does not answer. */
async function rootsOf({ server }: McpServer): Promise<string[]> {
  if (!server.getClientCapabilities()?.roots) return [];
  const { roots } = await server.listRoots(undefined, { timeout: 2000 }).catch(() => ({ roots: [] }));
  return roots.map(({ uri }) => uri);
}

/** Serves until stdin closes or `ending` is aborted, and aborts it then. */
export async function serveMcp(first: Project, review: Review, ending: AbortController): Promise<void> {
  const server = new McpServer({ name: "countersign", version: VERSION });
  const desk = reviewDesk(review);
  const turn = inTurn();
  const trees = workTrees(first, () => rootsOf(server));
  const reading = (work: (project: Project) => object | Promise<object>) =>
    turn(() => result(async () => work(await trees.current())));

  server.registerTool("check", {
    description:
      "What `countersign check` finds: reviews that are missing, stale or blocking, each with what to do next.",
    inputSchema: {
      only: z.array(z.enum(CHECKS)).min(1).optional(),
      range: z.string().optional().describe("Such as main..HEAD"),
      staged: z.boolean().optional(),
    },
    outputSchema: CHECKED,
    annotations: READS,
  }, (options) => reading((project) => checked(project, options)));
  server.registerTool("request_status", {
    description:
      "The open findings of this branch's pull request, from the ledger as it was last fetched. Run `git fetch` first.",
    inputSchema: { request: z.string().optional().describe("Its number. Default: the one that reviewed this branch") },
    outputSchema: REQUEST_STATUS,
    annotations: READS,
  }, ({ request }) => reading((project) => branchStatus(project, { request })));
  server.registerTool("explain", {
    description: "What a finding's code means, and how to mend it.",
    inputSchema: { code: z.string() },
    outputSchema: EXPLAINED,
    annotations: READS,
  }, ({ code }) => reading(() => explained(code)));
  server.registerTool("rules_for", {
    description: "The rules that rest on a file, or on one line of it. Ask before you edit it.",
    inputSchema: {
      file: z.string().describe("From the repository's root, or absolute"),
      line: z.number().int().min(1).optional(),
    },
    outputSchema: RULES_FOR,
    annotations: READS,
  }, ({ file, line }) =>
    turn(() =>
      result(async () => {
        const found = await trees.ofFile(file);
        return rulesFor(found.project, found.file, line);
      })
    ));
  server.registerTool("rule", {
    description: "One rule: its text, its code and tests, and its review.",
    inputSchema: { id: z.string() },
    outputSchema: RULE,
    annotations: READS,
  }, ({ id }) => reading((project) => rule(project, id)));
  server.registerTool("plan_status", {
    description:
      "Whether work on each intent may start, and whether it is finished. Name one to see its criteria and issues.",
    inputSchema: { intent: z.string().optional() },
    outputSchema: PLAN_STATUS,
    annotations: READS,
  }, ({ intent }) => reading((project) => plans(project, intent)));
  server.registerTool("start_review", {
    description:
      "Has the repository's configured reviewer judge the rules, the plans or the staged change that need it. Returns at once.",
    inputSchema: {
      kind: z.enum(REVIEW_KINDS).default("validations"),
      ids: z.array(z.string()).default([]).describe("Only these rules or intents"),
    },
    outputSchema: PROGRESS,
  }, ({ kind, ids }) => reading(({ root }) => desk.start(kind, ids, root)));
  server.registerTool("poll_review", {
    description: "How a review that was started is going. It waits a while for it to end.",
    inputSchema: { id: z.number(), wait_seconds: z.number().min(0).max(LONGEST_WAIT).default(20) },
    outputSchema: PROGRESS,
    annotations: READS,
  }, ({ id, wait_seconds }) => result(() => desk.poll(id, wait_seconds)));

  const ended = new Promise((resolve) => {
    process.stdin.on("end", resolve);
    ending.signal.addEventListener("abort", resolve);
  });
  await server.connect(new StdioServerTransport());
  await ended;
  // Calls that came just before the end are still answered.
  await setTimeout(20);
  await turn(() => setTimeout(20));
  ending.abort();
  await desk.finished();
  await trees.close();
}
