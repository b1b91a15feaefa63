// What the hook after an edit never needs.

export const loadEndOfTurn = () => import("./end_of_turn.ts");
