// What `--apply` takes from the command line: the forge, and the user's consent.

import type { ForgeFlags } from "../forge/address.ts";
import { oneLine } from "../output/inert.ts";
import { Refusal } from "../runtime/refusal.ts";
import type { Applying } from "../setup/apply.ts";
import { lossyText } from "../text/encoding.ts";
import type { Arguments } from "./arguments.ts";
import type { Io } from "./io.ts";

export const forgeFlagsOf = (args: Arguments): ForgeFlags => ({
  kind: args.get("forge"),
  url: args.get("forge-url"),
  repository: args.get("repository"),
});

async function typedLine(io: Io): Promise<string> {
  let line = "";
  for await (const chunk of io.stdin()) {
    line += lossyText(chunk);
    if (line.includes("\n")) break;
  }
  return line;
}

/** Null without `--apply`. */
export function applyingOf(args: Arguments, io: Io): Applying | null {
  if (!args.has("apply")) {
    const stray = ["yes", "forge-url", "repository"].find((flag) => args.has(flag));
    if (stray) throw new Refusal(`--${stray} is for --apply; pass both`);
    return null;
  }
  return {
    flags: forgeFlagsOf(args),
    async confirm(changes) {
      io.stdout(`This will:\n${changes.map((change) => `- ${oneLine(change)}\n`).join("")}`);
      if (args.has("yes")) return;
      io.stdout("Go ahead? [y/N] ");
      if (!/^\s*y(?:es)?\s*$/im.test((await typedLine(io)).split("\n")[0] ?? "")) {
        throw new Refusal("nothing was changed; answer y, or pass --yes");
      }
    },
  };
}
