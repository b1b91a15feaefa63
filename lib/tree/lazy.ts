import { once } from "../runtime/memoized.ts";

export const loadWalk = once(() => import("./walk.ts"));
