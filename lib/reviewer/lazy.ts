// What many runs never need.

export const loadToml = () => import("smol-toml");
