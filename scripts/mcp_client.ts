// Talks to `countersign mcp` through the protocol's own client.

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { pathToFileURL } from "node:url";

export interface Server {
  readonly command: string;
  readonly cwd: string;
  readonly env: Record<string, string>;
  /** The folder that the client offers as its root. */
  readonly root?: string;
}

/** A tool's structured answer, or `{ error }`. */
type Call = (name: string, args?: Record<string, unknown>) => Promise<unknown>;

export async function withMcpClient<T>(server: Server, work: (call: Call, tools: object[]) => Promise<T>): Promise<T> {
  const client = new Client({ name: "test", version: "0" }, { capabilities: { roots: {} } });
  const roots = server.root === undefined ? [] : [{ uri: pathToFileURL(server.root).href }];
  client.setRequestHandler(ListRootsRequestSchema, () => ({ roots }));
  await client.connect(new StdioClientTransport({ ...server, args: ["mcp"] }));
  // Listing the tools has the client hold each answer to its declared type.
  const { tools } = await client.listTools();
  const call: Call = async (name, args = {}) => {
    const { isError, content, structuredContent } = await client.callTool({ name, arguments: args });
    return isError && Array.isArray(content) ? { error: content[0].text } : structuredContent;
  };
  try {
    return await work(call, tools);
  } finally {
    await client.close();
  }
}
