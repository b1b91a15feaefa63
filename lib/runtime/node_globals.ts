// Packages written for Node use its globals as they load, and Deno 1 has none. Import this before them.

import { Buffer } from "node:buffer";
import process from "node:process";
import { clearImmediate, setImmediate } from "node:timers";

for (const [name, value] of Object.entries({ Buffer, process, setImmediate, clearImmediate })) {
  if (!(name in globalThis)) Object.assign(globalThis, { [name]: value });
}
