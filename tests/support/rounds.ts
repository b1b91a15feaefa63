// One request with a scripted reviewer, round by round.

import { as, KEYS, ledgerConfig, withLedger } from "./ledger.ts";
import { callsIn, script } from "./reviewer.ts";

export const REQUEST = ["--range", "main..topic", "--request", "1"];
export const major = (message, file = "b.txt", line = 1) => ({ severity: "major", message, file, line });
export const LEAK = major("It prints the token.");

export function withRequest(config = `version: 2\n${ledgerConfig()}`, files = {}) {
  const project = withLedger(config, files);
  project.commit("Add", { "b.txt": "print(token)\n" });
  return project;
}

/** Each answer is for one turn, and the last for all that follow. */
export function round(project, answers, flags = REQUEST) {
  const turns = [answers].flat().map((answer, index) => [`verdict.standards.${index + 1}`, answer]);
  const folder = script(project, { ...Object.fromEntries(turns), "verdict.standards": turns.at(-1)[1] });
  const result = project.run(
    "run",
    "verdicts",
    ...flags,
    ...flags.includes("--entries") ? [] : ["--key", KEYS.ci.file],
  );
  const calls = callsIn(folder).length;
  return { ...result, calls, folder, brief: calls > 0 ? folder.read("verdict.standards.brief1") : "" };
}

export const pushMore = (project) => project.commit("More", { "c.txt": `${project.git("rev-parse", "HEAD")}\n` });

export function disputed(project, id, decision, flags = [...REQUEST, "--key", KEYS.ci.file]) {
  const folder = script(project, { "dispute.standards": { decision, why: "I read the caller." } });
  return { ...project.run("dispute", id, "--reason", "It is a dummy.", ...flags), folder };
}

export const overruled = (project, id, name = "lead") =>
  project.run("overrule", id, ...REQUEST, "--reason", "It is public.", ...as(name));
