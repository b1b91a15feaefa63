// What the hook after an edit never needs.

import { once } from "../runtime/memoized.ts";

export const loadEndOfTurn = once(() => import("./end_of_turn.ts"));
