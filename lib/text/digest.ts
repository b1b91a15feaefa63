// SHA-256 and the text encodings of digests.

import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";

export const sha256 = (data: string | Uint8Array, encoding: "hex" | "base64" | "base64url" = "hex"): string =>
  createHash("sha256").update(data).digest(encoding);

export const toBase64 = (bytes: Uint8Array): string => Buffer.from(bytes).toString("base64");

export const urlSafe = (base64: string): string => base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");

/** Reads either alphabet; null when the text is not base64. */
export function fromBase64(text: string): Uint8Array<ArrayBuffer> | null {
  // Buffer skips what it cannot read, where a damaged key or signature must be refused.
  const digits = text.length % 4 === 0 ? text.replace(/==?$/, "") : text;
  if (!/^[\w+/-]*$/.test(digits) || digits.length % 4 === 1) return null;
  return new Uint8Array(Buffer.from(digits, "base64"));
}
