// The one module that parses arguments.

import { parseArgs } from "node:util";
import { Refusal } from "../runtime/refusal.ts";
import { didYouMean } from "../text/nearest.ts";
import type { Io } from "./io.ts";

export interface Option {
  readonly help: string;
  /** What the help calls its value; a switch has none. */
  readonly value?: string;
  readonly choices?: readonly string[];
  readonly repeats?: boolean;
  /** Once it is given, operands that end so are its values too: a shell expands `--flag *.xml` into such. */
  readonly ending?: string;
}

export interface Command {
  /** The words that select it, such as `review start`. */
  readonly name: string;
  readonly summary: string;
  /** Such as `ANCHOR PATH`, `[DIR]` or `[ID...]`. */
  readonly operands?: string;
  /** The values its first operand may have, for completion. */
  readonly choices?: readonly string[];
  readonly options?: Readonly<Record<string, Option>>;
  readonly examples: readonly string[];
  load(): Promise<(args: Arguments, io: Io) => number | Promise<number>>;
}

export interface Arguments {
  readonly operands: readonly string[];
  has(name: string): boolean;
  get(name: string): string | undefined;
  all(name: string): readonly string[];
  required(name: string): string;
  /** Refuses flags that rule each other out. */
  atMostOne(...names: string[]): void;
}

function valuesOf(name: string, option: Option, given: readonly (string | boolean)[]): string[] {
  if (given.length > 1 && option.value && !option.repeats) throw new Refusal(`--${name} is given more than once`);
  return given.map((value) => {
    if (option.value === undefined) {
      if (value === true) return "";
      throw new Refusal(`--${name} takes no value`);
    }
    if (typeof value !== "string" || value === "" || /^--[a-z-]*$/.test(value)) {
      throw new Refusal(`--${name} needs a value: ${option.choices?.join(", ") ?? option.value}`);
    }
    if (option.choices?.includes(value) ?? true) return value;
    throw new Refusal(
      `--${name} takes ${option.choices?.join(", ")}, not '${value}'${didYouMean(value, option.choices ?? [])}`,
    );
  });
}

export function parseArguments(command: Command, args: readonly string[]): Arguments {
  const known = new Map(Object.entries(command.options ?? {}));
  const seeHelp = `; see \`countersign ${command.name} --help\``;
  const options = Object.fromEntries(
    [...known].map(([name, { value }]) => [name, { type: value ? "string" : "boolean", multiple: true } as const]),
  );
  const parsed = parseArgs({ args: [...args], options, strict: false, allowPositionals: true });
  let operands = parsed.positionals;
  const values = new Map(
    Object.entries(parsed.values).map(([name, given]) => {
      const option = known.get(name);
      if (option) return [name, valuesOf(name, option, [given ?? []].flat())];
      const flag = name.length === 1
        ? args.find((arg) => /^-[^-]/.test(arg) && arg.includes(name)) ?? `--${name}`
        : `--${name}`;
      throw new Refusal(
        `unknown flag ${flag}${didYouMean(flag, [...known.keys()].map((name) => `--${name}`)) || seeHelp}`,
      );
    }),
  );
  for (const [name, given] of values) {
    const ending = known.get(name)?.ending;
    if (ending === undefined) continue;
    given.push(...operands.filter((operand) => operand.endsWith(ending)));
    operands = operands.filter((operand) => !operand.endsWith(ending));
  }
  const expected = command.operands?.split(" ") ?? [];
  const missing = expected.slice(operands.length).find((name) => !name.startsWith("["));
  if (missing) throw new Refusal(`${command.name} needs ${missing}${seeHelp}`);
  if (operands.length > expected.length && !command.operands?.includes("...")) {
    throw new Refusal(`unexpected argument '${operands[expected.length]}'${seeHelp}`);
  }
  return {
    operands,
    has: (name) => values.has(name),
    get: (name) => values.get(name)?.[0],
    all: (name) => values.get(name) ?? [],
    atMostOne(...names) {
      const [first, second] = names.filter((name) => values.has(name));
      if (second) throw new Refusal(`--${first} and --${second} do not go together; pass one of them`);
    },
    required(name) {
      const value = values.get(name)?.[0];
      if (value === undefined) throw new Refusal(`${command.name} needs --${name} ${known.get(name)?.value}${seeHelp}`);
      return value;
    },
  };
}
