// `countersign completions`.

import { CHECKS, CODE_NAMES } from "../../findings/codes.ts";
import { grouped } from "../../runtime/grouped.ts";
import { Refusal } from "../../runtime/refusal.ts";
import type { Arguments, Command, Option } from "../arguments.ts";
import { COMMANDS, SHELLS } from "../command_table.ts";
import type { Io } from "../io.ts";

const GROUPS = grouped(COMMANDS, ({ name }) => name.split(" ").slice(0, 1));
const valuesOf = (name: string, { choices }: Option): readonly string[] | undefined =>
  name === "only" ? CHECKS : choices;
const operandsOf = ({ name, choices }: Command): readonly string[] => name === "explain" ? CODE_NAMES : choices ?? [];
const subcommands = (commands: readonly Command[]): string[] =>
  commands.flatMap(({ name }) => name.split(" ").slice(1));

/** A `case` that sets `offered` from the words before the cursor, in syntax that bash and zsh share. */
function offering(): string {
  const arm = (pattern: string, words: readonly string[]): string =>
    `    ${pattern}) offered="${words.join(" ")}" ;;\n`;
  const arms = COMMANDS.flatMap((command) => {
    const options = Object.entries(command.options ?? {});
    const prefix = `"${command.name} "`;
    return [
      ...options.filter(([, { value }]) => value).map(([name, option]) =>
        arm(`${prefix}*"--${name} "`, valuesOf(name, option) ?? [])
      ),
      arm(`${prefix}*`, [...operandsOf(command), ...options.map(([name]) => `--${name}`), "--help"]),
    ];
  });
  const groups = [...GROUPS].filter(([, commands]) => commands.length > 1).map(([name, commands]) =>
    arm(`"${name} "`, subcommands(commands))
  );
  return `  case "$before" in\n${
    [...arms, ...groups, arm('" " | ""', [...GROUPS.keys(), "--help", "--version"])].join("")
  }  esac\n`;
}

function fish(): string {
  const quoted = (text: string): string => `'${text.replace(/['\\]/g, "\\$&")}'`;
  const line = (words: readonly string[], rest: string): string => {
    const condition = words.map((word) => `__fish_seen_subcommand_from ${word}`).join("; and ") ||
      "__fish_use_subcommand";
    return `complete -c countersign -n ${quoted(condition)} ${rest}\n`;
  };
  return line([], `-f -a ${quoted([...GROUPS.keys()].join(" "))}`) + COMMANDS.flatMap((command) => {
    const words = command.name.split(" ");
    return [
      ...words[1] ? [line(words.slice(0, 1), `-f -a ${words[1]} -d ${quoted(command.summary)}`)] : [],
      ...operandsOf(command).length ? [line(words, `-f -a ${quoted(operandsOf(command).join(" "))}`)] : [],
      ...Object.entries(command.options ?? {}).map(([name, option]) => {
        const values = valuesOf(name, option);
        return line(
          words,
          `-l ${name} ${values ? `-x -a ${quoted(values.join(" "))} ` : option.value ? "-r " : ""}-d ${
            quoted(option.help)
          }`,
        );
      }),
    ];
  }).join("");
}

const SCRIPTS: Record<typeof SHELLS[number], () => string> = {
  bash: () =>
    `_countersign() {\n  local offered="" before="\${COMP_WORDS[*]:1:COMP_CWORD-1} "\n${offering()}` +
    `  COMPREPLY=($(compgen -W "$offered" -- "\${COMP_WORDS[COMP_CWORD]}"))\n}\ncomplete -o default -F _countersign countersign\n`,
  zsh: () =>
    `#compdef countersign\n_countersign() {\n  local offered="" before="\${words[2,CURRENT-1]} "\n${offering()}` +
    `  compadd -- \${=offered} || _files\n}\n` +
    `if [ "$funcstack[1]" = _countersign ]; then _countersign "$@"; else compdef _countersign countersign; fi\n`,
  fish,
};

export function completions(args: Arguments, io: Io): number {
  const shell = SHELLS.find((known) => known === args.operands[0]);
  if (!shell) throw new Refusal(`completions takes ${SHELLS.join(", ")}, not '${args.operands[0]}'`);
  io.stdout(SCRIPTS[shell]());
  return 0;
}
