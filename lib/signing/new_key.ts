// Makes a key pair with ssh-keygen.

import { dirname } from "node:path";
import { exists, writing } from "../runtime/files.ts";
import { causeOf, Refusal } from "../runtime/refusal.ts";
import { type Environment, inheriting } from "../runtime/shell.ts";
import { lossyText } from "../text/encoding.ts";
import { keyFault } from "./sign.ts";

async function sshKeygen(flags: string[], path: string, env: Environment): Promise<string> {
  let output: Deno.CommandOutput;
  try {
    output = await new Deno.Command("ssh-keygen", { args: [...flags, "-f", path], ...inheriting(env), stdin: "null" })
      .output();
  } catch (error) {
    throw new Refusal(`cannot run ssh-keygen to make a key (${causeOf(error)}); install OpenSSH 8.2 or later`);
  }
  if (!output.success) throw new Refusal(`cannot use the key ${path}: ${keyFault(path, lossyText(output.stderr))}`);
  return lossyText(output.stdout).trim();
}

/** The public half of the key in this file, which is made, with no passphrase, unless it is there. */
export async function ensureKey(path: string, env: Environment): Promise<string> {
  if (!exists(path)) {
    writing(path, () => Deno.mkdirSync(dirname(path), { recursive: true }));
    await sshKeygen(["-q", "-t", "ed25519", "-N", "", "-C", ""], path, env);
  }
  return (await sshKeygen(["-y"], path, env)).split(" ").slice(0, 2).join(" ");
}
