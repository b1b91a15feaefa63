// Only `--apply` needs the code that talks to a forge.

export const loadApply = () => import("./apply.ts");
