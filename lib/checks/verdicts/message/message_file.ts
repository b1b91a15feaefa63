// A message file as git hands it to a hook.

import type { Committing } from "../../../git/next_commit/committing.ts";
import { LIMITS, tooLarge } from "../../../runtime/limits.ts";
import { Refusal } from "../../../runtime/refusal.ts";
import { byteString, decodeText, toByteString, utf16Of } from "../../../text/encoding.ts";
import { messageText } from "./charset.ts";
import { type Message, messageAfter } from "./message.ts";

/** The file as a byte string: git allows a message in any encoding, and below the scissors anything may follow. */
export function messageBytes(name: string, bytes: Uint8Array): string {
  const text = utf16Of(bytes) || bytes.subarray(0, 4).includes(0) ? decodeText(bytes) : null;
  if (text === null) return byteString(bytes).replace(/^\xef\xbb\xbf/, "");
  if (typeof text === "string") return toByteString(text);
  throw new Refusal(`cannot read ${name}: ${text.fault}`);
}

/** `raw` is a byte string. */
export function cleanedFile(name: string, raw: string, how: Committing): Message {
  const message = messageAfter(messageText(raw, how.encoding), how);
  if (message.lines.reduce((size, line) => size + line.text.length + 1, 0) <= LIMITS.messageBytes) return message;
  throw new Refusal(`the message in ${name} is ${tooLarge(LIMITS.messageBytes)}; shorten it`);
}

/** Whether it is no more than the template and sign-offs, which git takes as the wish to abort. */
export function saysNothing(message: Message, how: Committing): boolean {
  const written = ({ lines }: Message): string[] => lines.map(({ text }) => text).filter((text) => text !== "");
  const lines = written(message);
  const template = written(messageAfter(messageText(how.template ?? "", how.encoding), how));
  const rest = template.every((text, index) => text === lines[index]) ? lines.slice(template.length) : lines;
  return rest.every((text) => text.startsWith("Signed-off-by: "));
}
