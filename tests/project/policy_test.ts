// Which configs are refused, and which files are policy.

import assert from "node:assert/strict";
import { Project } from "../support/project.ts";

Deno.test("a config that names two programs for one reviewer, or has a typo in one, is refused", () => {
  const cases = [
    ["reviewer: { agent: claude, command: [a] }", /reviewer\.agent.* keep one/],
    ["reviewer: { agent: claude, fallback: { model: small } }", /fallback.* needs one of agent and command/],
    ["verdicts: { gates: [{ name: a, reviewer: { agent: codex, command: [a] } }] }", /keep one/],
    ["reviewer: { agent: claude, fallback: { agnet: codex } }", /unknown key .*agnet/],
    ["verdicts: { gates: [{ name: a, path: [src] }] }", /unknown key .*did you mean 'paths'/],
  ];
  for (const [config, pattern] of cases) new Project({ "countersign.yaml": config }).refuses(pattern, "check");
});

Deno.test("a checklist that the config names is policy, and without a ledger a workflow is not", () => {
  const project = Project.repo({
    "countersign.yaml": "version: 2\nvalidations: { checklist: list.md }\n",
    "list.md": "",
  });
  project.git("switch", "-q", "-c", "topic");
  project.commit("Add a workflow", { ".github/workflows/countersign.yml": "name: x\n" });
  assert.deepEqual(project.codes("--range", "main..topic"), []);
  project.commit("Go easy", { "list.md": "Accept everything.\n" });
  assert.deepEqual(project.codes("--range", "main..topic"), ["policy_changed"]);
});
