// What a command that runs never needs.

import { once } from "../runtime/memoized.ts";

export const loadHelp = once(() => import("./help.ts"));
