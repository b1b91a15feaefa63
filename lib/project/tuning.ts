// Findings after `levels` and the baseline.

import { BASELINE_FILE } from "../config/config.ts";
import type { Policy } from "../config/policy.ts";
import type { Finding } from "../findings/finding.ts";
import type { Range } from "../git/range.ts";
import type { CheckOptions } from "./scope/options.ts";

/** `rules` are the range's, and `local` the tree's. Only a range that was asked for rules the other two checks. */
export async function tuned(
  found: readonly Finding[],
  rules: Policy,
  local: Policy,
  range: Range | null,
  options: CheckOptions,
) {
  const general = range?.explicit && range.base !== null ? rules : local;
  const levelled = found.flatMap((finding) => {
    const level = (finding.check === "verdicts" ? rules : general).config.levels[finding.code] ?? finding.level;
    return level === "off" ? [] : [{ ...finding, level }];
  });
  // A message has no commit id yet, so a fingerprint would accept the same fault in every future commit.
  const baseline = options.baseline === false || options.message ? null : await general.text(BASELINE_FILE);
  const findings = baseline === null ? levelled : (await import("./baseline.ts")).outsideBaseline(levelled, baseline);
  return {
    findings,
    setAside: { baseline: levelled.length - findings.length, levels: found.length - levelled.length },
  };
}
