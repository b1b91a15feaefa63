// A message file as git hands it to a hook.

import { LIMITS, tooLarge } from "../../../runtime/limits.ts";
import { Refusal } from "../../../runtime/refusal.ts";
import { byteString, decodeText, toByteString, utf16Of } from "../../../text/encoding.ts";
import { cleanedMessage, type Message } from "./message.ts";

/** The file as a byte string: git allows a message in any encoding, and below the scissors anything may follow. */
export function messageBytes(name: string, bytes: Uint8Array): string {
  const text = utf16Of(bytes) || bytes.subarray(0, 4).includes(0) ? decodeText(bytes) : null;
  if (text === null) return byteString(bytes).replace(/^\xef\xbb\xbf/, "");
  if (typeof text === "string") return toByteString(text);
  throw new Refusal(`cannot read ${name}: ${text.fault}`);
}

export function cleanedFile(name: string, text: string, comment: string): Message {
  const message = cleanedMessage(text, comment);
  if (message.lines.reduce((size, line) => size + line.text.length + 1, 0) <= LIMITS.messageBytes) return message;
  throw new Refusal(`the message in ${name} is ${tooLarge(LIMITS.messageBytes)}; shorten it`);
}
