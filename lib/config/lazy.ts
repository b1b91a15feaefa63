import { once } from "../runtime/memoized.ts";

export const loadSchema = once(() => import("./schema.ts"));
export const loadYaml = once(() => import("../text/yaml.ts"));
