// OpenSSH's signature scheme (PROTOCOL.sshsig), for Ed25519 keys. Keys and signatures are held as byte strings, since an
// audit reads many thousands and slicing text costs far less than making arrays.

import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { memoized } from "../runtime/memoized.ts";
import { decodeBase64, sha256 } from "../text/digest.ts";
import { bytesOf, concatBytes } from "../text/encoding.ts";

export const KEY_TYPE = "ssh-ed25519";
const MAGIC = "SSHSIG";
const SIGNATURE_BYTES = 64;

/** A text with its signature. */
export interface Signed {
  readonly namespace: string;
  readonly message: string;
  readonly signature: string;
}

/** The length-prefixed strings of SSH's wire format, up to the first that is cut short. */
function stringsOf(bytes: string): string[] {
  const strings = [];
  for (let at = 0; at + 4 <= bytes.length;) {
    let length = 0;
    for (let index = 0; index < 4; index++) length = length * 256 + bytes.charCodeAt(at + index);
    const end = at + 4 + length;
    if (end > bytes.length) break;
    strings.push(bytes.slice(at + 4, end));
    at = end;
  }
  return strings;
}

/** For a field of fewer than 256 bytes. */
export const wire = (bytes: string): string => `\0\0\0${String.fromCharCode(bytes.length)}${bytes}`;

/** The payload of an Ed25519 key or signature blob; null for any other type or length. */
export function ed25519Payload(blob: string, length: number): string | null {
  const [type, payload] = stringsOf(blob);
  return type === KEY_TYPE && payload?.length === length ? payload : null;
}

/** What `ssh-keygen -Y sign` printed; null unless it is Ed25519 over SHA-512. */
export function readArmored(armored: string): { key: string; signature: string } | null {
  const blob = decodeBase64(armored.replace(/-----[A-Z ]+-----/g, "")) ?? "";
  const [publicKey = "", , , hash, signed = ""] = stringsOf(blob.slice(MAGIC.length + 4));
  const key = ed25519Payload(publicKey, 32);
  const signature = ed25519Payload(signed, SIGNATURE_BYTES);
  return key && signature && hash === "sha512" ? { key, signature } : null;
}

/** A signature as a token carries it. */
export const compactOf = (signature: string): string => Buffer.from(signature, "latin1").toString("base64url");

/** Empty unless this is the one spelling of a signature. */
export function fromCompact(compact: string): string {
  const signature = Buffer.from(compact, "base64url").toString("latin1");
  return compactOf(signature) === compact ? signature : "";
}

/** As `ssh-keygen -l` prints it. */
export const fingerprintOf: (key: string) => string = memoized((key: string) =>
  `SHA256:${sha256(bytesOf(wire(KEY_TYPE) + wire(key)), "base64").replace(/=+$/, "")}`
);

const imported = memoized((key: string) => crypto.subtle.importKey("raw", bytesOf(key), "Ed25519", false, ["verify"]));

const preambleOf = memoized((namespace: string) =>
  bytesOf(`${MAGIC}${wire(namespace)}${wire("")}${wire("sha512")}\0\0\0\x40`)
);

/** The bytes that Ed25519 signs. */
export const signedBytes = (namespace: string, message: string): Uint8Array<ArrayBuffer> =>
  concatBytes([preambleOf(namespace), createHash("sha512").update(message).digest()]);

export async function verifySignature(key: string, { namespace, message, signature }: Signed): Promise<boolean> {
  if (signature.length !== SIGNATURE_BYTES) return false;
  return crypto.subtle.verify("Ed25519", await imported(key), bytesOf(signature), signedBytes(namespace, message));
}
