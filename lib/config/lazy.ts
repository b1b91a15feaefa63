export const loadSchema = () => import("./schema.ts");
export const loadYaml = () => import("../text/yaml.ts");
