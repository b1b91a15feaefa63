// Small edits that spoil a file.

import { fc } from "./property.ts";

const PIECES = [
  ..."\n\r\t\0\x1b\x9b\xff \"'`#:-,.[]{}()<>*&!|?@%\\/=",
  ...["\r\n", "\n\n", "\n  ", "- ", ": ", "---\n", "&a ", "*a", "<<: ", "!!", "null", "~", "1e999", "-1", "../", '"""'],
  ...["__proto__", "constructor", "\\ud800", "\\u001b", "\\e", "\xef\xbb\xbf", "\xf0\x9f\x98\x80", "\xe2\x80\xa8"],
  ...["{anchor}`a`", "{test}`a`", "{spec}`a`", "<<", "// >>", " todo: ", "```", "<!-- end anchor -->", "/*", "*/"],
  ...["Reviewed-a: ", "token=cs1.", "major=", "Co-authored-by: "],
];
const VALUES = ["null", "[]", "{}", '""', "[[]]", "[null]", "0", "true", '"__proto__"', '"constructor"', '"../x"'];

export const place = fc.noBias(fc.nat(100_000));
export const damage = fc.array(
  fc.tuple(fc.nat(5), place, place, fc.constantFrom(...PIECES), fc.constantFrom(...VALUES)),
  { minLength: 1, maxLength: 4 },
);

export function damaged(text, edits) {
  return edits.reduce((text, [how, first, second, piece, value]) => {
    const [at, lines] = [first % (text.length + 1), text.split("\n")];
    const [line, other] = [first % lines.length, second % lines.length];
    return [
      () => text.slice(0, at) + piece + text.slice(at),
      () => text.slice(0, at) + piece + text.slice(at + second % 20),
      () => text.slice(0, at),
      () => lines.toSpliced(line, 1).join("\n"),
      () => lines.toSpliced(line, 0, lines[other]).join("\n"),
      () => lines.with(line, lines[line].replace(/(?<=: |- ).*?(?=,?$)/, value)).join("\n"),
    ][how]();
  }, text);
}

export const SIGNS_OF_A_CRASH = /internal error|\[object |\bNaN\b|(?![\n\t])\p{Cc}/u;
