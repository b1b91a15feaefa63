// What many runs never need.

/** Each loads when it is first run. */
export const CHECK_LOADERS = {
  verdicts: async () => (await import("../checks/verdicts/check.ts")).verdictsCheck,
  validations: async () => (await import("../checks/validations/check.ts")).validationsCheck,
  intents: async () => (await import("../checks/intents/check.ts")).intentsCheck,
};

export const loadRuleReviews = async () => ({
  ...await import("../checks/validations/touched.ts"),
  ...await import("../checks/validations/check.ts"),
});
export const loadProof = () => import("./proof.ts");
export const loadBaseline = () => import("./baseline.ts");
export const loadBaselineWriter = () => import("./write_baseline.ts");
export const loadOtherFormats = () => import("./other_formats.ts");
export const loadApprovals = () => import("./policy/approvals.ts");
export const loadUsable = () => import("./policy/usable.ts");
export const loadCiRange = () => import("./scope/ci_range.ts");
export const loadObjections = () => import("./policy/objections.ts");
export const loadMerged = () => import("./scope/merged.ts");
