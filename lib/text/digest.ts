// SHA-256 and the text encodings of digests.

import { createHash } from "node:crypto";
import { bytesOf, byteString } from "./encoding.ts";

export const sha256 = (data: string | Uint8Array, encoding: "hex" | "base64" | "base64url" = "hex"): string =>
  createHash("sha256").update(data).digest(encoding);

export const toBase64 = (bytes: Uint8Array): string => btoa(byteString(bytes));

export const urlSafe = (base64: string): string => base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");

/** Reads either alphabet; null when the text is not base64. */
export function fromBase64(text: string): Uint8Array<ArrayBuffer> | null {
  try {
    return bytesOf(atob(text.replaceAll("-", "+").replaceAll("_", "/")));
  } catch {
    return null;
  }
}
