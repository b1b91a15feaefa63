// A repository with a ledger and three keys, and no forge.

import { newKey, numbered, Project } from "./project.ts";
import { scripted } from "./reviewer.ts";

/** A landing with an earlier date would make each review late. */
export const AFTER_ANY_REVIEW = "2099-01-01T00:00:00Z";

export const KEYS = { ci: newKey(), lead: newKey(), second: newKey() };

export const signersOf = (keys) => Object.entries(keys).map(([name, key]) => `${name} ${key.public}\n`).join("");

export const ledgerConfig = (gate = "standards", ledger = "owners: [lead]") =>
  `ledger: { ${ledger} }\nverdicts:\n  gates: [${gate}]\nreviewer: { name: ci, command: ${scripted("answers")[1]} }\n`;

/** With the branch `topic` checked out. */
export function withLedger(config = ledgerConfig(), files = {}) {
  const project = Project.repo({ "a.txt": numbered(40), ...files });
  project.commit("Adopt", { "countersign.yaml": config, ".countersign/allowed_signers": signersOf(KEYS) });
  project.git("switch", "-qc", "topic");
  project.env.GIT_COMMITTER_DATE = AFTER_ANY_REVIEW;
  return project;
}

export const as = (name, key = KEYS[name]) => ["--reviewer", name, "--key", key.file];
export const counts = (major = 0) => ["--major", String(major), "--moderate", "0", "--minor", "0"];

export const pass = (project, range = "main..topic", name = "ci") =>
  project.ok("attest", "standards", "--range", range, ...as(name), ...counts());

export function squash(project, branch = "topic") {
  project.git("switch", "-q", "main");
  project.git("merge", "-q", "--squash", branch);
  return project.commit(`Squash ${branch}`);
}
