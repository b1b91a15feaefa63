// What many runs never need.

import { once } from "../runtime/memoized.ts";

export const loadToml = once(() => import("smol-toml"));
