// Co-author lines that name an agent. The address decides: a person called Claude keeps their credit.

import type { Line, Message } from "./message.ts";

const KNOWN = ["@anthropic.com"];

export function agentCoauthors(message: Message, configured: readonly string[]): { line: Line; address: string }[] {
  const marks = [...KNOWN, ...configured].map((mark) => mark.toLowerCase());
  return message.lines.flatMap((line) => {
    const key = /^co-authored-by[ \t]*:/i.exec(line.text)?.[0];
    if (!key) return [];
    const words = line.text.slice(key.length).split(/[\s<>]+/);
    const address = words.find((word) => marks.some((mark) => word.toLowerCase().includes(mark)));
    return address ? [{ line, address }] : [];
  });
}
