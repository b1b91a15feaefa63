export const loadWalk = () => import("./walk.ts");
