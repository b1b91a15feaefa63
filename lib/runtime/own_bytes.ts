// Reads a file that the build stored in the binary itself.

import { createHash } from "node:crypto";
import { causeOf, Refusal } from "./refusal.ts";

export interface ByteRange {
  readonly offset: number;
  readonly length: number;
  /** SHA-256, in hex. */
  readonly digest: string;
}

function bytesAt({ offset, length }: ByteRange): Uint8Array {
  const bytes = new Uint8Array(length);
  const file = Deno.openSync(Deno.execPath());
  try {
    file.seekSync(offset, Deno.SeekMode.Start);
    for (let at = 0; at < length;) at += file.readSync(bytes.subarray(at)) ?? length;
    return bytes;
  } finally {
    file.close();
  }
}

/** An upgrade may have put another binary at this one's path since it started. */
export function ownBytes(place: ByteRange): Uint8Array {
  let cause = "it has changed";
  try {
    const bytes = bytesAt(place);
    if (createHash("sha256").update(bytes).digest("hex") === place.digest) return bytes;
  } catch (error) {
    cause = causeOf(error);
  }
  throw new Refusal(`cannot read countersign's own binary (${cause}); start it again, or else install it again`);
}
