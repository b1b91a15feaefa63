// OpenSSH's signature scheme (PROTOCOL.sshsig), for Ed25519 keys. Its compact form is the 64 signature bytes.

import { fromBase64, toBase64, urlSafe } from "../text/digest.ts";
import { concatBytes, encodeText, lossyText } from "../text/encoding.ts";

export const KEY_TYPE = "ssh-ed25519";
const MAGIC = "SSHSIG";

/** A text with its signature. Each kind of record has a namespace of its own, so that none passes for another. */
export interface Signed {
  readonly namespace: string;
  readonly message: string;
  /** In the compact form. */
  readonly signature: string;
}

/** The length-prefixed strings of SSH's wire format, up to the first that is cut short. */
function stringsOf(bytes: Uint8Array): Uint8Array<ArrayBuffer>[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const strings = [];
  for (let at = 0; at + 4 <= bytes.length;) {
    const end = at + 4 + view.getUint32(at);
    if (end > bytes.length) break;
    strings.push(bytes.slice(at + 4, end));
    at = end;
  }
  return strings;
}

const wire = (bytes: Uint8Array): Uint8Array => concatBytes([new Uint8Array([0, 0, 0, bytes.length]), bytes]);

/** The payload of an Ed25519 key or signature blob; null for any other type or length. */
export function ed25519Payload(blob: Uint8Array, length: number): Uint8Array<ArrayBuffer> | null {
  const [type, payload] = stringsOf(blob);
  return type && lossyText(type) === KEY_TYPE && payload?.length === length ? payload : null;
}

/** The compact form of what `ssh-keygen -Y sign` printed; null unless it is Ed25519 over SHA-512. */
export function compactSignature(armored: string): string | null {
  const blob = fromBase64(armored.replace(/-----[A-Z ]+-----|\s/g, ""));
  const [, , , hash, signed] = blob ? stringsOf(blob.subarray(MAGIC.length + 4)) : [];
  const signature = hash && signed && lossyText(hash) === "sha512" ? ed25519Payload(signed, 64) : null;
  return signature && urlSafe(toBase64(signature));
}

export async function verifySignature(
  key: Uint8Array<ArrayBuffer>,
  { namespace, message, signature: compact }: Signed,
): Promise<boolean> {
  const signature = fromBase64(compact);
  if (signature?.length !== 64 || urlSafe(toBase64(signature)) !== compact) return false;
  const hash = new Uint8Array(await crypto.subtle.digest("SHA-512", encodeText(message)));
  const fields = [encodeText(namespace), new Uint8Array(), encodeText("sha512"), hash].map(wire);
  const imported = await crypto.subtle.importKey("raw", key, "Ed25519", false, ["verify"]);
  return crypto.subtle.verify("Ed25519", imported, signature, concatBytes([encodeText(MAGIC), ...fields]));
}
