// What many runs never need.

import { once } from "../runtime/memoized.ts";

/** Each loads when it is first run. */
export const CHECK_LOADERS = {
  verdicts: once(async () => (await import("../checks/verdicts/check.ts")).verdictsCheck),
  validations: once(async () => (await import("../checks/validations/check.ts")).validationsCheck),
  intents: once(async () => (await import("../checks/intents/check.ts")).intentsCheck),
};

export const loadRuleReviews = once(async () => ({
  ...await import("../checks/validations/touched.ts"),
  ...await import("../checks/validations/check.ts"),
}));
export const loadProof = once(() => import("./proof.ts"));
export const loadBaseline = once(() => import("./baseline.ts"));
export const loadBaselineWriter = once(() => import("./write_baseline.ts"));
export const loadOtherFormats = once(() => import("./other_formats.ts"));
export const loadApprovals = once(() => import("./policy/approvals.ts"));
export const loadUsable = once(() => import("./policy/usable.ts"));
export const loadCiRange = once(() => import("./scope/ci_range.ts"));
export const loadObjections = once(() => import("./policy/objections.ts"));
export const loadMerged = once(() => import("./scope/merged.ts"));
