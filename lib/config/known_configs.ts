// Configs that have been read before, so that neither the YAML parser nor the schema is loaded for them again.

import type { Fault } from "../text/encoding.ts";
import type { Config } from "./config.ts";
import { loadSchema } from "./lazy.ts";

const MOST = 8;

/** By their text, oldest first. The open project saves them. */
export const KNOWN_CONFIGS = new Map<string, Config>();

/** `name` is what a fault calls the file. */
export async function configIn(text: string, name: string): Promise<Config | Fault> {
  const known = KNOWN_CONFIGS.get(text);
  if (known) return structuredClone(known);
  const config = (await loadSchema()).readConfig(text, name);
  if ("fault" in config) return config;
  KNOWN_CONFIGS.set(text, structuredClone(config));
  for (const old of [...KNOWN_CONFIGS.keys()].slice(0, -MOST)) KNOWN_CONFIGS.delete(old);
  return config;
}
