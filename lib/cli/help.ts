// `--help`, for the program, a group of commands, or one.

import { table } from "../output/table.ts";
import type { Command } from "./arguments.ts";

/** The commands that most people need, in the order in which they come to need them. */
const FIRST = ["init", "doctor", "ci status", "check", "report", "explain"];

/** The rest, by who uses them. A word stands for every command that starts with it. */
const GROUPS: Readonly<Record<string, readonly string[]>> = {
  "Ask a reviewer": ["run"],
  "In CI": ["ci"],
  "With an SSH key": ["attest", "waive", "dispute", "overrule"],
  "Look into history": ["blame", "ledger"],
  "Rules of a specification": ["review"],
  "Plans": ["intent"],
  "For hooks and tools": ["trailers", "hook", "mcp", "lsp", "schema", "completions"],
};

const examples = (lines: readonly string[]): string =>
  `Examples:\n${lines.map((line) => `  countersign ${line}\n`).join("")}`;

const firstExamples = (commands: readonly Command[]): string =>
  examples(commands.flatMap((command) => command.examples.slice(0, 1)));

const described = (commands: readonly Command[]): string =>
  table(commands.map(({ name, operands = "", summary }) => [`${name} ${operands}`, summary]), "  ");

export function commandHelp({ name, summary, operands, options = {}, examples: lines }: Command): string {
  const rows = Object.entries(options).map(([flag, { value, help }]) => [`--${flag}${value ? ` ${value}` : ""}`, help]);
  const usage = ["Usage: countersign", name, operands, rows.length > 0 && "[FLAGS]"].filter(Boolean).join(" ");
  const flags = rows.length > 0 ? [`Flags:\n${table(rows, "  ")}`] : [];
  return [`${summary}.\n`, `${usage}\n`, ...flags, examples(lines)].join("\n");
}

/** Of the commands that start with one word, such as `ledger`. */
export function familyHelp(commands: readonly Command[]): string {
  return [
    "Usage: countersign COMMAND [FLAGS]    (COMMAND --help lists its flags)\n",
    `Commands:\n${described(commands)}`,
    firstExamples(commands),
  ].join("\n");
}

/** Such as `ledger add|push|fetch`. */
function familyLine(word: string, commands: readonly Command[]): string {
  const subcommands = commands.map(({ name }) => name.split(" ")).filter(([first]) => first === word)
    .map(([, second = ""]) => second);
  return `${word} ${subcommands.join("|")}`.trim();
}

export function generalHelp(commands: readonly Command[]): string {
  const first = FIRST.flatMap((name) => commands.filter((command) => command.name === name));
  const rest = commands.filter((command) => !first.includes(command));
  const groups = Object.entries(GROUPS).map((
    [title, words],
  ) => [`${title}:`, words.map((word) => familyLine(word, rest)).join(", ")]);
  return [
    "countersign has each pull request reviewed, keeps a signed record of it, and checks from any clone that what\n" +
    "landed is what passed.\n",
    "Usage: countersign COMMAND [FLAGS]    (COMMAND --help says more; --version)\n",
    `Most people need only these:\n${described(first)}`,
    firstExamples(first),
    `Other commands:\n${table(groups, "  ")}`,
    "Exit status: 0 all is well, 1 something was found, 2 it could not check.\n",
  ].join("\n");
}
