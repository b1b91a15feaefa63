// `--help`, for the program, a group of commands, or one.

import { table } from "../output/table.ts";
import type { Command } from "./arguments.ts";

const examples = (lines: readonly string[]): string =>
  `Examples:\n${lines.map((line) => `  countersign ${line}\n`).join("")}`;

export function commandHelp({ name, summary, operands, options = {}, examples: lines }: Command): string {
  const rows = Object.entries(options).map(([flag, { value, help }]) => [`--${flag}${value ? ` ${value}` : ""}`, help]);
  const usage = ["Usage: countersign", name, operands, rows.length > 0 && "[FLAGS]"].filter(Boolean).join(" ");
  return [`${summary}.\n`, `${usage}\n`, ...rows.length ? [`Flags:\n${table(rows, "  ")}`] : [], examples(lines)].join(
    "\n",
  );
}

export function generalHelp(commands: readonly Command[]): string {
  return [
    "countersign checks that the reviews a repository claims were really recorded, for this content, with nothing\nblocking left. Whether a review was good remains the reviewer's job.\n",
    "Usage: countersign COMMAND [FLAGS]    (COMMAND --help lists its flags; --version)\n",
    `Commands:\n${table(commands.map(({ name, operands = "", summary }) => [`${name} ${operands}`, summary]), "  ")}`,
    examples(commands.slice(0, 4).flatMap((command) => command.examples.slice(0, 1))),
    "Exit status: 0 everything holds, 1 a finding, 2 it could not check.\n",
  ].join("\n");
}
