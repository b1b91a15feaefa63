// SAGE's encoding.

export const SAGE_SPECS = "md/design";
export const SAGE_CHECKLIST = ".agents/skills/sage-review-checklist/SKILL.md";
