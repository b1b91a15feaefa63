// Each kind of record is signed in a namespace of its own, so that no signature passes for another kind's.

export const TOKEN_NAMESPACE = "countersign";
export const LEDGER_NAMESPACE = "countersign-ledger";
