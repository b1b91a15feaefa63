// Stores what a released binary writes and prints in fixtures/releases/NAME, for tests/releases_test.ts to hold every
// later one to: `deno run -A scripts/freeze.ts CHECKOUT NAME`, where CHECKOUT is that release, built.

import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { GIT_ENV } from "./bench/site.ts";
import { ROOT } from "./programs.ts";

const [checkout, name] = Deno.args;
if (!checkout || !name) throw new Error("usage: freeze.ts CHECKOUT NAME");
const release = resolve(checkout);
const frozen = join(ROOT, "fixtures/releases", name);
const work = Deno.makeTempDirSync();
const repository = join(work, "repository");

function shell(script: string): { status: number; stdout: string } {
  const env = { ...GIT_ENV, PATH: `${release}/dist:${Deno.env.get("PATH")}`, FIXTURES: join(ROOT, "fixtures") };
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

const PRINTING = [
  "check --format json",
  "check --format json --range adopted..main",
  "check --format json --range main --only verdicts",
  "check --format json --staged",
  "check --format json --range main..broken --rev broken",
  "check --format json --rev broken --only validations,intents --strict",
  "check --format gitlab --range main..broken --rev broken",
  "review status --format json",
  "intent status --format json",
];

function flagsOf(command: string): string[] {
  return outputOf(`countersign ${command} --help`).match(/(?<=^ {2})--[a-z-]+(?: [A-Z:]+(?= ))?/gm) ?? [];
}

Deno.mkdirSync(repository);
outputOf(`sh "$FIXTURES/releases/scenario.sh"`);
store("history.txt", outputOf("git fast-export --all"));
store("staged.patch", outputOf("git diff --cached"));
store("diary.jsonl", outputOf("cat .git/countersign/diary.jsonl"));
for (const hook of ["pre-commit", "commit-msg"]) {
  // One line names the binary's place on this machine.
  store(`hooks/${hook}`, outputOf(`sed "s|'/.*'|'/absent/countersign'|" ../hooks/${hook}`));
}
store(
  "printed.json",
  PRINTING.map((command) => {
    const { status, stdout } = shell(`countersign ${command}`);
    return { command, status, json: JSON.parse(stdout) };
  }),
);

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
