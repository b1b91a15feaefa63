// pidtree uses Node's global `Buffer` as it loads, and Deno 1 has none. Import this before it.

import { Buffer } from "node:buffer";

if (!("Buffer" in globalThis)) Object.assign(globalThis, { Buffer });
