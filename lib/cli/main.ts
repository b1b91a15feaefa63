// From arguments to an exit status.

import { oneLine } from "../output/inert.ts";
import { provenance } from "../runtime/embedded.ts";
import { causeOf, Refusal } from "../runtime/refusal.ts";
import { VERSION } from "../runtime/version.ts";
import { didYouMean } from "../text/nearest.ts";
import { parseArguments } from "./arguments.ts";
import { COMMANDS } from "./command_table.ts";
import type { Io } from "./io.ts";
import { loadHelp } from "./lazy.ts";

async function dispatch(given: readonly string[], io: Io): Promise<number> {
  if (given[0] === "--version" || given[0] === "-V") {
    const from = provenance();
    const commit = from?.kind === "source" ? `, from ${from.commit}` : "";
    io.stdout(`countersign ${VERSION} (Deno ${Deno.version.deno}, ${Deno.build.target}${commit})\n`);
    return 0;
  }
  const args = given[0] === "help" ? [...given.slice(1), "--help"] : given;
  const [first = "", second = ""] = args;
  const wantsHelp = args.slice(0, args.indexOf("--") >>> 0).some((arg) => arg === "--help" || arg === "-h");
  const command = COMMANDS.find(({ name }) => name === first || name === `${first} ${second}`);
  if (command && !wantsHelp) {
    const parsed = parseArguments(command, args.slice(command.name === first ? 1 : 2));
    return (await command.load())(parsed, io);
  }
  const group = COMMANDS.filter(({ name }) => name.startsWith(`${first} `));
  if (wantsHelp || args.length === 0) {
    const { commandHelp, familyHelp, generalHelp } = await loadHelp();
    const overview = group.length > 0 ? familyHelp(group) : generalHelp(COMMANDS);
    io[wantsHelp ? "stdout" : "stderr"](command ? commandHelp(command) : overview);
    return wantsHelp ? 0 : 2;
  }
  const [word, index] = group.length ? [second, 1] : [first, 0];
  const choices = new Set((group.length ? group : COMMANDS).map(({ name }) => name.split(" ")[index] ?? ""));
  if (group.length) throw new Refusal(`${first} takes one of ${[...choices].join(", ")}${didYouMean(word, choices)}`);
  throw new Refusal(
    `unknown ${word.startsWith("-") ? "flag" : "command"} '${word}'${
      didYouMean(word, choices) || "; see `countersign --help`"
    }`,
  );
}

export async function main(args: readonly string[], io: Io): Promise<number> {
  try {
    return await dispatch(args, io);
  } catch (error) {
    const known = error instanceof Refusal;
    if (!known && io.env.get("COUNTERSIGN_DEBUG")) throw error;
    const bug = `internal error: ${causeOf(error)}; please report it (COUNTERSIGN_DEBUG=1 shows where)`;
    io.stderr(`countersign: ${oneLine(known ? error.message : bug)}\n`);
    // An agent takes 2 from its hook as an order to go on.
    return args[0] === "hook" ? 1 : 2;
  }
}
