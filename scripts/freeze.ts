// Stores what a released binary writes and prints in fixtures/releases/NAME, for the tests to hold every later one to:
// `deno run -A scripts/freeze.ts CHECKOUT NAME`, where CHECKOUT is that release, built.
//
// NAME/scenario.sh makes a repository in the current folder. Beside that it leaves `hooks/`, the files in `kept/`, the
// `commands` whose output is stored, and perhaps the MCP tools to call, in `calls.json`.

import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { exists } from "../lib/runtime/files.ts";
import { GIT_ENV } from "./bench/site.ts";
import { withMcpClient } from "./mcp_client.ts";
import { ROOT } from "./programs.ts";

const [checkout, name] = Deno.args;
if (!checkout || !name) throw new Error("usage: freeze.ts CHECKOUT NAME");
const release = resolve(checkout);
const frozen = join(ROOT, "fixtures/releases", name);
const work = Deno.makeTempDirSync();
const repository = join(work, "repository");

function shell(script: string): { status: number; stdout: string } {
  const env = { ...GIT_ENV, PATH: `${release}/dist:${Deno.env.get("PATH")}`, FROZEN: frozen };
  const command = new Deno.Command("sh", { args: ["-ec", script], cwd: repository, env, stderr: "inherit" });
  const { code, stdout } = command.outputSync();
  return { status: code, stdout: new TextDecoder().decode(stdout) };
}

function outputOf(script: string): string {
  const { status, stdout } = shell(script);
  if (status !== 0) throw new Error(`failed: ${script}`);
  return stdout;
}

function store(path: string, content: unknown): void {
  const text = typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`;
  Deno.mkdirSync(dirname(join(frozen, path)), { recursive: true });
  Deno.writeTextFileSync(join(frozen, path), text, { createNew: true });
}

function flagsOf(command: string): string[] {
  return outputOf(`countersign ${command} --help`).match(/(?<=^ {2})--[a-z-]+(?: [A-Z:]+(?= ))?/gm) ?? [];
}

const namesIn = (folder: string): string[] => [...Deno.readDirSync(join(work, folder))].map(({ name }) => name);

Deno.mkdirSync(repository);
Deno.mkdirSync(join(work, "kept"));
outputOf(`sh "$FROZEN/scenario.sh"`);
store("history.txt", outputOf("git fast-export --all"));
for (const file of namesIn("kept")) store(file, Deno.readTextFileSync(join(work, "kept", file)));
for (const hook of namesIn("hooks").filter((hook) => !hook.endsWith(".sample"))) {
  // One line names the binary's place on this machine.
  store(`hooks/${hook}`, outputOf(`sed "s|'/.*'|'/absent/countersign'|" ../hooks/${hook}`));
}
store(
  "printed.json",
  outputOf("cat ../commands").trim().split("\n").map((command) => {
    const { status, stdout } = shell(`countersign ${command}`);
    return command.endsWith("csv") ? { command, status, csv: stdout } : { command, status, json: JSON.parse(stdout) };
  }),
);
if (exists(join(work, "calls.json"))) {
  const server = { command: join(release, "dist/countersign"), cwd: repository, env: GIT_ENV };
  await withMcpClient(server, async (call, tools) => {
    const calls = [];
    for (const [tool, args] of JSON.parse(outputOf("cat ../calls.json"))) {
      calls.push({ tool, args, answer: await call(tool, args) });
    }
    store("mcp.json", { tools, calls });
  });
}

const commands = outputOf("countersign --help").split("Commands:")[1]?.split("Examples:")[0] ?? "";
const commandNames = commands.match(/(?<=^ {2})[a-z]+(?: [a-z]+)?/gm) ?? [];
const schemaKinds = outputOf("countersign schema").trim().split("\n");
const libraryUrl = pathToFileURL(join(release, "lib/mod.ts")).href;
const library = await import(libraryUrl);
const codes: [string, { check: string; level: string }][] = Object.entries(library.CODES);
store("surface.json", {
  flags: Object.fromEntries(commandNames.map((command) => [command, flagsOf(command)])),
  codes: Object.fromEntries(codes.map(([code, { check, level }]) => [code, { check, level }])),
  exports: Object.fromEntries(Object.entries(library).map(([key, value]) => [key, typeof value])),
  schemas: schemaKinds,
  defaultConfig: library.parseConfig(""),
});
Deno.removeSync(work, { recursive: true });
