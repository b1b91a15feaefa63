// A file as a reviewer is shown it. Whatever a compiler or shell could read is text, however it was made to look binary.

import { bytesOf, byteString, lossyText, utf16Of } from "../../text/encoding.ts";

export interface ShownText {
  readonly text: string;
  /** How it was read, unless that was as plain UTF-8. */
  readonly reading: string | null;
}

const SOURCE_ENDINGS = `
  asm bash bat c cc cfg cjs clj cmake cmd conf cpp cs css cts cxx dart el erl ex exs fish go gradle groovy h hpp hs htm
  html inc ini java jl js json jsx ksh kt kts lua m md mjs mk ml mm mts nix php pl pm ps1 psm1 pth py r rb rs s scala sh
  sql svelte svg swift tcl tf toml ts tsx txt vb vbs vue xml yaml yml zig zsh`.trim().split(/\s+/);

const BINARY_ENDINGS = `
  7z a ai apk avi avif bmp bz2 class db dll dmg doc docx dylib eot exe flac gif gz heic icns ico jar jpeg jpg mo mov mp3
  mp4 o odt ogg otf parquet pdf png ppt pptx psd pyc so sqlite tgz tif tiff ttf wasm wav webm webp whl woff woff2 xls
  xlsx xz zip zst`.trim().split(/\s+/);

/** ELF and Mach-O. */
const MACHINE_CODE = ["\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe"];

const isOdd = (byte: number): boolean => byte >= 0x7f || (byte < 0x20 && (byte < 9 || byte > 13));
const escaped = (char: string): string =>
  char === "\0" ? "\\0" : `\\x${char.charCodeAt(0).toString(16).padStart(2, "0")}`;
const withVisibleControls = (text: string): string => text.replace(/[^\P{Cc}\t\n\f\r]/gu, escaped);

function countOf(bytes: Uint8Array, counts: (byte: number) => boolean): number {
  let count = 0;
  for (const byte of bytes) if (counts(byte)) count++;
  return count;
}

/** A line that is not UTF-8 keeps its bytes apart, so that a change among them shows. */
function bytewise(bytes: Uint8Array): string {
  const whole = lossyText(bytes);
  if (!whole.includes("\ufffd")) return withVisibleControls(whole);
  return byteString(bytes).split("\n").map((line) => {
    const text = lossyText(bytesOf(line));
    return withVisibleControls(text.includes("\ufffd") ? line.replace(/[\x80-\xff]/g, escaped) : text);
  }).join("\n");
}

/** A shell takes no notice of the mark, and would run words that UTF-16 shows as other letters. */
function wide(bytes: Uint8Array, encoding: string): string {
  const words = (byteString(bytes).match(/[ -~]{6,}/g) ?? []).filter((run) => /[ /$;(]/.test(run));
  const text = withVisibleControls(new TextDecoder(encoding).decode(bytes));
  return words.length === 0 ? text : `${text}\n(read a byte at a time, it also holds:)\n${words.join("\n")}\n`;
}

function looksLikeProgram(bytes: Uint8Array, path: string): boolean {
  const raw = byteString(bytes);
  const [, ending] = /[^/]\.([^./]+)$/.exec(path.toLowerCase()) ?? [];
  if (raw.startsWith("#!") || SOURCE_ENDINGS.includes(ending ?? "")) return true;
  if (BINARY_ENDINGS.includes(ending ?? "") || MACHINE_CODE.some((magic) => raw.startsWith(magic))) return false;
  return ending === undefined || raw.split("\n").some((line) => /^[\t -~]{6,}$/.test(line) && line.includes(" "));
}

/** Null for a file that truly is binary. */
export function asText(bytes: Uint8Array, path: string): ShownText | null {
  if (!bytes.includes(0)) return { text: bytewise(bytes), reading: null };
  const nuls = countOf(bytes, (byte) => byte === 0);
  const encoding = utf16Of(bytes);
  const isUtf32 = bytes[2] === 0 && bytes[3] === 0;
  if (encoding && !isUtf32) return { text: wide(bytes, encoding), reading: encoding.toUpperCase() };
  const odd = countOf(bytes, isOdd) - nuls;
  const isText = odd <= (bytes.length - nuls) / 10 || !lossyText(bytes).includes("\ufffd");
  if (!isText && !looksLikeProgram(bytes, path)) return null;
  // UTF-16 with no mark, and UTF-32, are plain to read without their NULs.
  if (nuls * 3 < bytes.length) return { text: bytewise(bytes), reading: null };
  return { text: bytewise(bytes.filter((byte) => byte !== 0)), reading: "bytes, with the NULs left out" };
}
