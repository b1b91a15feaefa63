// Bytes to text, the same way for every format.

/** Why something could not be read, and where if that is known. */
export interface Fault {
  readonly fault: string;
  readonly offset?: number;
}

const utf8 = new TextDecoder("utf-8", { fatal: true });
const lossy = new TextDecoder("utf-8", { ignoreBOM: true });
const encoder = new TextEncoder();

/** The encoding a UTF-16 byte order mark announces. */
export function utf16Of(bytes: Uint8Array): string | null {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  return bytes[0] === 0xfe && bytes[1] === 0xff ? "utf-16be" : null;
}

/** UTF-8, or UTF-16 with a byte order mark, as text with no mark and LF line endings. */
export function decodeText(bytes: Uint8Array): string | Fault {
  const wide = utf16Of(bytes);
  if (!wide && bytes.length > 3 && (bytes[0] === 0 ? bytes[2] === 0 : bytes[1] === 0 && bytes[3] === 0)) {
    return { fault: "UTF-16 without a byte order mark, or binary; save it as UTF-8" };
  }
  try {
    return withLf((wide ? new TextDecoder(wide, { fatal: true }) : utf8).decode(bytes));
  } catch {
    return { fault: `not valid ${wide ? "UTF-16" : "UTF-8"}; save it as UTF-8` };
  }
}

/** A lone CR ends a line only in a file that has no other line ending. */
export function withLf(text: string): string {
  if (!text.includes("\r")) return text;
  return text.includes("\n") ? text.replaceAll("\r\n", "\n") : text.replaceAll("\r", "\n");
}

export const encodeText = (text: string): Uint8Array<ArrayBuffer> => encoder.encode(text);

/** Text for display: bytes that are not UTF-8 become U+FFFD. */
export const lossyText = (bytes: Uint8Array): string => lossy.decode(bytes);

/** One character per byte, for paths and contents that need not be UTF-8 and must not be altered. */
export function byteString(bytes: Uint8Array): string {
  const text = lossy.decode(bytes);
  if (text.length === bytes.length && !text.includes("\ufffd")) return text;
  let result = "";
  for (let at = 0; at < bytes.length; at += 8192) {
    result += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + 8192));
  }
  return result;
}

const NOT_ASCII = /[\u0080-\uffff]/;

export const isAscii = (text: string): boolean => !NOT_ASCII.test(text);

export function bytesOf(raw: string): Uint8Array<ArrayBuffer> {
  if (isAscii(raw)) return encoder.encode(raw);
  const bytes = new Uint8Array(raw.length);
  for (let at = 0; at < raw.length; at++) bytes[at] = raw.charCodeAt(at);
  return bytes;
}

export const toByteString = (text: string): string => isAscii(text) ? text : byteString(encoder.encode(text));
export const fromByteString = (raw: string): string => isAscii(raw) ? raw : lossy.decode(bytesOf(raw));

export function concatBytes(chunks: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  let at = 0;
  for (const chunk of chunks) {
    whole.set(chunk, at);
    at += chunk.length;
  }
  return whole;
}

export const fenceFault = (text: string): Fault | null =>
  /^\s*```/.test(text) ? { fault: "it is wrapped in a Markdown code fence; remove the ``` lines", offset: 0 } : null;

/** In bytes of UTF-8, of which a character of a string takes one to three. */
export const isLongerThan = (text: string, bytes: number): boolean =>
  text.length > bytes || (text.length * 3 > bytes && encodeText(text).length > bytes);
