// A small plan whose critique has one blocking finding, still open.

export const PLAN = ".ai/repo/project";

export const planFiles = (dir = PLAN) => ({
  [`${dir}/intents/search.yaml`]:
    "id: search\nmilestones: [m]\nsatisfaction:\n  - { id: works, criterion: It finds }\n",
  [`${dir}/milestones/m.yaml`]: "id: m\n",
  [`${dir}/issues/i.yaml`]: "id: i\nmilestone: m\nserves: [search#works]\nevidence_required: [tests]\n",
  [`${dir}/critiques/search.yaml`]: `intent: search
reviewed_by: scripted
findings:
  - id: leak
    class: missed_requirement
    finding: Private pages are indexed
    blocking: true
    resolution: { state: open }
`,
});
