// Signing goes through ssh-keygen, so that agents and existing keys work.

import { feed } from "../runtime/feed.ts";
import { exists } from "../runtime/files.ts";
import { causeOf, Refusal } from "../runtime/refusal.ts";
import { type Environment, inheriting } from "../runtime/shell.ts";
import { lossyText } from "../text/encoding.ts";
import { readArmored } from "./sshsig.ts";

export interface SigningKey {
  readonly file: string;
  /** For ssh-keygen, which may need an ssh-agent. */
  readonly env: Environment;
}

/** The last line of ssh-keygen's complaint calls both of these a missing file. */
export function keyFault(file: string, complaint: string): string {
  if (complaint.includes("UNPROTECTED PRIVATE KEY")) {
    return `others can read it; run \`chmod 600 ${file}\`, and replace the key if they may have`;
  }
  const isDamaged = exists(file) &&
    /invalid format|error in libcrypto|load public key.*No such file|No private key found/.test(complaint);
  if (isDamaged && !file.endsWith(".pub")) {
    return "it is damaged, or no OpenSSH private key; check that all its lines are there, each ending in a plain line feed";
  }
  return complaint.trim().split(/[\r\n]+/).at(-1) ?? "";
}

/** The signature as OpenSSH prints it, and its parts. */
export async function sign(
  namespace: string,
  message: string,
  { file, env }: SigningKey,
): Promise<{ armored: string; signature: string; key: string }> {
  let child: Deno.ChildProcess;
  try {
    const args = ["-Y", "sign", "-q", "-n", namespace, "-f", file];
    child = new Deno.Command("ssh-keygen", {
      args,
      ...inheriting(env),
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
  } catch (error) {
    throw new Refusal(`cannot run ssh-keygen to sign (${causeOf(error)}); install OpenSSH 8.2 or later`);
  }
  const [{ success, stdout, stderr }] = await Promise.all([child.output(), feed(child.stdin, message).catch(() => {})]);
  if (!success) throw new Refusal(`cannot sign with ${file}: ${keyFault(file, lossyText(stderr))}`);
  const armored = lossyText(stdout);
  const signature = readArmored(armored);
  if (signature) return { armored, ...signature };
  throw new Refusal(`${file} is not a plain Ed25519 key; make one with \`ssh-keygen -t ed25519\``);
}
