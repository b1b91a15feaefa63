// Only `--apply` needs the code that talks to a forge.

import { once } from "../runtime/memoized.ts";

export const loadApply = once(() => import("./apply.ts"));
