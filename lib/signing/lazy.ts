// What many runs never need.

import { once } from "../runtime/memoized.ts";

export const loadHunks = once(() => import("./hunks.ts"));
