// OpenSSH's signature scheme (PROTOCOL.sshsig), for Ed25519 keys. Its compact form is the 64 signature bytes.

import { createHash } from "node:crypto";
import { memoized, once } from "../runtime/memoized.ts";
import { fromBase64, sha256, toBase64, urlSafe } from "../text/digest.ts";
import { byteString, concatBytes, encodeText, lossyText } from "../text/encoding.ts";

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

export type PublicKey = Uint8Array<ArrayBuffer>;

/** What `ssh-keygen -Y sign` printed; null unless it is Ed25519 over SHA-512. */
export function readArmored(armored: string): { key: PublicKey; compact: string } | null {
  const blob = fromBase64(armored.replace(/-----[A-Z ]+-----|\s/g, ""));
  const [publicKey, , , hash, signed] = blob ? stringsOf(blob.subarray(MAGIC.length + 4)) : [];
  if (!publicKey || !hash || !signed || lossyText(hash) !== "sha512") return null;
  const key = ed25519Payload(publicKey, 32);
  const signature = ed25519Payload(signed, 64);
  return key && signature && { key, compact: urlSafe(toBase64(signature)) };
}

const known = memoized(
  (key: PublicKey) => ({
    fingerprint: `SHA256:${sha256(concatBytes([wire(encodeText(KEY_TYPE)), wire(key)]), "base64").replace(/=+$/, "")}`,
    imported: once(() => crypto.subtle.importKey("raw", key, "Ed25519", false, ["verify"])),
  }),
  byteString,
);

/** As `ssh-keygen -l` prints it. */
export const fingerprintOf = (key: PublicKey): string => known(key).fingerprint;

const preambleOf = memoized((namespace: string) =>
  concatBytes([encodeText(MAGIC), ...[namespace, "", "sha512"].map((field) => wire(encodeText(field)))])
);

export async function verifySignature(key: PublicKey, signed: Signed): Promise<boolean> {
  const signature = fromBase64(signed.signature);
  if (signature?.length !== 64 || urlSafe(toBase64(signature)) !== signed.signature) return false;
  const hash = createHash("sha512").update(signed.message).digest();
  const data = concatBytes([preambleOf(signed.namespace), wire(hash)]);
  return crypto.subtle.verify("Ed25519", await known(key).imported(), signature, data);
}
