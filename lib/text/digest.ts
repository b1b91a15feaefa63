// SHA-256 and the text encodings of digests.

import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";

export const sha256 = (data: string | Uint8Array, encoding: "hex" | "base64" | "base64url" = "hex"): string =>
  createHash("sha256").update(data).digest(encoding);

export const toBase64 = (bytes: Uint8Array): string => Buffer.from(bytes).toString("base64");

/** As a byte string; null when the text is not base64. */
export function decodeBase64(text: string): string | null {
  try {
    return atob(text);
  } catch {
    return null;
  }
}
