// An editor's side of the language server, for the tests and the benchmark.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import {
  createMessageConnection,
  type Diagnostic,
  type PublishDiagnosticsParams,
  StreamMessageReader,
  StreamMessageWriter,
} from "vscode-languageserver/node";

export async function startEditor(binary: string, root: string) {
  const child = spawn(binary, ["lsp"], { cwd: root, stdio: ["pipe", "pipe", "inherit"] });
  const connection = createMessageConnection(
    new StreamMessageReader(child.stdout),
    new StreamMessageWriter(child.stdin),
  );
  const uriOf = (path: string): string => pathToFileURL(join(root, path)).href;
  /** By URI. */
  const shown = new Map<string, readonly Diagnostic[]>();
  const opened = new Set<string>();
  let version = 0;
  let answered = (): void => {};
  connection.onNotification("textDocument/publishDiagnostics", (params: PublishDiagnosticsParams) => {
    shown.set(params.uri, params.diagnostics);
    if (params.version === version) answered();
  });
  connection.listen();
  await connection.sendRequest("initialize", { processId: null, rootUri: uriOf(""), capabilities: {} });
  await connection.sendNotification("initialized", {});
  return {
    child,
    shown,
    uriOf,
    ask: (method: string, params: object): Promise<unknown> => connection.sendRequest(method, params),
    /** Ends when the diagnostics of this text have come. */
    async type(path: string, text: string): Promise<void> {
      const textDocument = { uri: uriOf(path), version: ++version, languageId: "", text };
      const done = new Promise<void>((resolve) => answered = resolve);
      const method = opened.has(path) ? "textDocument/didChange" : "textDocument/didOpen";
      opened.add(path);
      await connection.sendNotification(method, { textDocument, contentChanges: [{ text }] });
      await done;
    },
    async quit(): Promise<void> {
      await connection.sendRequest("shutdown");
      const closed = once(child, "close");
      await connection.sendNotification("exit");
      await closed;
    },
  };
}
