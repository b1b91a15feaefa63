// What many runs never need.

export const loadHunks = () => import("./hunks.ts");
