// The language server.

import "../runtime/node_globals.ts";
import { relative, resolve } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { TextDocument } from "vscode-languageserver-textdocument";
import {
  type Connection,
  createConnection,
  type Diagnostic,
  type InitializeParams,
  type ServerCapabilities,
  StreamMessageReader,
  StreamMessageWriter,
  type TextDocumentPositionParams,
  TextDocuments,
} from "vscode-languageserver/node";
import { CONFIG_FILE } from "../config/config.ts";
import { Project } from "../project/project.ts";
import { realDirectory } from "../runtime/files.ts";
import { grouped } from "../runtime/grouped.ts";
import { LIMITS } from "../runtime/limits.ts";
import type { Shell } from "../runtime/shell.ts";
import { VERSION } from "../runtime/version.ts";
import { readText } from "../tree/tree.ts";
import { type Diagnosis, type Judge, judgeOf } from "./judging.ts";
import { completionsAt, hoverText, ruleAt } from "./navigation.ts";
import { diagnosticOf, locationOf, type Paths, pathsOf, refusalDiagnostic } from "./places.ts";

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: 2, save: true },
  hoverProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  completionProvider: { triggerCharacters: ["`"] },
};

/** Sends a file's diagnostics when they have changed, and always after it was edited. */
function publisher(connection: Connection, paths: Paths, documents: TextDocuments<TextDocument>) {
  let sent = new Map<string, string>();
  return (judgement: Diagnosis): void => {
    const byFile = new Map<string, Diagnostic[]>();
    if ("refusal" in judgement) byFile.set(CONFIG_FILE, [refusalDiagnostic(judgement.refusal)]);
    else {
      for (const [file, findings] of grouped(judgement.findings, ({ file }) => file === null ? [] : [file])) {
        byFile.set(file, findings.slice(0, LIMITS.findingsPrinted).map((found) => diagnosticOf(found, paths)));
      }
    }
    const open = documents.keys().flatMap((uri) => paths.pathOf(uri) ?? []);
    const now = new Map<string, string>();
    for (const path of new Set([...byFile.keys(), ...open, ...sent.keys()])) {
      const uri = paths.uriOf(path);
      const params = { uri, version: documents.get(uri)?.version, diagnostics: byFile.get(path) ?? [] };
      if (byFile.has(path) || open.includes(path)) now.set(path, JSON.stringify(params));
      if (sent.get(path) !== JSON.stringify(params)) void connection.sendDiagnostics(params);
    }
    sent = now;
  };
}

function folderOf({ workspaceFolders, rootUri }: InitializeParams, cwd: string): string {
  const uri = workspaceFolders?.[0]?.uri ?? rootUri;
  return uri?.startsWith("file:") ? fileURLToPath(uri) : cwd;
}

/** It ends the process itself, when the editor says so or goes away. */
export function serveLsp({ cwd, env }: Shell): Promise<never> {
  const reader = new StreamMessageReader(process.stdin);
  // After a broken header nothing says where the next message starts. An editor starts a server again when it ends.
  reader.onError((error) => error instanceof SyntaxError || process.exit(1));
  process.stdin.on("end", () => process.exit(0));
  const connection = createConnection(reader, new StreamMessageWriter(process.stdout));
  const documents = new TextDocuments(TextDocument);
  let open: { project: Project; paths: Paths; judge: Judge } | null = null;

  connection.onInitialize(async (params) => {
    const folder = folderOf(params ?? {}, cwd);
    const project = await Project.open({ cwd: folder, env });
    const paths = pathsOf(project.root, resolve(folder, relative(realDirectory(folder), project.root)));
    open?.judge.stop();
    open = { project, paths, judge: judgeOf(project, publisher(connection, paths, documents)) };
    return { capabilities: CAPABILITIES, serverInfo: { name: "countersign", version: VERSION } };
  });
  connection.onShutdown(() => {
    open?.judge.stop();
    open?.project.cache.save();
  });

  function edited(uri: string, text: string | null): void {
    const path = open?.paths.pathOf(uri);
    if (path) open?.judge.edit(path, text);
  }
  documents.onDidChangeContent(({ document }) => edited(document.uri, document.getText()));
  documents.onDidClose(({ document }) => edited(document.uri, null));
  documents.onDidSave(() => open?.judge.doubt());
  connection.onDidChangeWatchedFiles(() => open?.judge.doubt());

  async function around({ textDocument: { uri }, position }: TextDocumentPositionParams) {
    const path = open?.paths.pathOf(uri);
    if (!open || !path) return null;
    const judgement = await open.judge.current();
    const whole = documents.get(uri)?.getText() ?? await readText(open.project.onDisk(), path);
    const text = typeof whole === "string" ? whole.split(/\r?\n/)[position.line] ?? "" : "";
    const rules = "refusal" in judgement ? [] : judgement.validations?.anchors ?? [];
    const cursor = { path, position, text };
    return { rules, cursor, rule: ruleAt(rules, cursor), paths: open.paths };
  }

  connection.onHover(async (params) => {
    const rule = (await around(params))?.rule;
    return rule ? { contents: { kind: "markdown", value: hoverText(rule) } } : null;
  });
  connection.onDefinition(async (params) => {
    const found = await around(params);
    if (!found?.rule) return null;
    const { anchor } = found.rule;
    const isOnRule = anchor.file.path === found.cursor.path &&
      anchor.file.lines.lineAt(anchor.offset) === params.position.line + 1;
    return (isOnRule ? anchor.sites : [anchor]).map((one) => locationOf(one, found.paths));
  });
  connection.onReferences(async (params) => {
    const found = await around(params);
    if (!found?.rule) return null;
    const { anchor } = found.rule;
    const own = params.context?.includeDeclaration === false ? [] : [anchor];
    return [...own, ...anchor.sites, ...anchor.tests, ...anchor.idle].map((one) => locationOf(one, found.paths));
  });
  connection.onCompletion(async (params) => {
    const found = await around(params);
    return found ? completionsAt(found.rules, found.cursor) : [];
  });

  documents.listen(connection);
  connection.listen();
  return new Promise(() => {});
}
