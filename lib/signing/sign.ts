// Signing goes through ssh-keygen, so that agents and existing keys work.

import { feed } from "../git/run.ts";
import { causeOf, Refusal } from "../runtime/refusal.ts";
import { lossyText } from "../text/encoding.ts";
import { compactSignature, NAMESPACE } from "./sshsig.ts";

export async function sign(message: string, keyFile: string): Promise<string> {
  let child: Deno.ChildProcess;
  try {
    const args = ["-Y", "sign", "-q", "-n", NAMESPACE, "-f", keyFile];
    child = new Deno.Command("ssh-keygen", { args, stdin: "piped", stdout: "piped", stderr: "piped" }).spawn();
  } catch (error) {
    throw new Refusal(`cannot run ssh-keygen to sign (${causeOf(error)}); install OpenSSH 8.2 or later`);
  }
  const [{ success, stdout, stderr }] = await Promise.all([child.output(), feed(child.stdin, message).catch(() => {})]);
  if (!success) throw new Refusal(`cannot sign with ${keyFile}: ${lossyText(stderr).trim().split(/[\r\n]+/).at(-1)}`);
  const signature = compactSignature(lossyText(stdout));
  if (signature) return signature;
  throw new Refusal(`${keyFile} is not a plain Ed25519 key; make one with \`ssh-keygen -t ed25519\``);
}
