// Messages under `i18n.commitEncoding`. Git stores the file's bytes, and converts them when the log is read.

import { Refusal } from "../../../runtime/refusal.ts";
import { bytesOf, fromByteString, isAscii, toByteString } from "../../../text/encoding.ts";

function decoderFor(encoding: string): TextDecoder {
  try {
    return new TextDecoder(encoding.replace(/^latin-1$/i, "latin1"));
  } catch {
    throw new Refusal(`i18n.commitEncoding is ${encoding}, which countersign cannot read; use UTF-8, or only ASCII`);
  }
}

export function messageText(raw: string, encoding: string | null): string {
  return encoding === null || isAscii(raw) ? fromByteString(raw) : decoderFor(encoding).decode(bytesOf(raw));
}

/** As a byte string. Only characters that the encoding has a single byte for can be written. */
export function inEncoding(text: string, encoding: string | null): string {
  if (encoding === null || isAscii(text)) return toByteString(text);
  const decoder = decoderFor(encoding);
  const characters = Array.from({ length: 256 }, (_, byte) => decoder.decode(Uint8Array.of(byte)));
  return Array.from(text, (character) => {
    const byte = characters.indexOf(character);
    if (byte >= 0) return String.fromCharCode(byte);
    throw new Refusal(`cannot write '${character}' in ${encoding} (i18n.commitEncoding); name the reviewer in ASCII`);
  }).join("");
}
