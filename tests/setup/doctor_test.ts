import assert from "node:assert/strict";
import { newKey, Project, testSlow } from "../support/project.ts";

const SIGNERS = ".countersign/allowed_signers";

/** What the doctor says on that line, once a ledger has been adopted with this change. */
function lineAfter(id, change) {
  const project = Project.repo({ "app.txt": "one\n" });
  project.git("branch", "release/1");
  project.ok("init", "--ledger", "--forge", "github");
  const listKey = (name, key) => project.write({ [SIGNERS]: `${project.read(SIGNERS)}${name} ${key}\n` });
  const setConfig = (verdicts, ledger, more = {}) =>
    project.write({
      "countersign.yaml": JSON.stringify({
        version: 2,
        verdicts: { gates: ["review"], ...verdicts },
        reviewer: { name: "ci-reviewer" },
        ledger: { owners: ["lead"], ...ledger },
        ...more,
      }),
    });
  listKey("lead", newKey().public);
  setConfig();
  change({ project, listKey, setConfig });
  project.commit("Last");
  const { state, detail } = JSON.parse(project.run("doctor", "--format", "json").stdout).checks.find((line) =>
    line.id === id
  );
  return `${state}: ${detail}`;
}

function revokeCiKey({ project, setConfig }) {
  const [fingerprint] = /SHA256:\S+/.exec(project.must("ssh-keygen", "-lf", ".git/countersign/ci_key.pub"));
  setConfig({}, { revoked: [fingerprint] });
}

function pushDirectly({ project }) {
  project.commit("Adopt");
  project.write({ "app.txt": "two\n" });
}

const CASES = [
  ["gates", /^fine: gates that can block cover (\d+) of \1 files/, () => {}],
  [
    "gates",
    /^wrong: levels lowers verdict_missing/,
    (at) => at.setConfig({}, {}, { levels: { verdict_missing: "off" } }),
  ],
  ["gates", /^wrong: no gate/, (at) => at.setConfig({ gates: [{ name: "review", paths: ["absent/"] }] })],
  ["gates", /^wrong: no gate/, (at) => at.setConfig({ gates: [{ name: "review", advisory: true }] })],
  ["gates", /^wrong: ledger.required/, (at) => at.setConfig({}, { required: ["intents"] })],
  ["owners", /^wrong: the owner ci-reviewer has CI's key/, (at) => at.setConfig({}, { owners: ["ci-reviewer"] })],
  ["signers", /^fine/, () => {}],
  ["signers", /^unknown: the key of guest can pass/, (at) => at.listKey("guest", newKey().public)],
  ["signers", /^wrong: CI's key is in ledger.revoked/, revokeCiKey],
  ["audit", /^fine/, () => {}],
  ["audit", /^wrong: main is red/, pushDirectly],
  ["audit", /^wrong: release.1 branched off before/, (at) => at.setConfig({}, { branches: ["release/*"] })],
];

testSlow("the doctor is not fine with a policy that demands nothing, or a history that does not meet it", () => {
  for (const [id, pattern, change] of CASES) assert.match(lineAfter(id, change), pattern);
});
