// Keys that are a near miss of one of ours that is absent.

import { memoized } from "../../../runtime/memoized.ts";
import { distance, folded } from "../../../text/nearest.ts";
import type { KeyPath, YamlValue } from "../../../text/yaml.ts";
import { isMap } from "../../../text/is_map.ts";
import { NESTED_KEYS, NO_TYPOS } from "./records.ts";

function isNearMiss(key: string, known: string): boolean {
  const written = folded(key);
  if (written.replaceAll("_", "") === known.replaceAll("_", "")) return true;
  // `recorded_at` beside `recorded_by` is another field, not a slip.
  if (/_(?:at|by|on)$/.test(written) && written.slice(0, -2) === known.slice(0, -2)) return written.endsWith("_on");
  const most = known.length >= 8 ? 2 : known.length >= 4 ? 1 : 0;
  return distance(written, known, most) <= most;
}

/** Records repeat their keys, so each is compared with a list of known ones once. */
const nearMisses = memoized((known: readonly string[]) =>
  memoized((key: string) =>
    known.includes(key) ? [] : known.filter((name) => !NO_TYPOS.test(name) && isNearMiss(key, name))
  )
);

export interface Typo {
  readonly path: KeyPath;
  readonly meant: string;
}

export function typosIn(
  value: YamlValue | undefined,
  known: readonly string[],
  path: KeyPath = [],
  found: Typo[] = [],
): Typo[] {
  if (Array.isArray(value)) value.forEach((item, index) => typosIn(item, known, [...path, index], found));
  if (!isMap(value)) return found;
  const missesOf = nearMisses(known);
  for (const key in value) {
    const meant = missesOf(key).find((name) => !Object.hasOwn(value, name));
    if (meant) found.push({ path: [...path, key], meant });
    const nested = NESTED_KEYS.get(key);
    if (nested && known.includes(key)) typosIn(value[key], nested, [...path, key], found);
  }
  return found;
}
