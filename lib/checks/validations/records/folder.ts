// The name of the folder that holds an anchor's record.

import { sha256 } from "../../../text/digest.ts";

/** Windows keeps these for devices, whatever follows a dot. */
const DEVICE = /^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/i;
const PLAIN = /^\w(?:[\w.~-]{0,98}[\w-])?$/;

/** The id itself, where every system can have a folder of that name. No id holds a `+`. */
export function recordFolder(id: string): string {
  if (PLAIN.test(id) && !DEVICE.test(id)) return id;
  return `${id.replace(/[^\w-]+/g, "_").slice(0, 60)}+${sha256(id).slice(0, 12)}`;
}
