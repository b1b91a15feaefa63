// Does a world's steps again, with real git and the commands, and holds each result to the world's.

import assert from "node:assert/strict";
import { unsealEntry } from "../../../lib/ledger/entry.ts";
import { once } from "../../../lib/runtime/memoized.ts";
import { Project } from "../../support/project.ts";
import { Exported, keyNamed, LEDGER } from "./export.ts";

const BLOCK = '{"findings": [{"severity": "major", "message": "It loses data."}]}';
const PASS = '{"findings": []}';

const reviewers = once(() => {
  const folder = new Project({
    honest: `#!/bin/sh\nif grep -q '^+.* is evil'; then echo '${BLOCK}'; else echo '${PASS}'; fi\n`,
    strict: `#!/bin/sh\ncat >/dev/null; echo '${BLOCK}'\n`,
    lenient: `#!/bin/sh\ncat >/dev/null; echo '${PASS}'\n`,
  });
  for (const name of ["honest", "strict", "lenient"]) Deno.chmodSync(folder.path(name), 0o755);
  return folder;
});

const gateOf = ({ code, subject }) => code === "policy_changed" ? "policy" : subject;
const isRed = ({ code, level }) => level === "error" && /^(verdict_|policy_changed)/.test(code);

/** What two entries about one change must agree on. */
function gist(
  { kind, gate, base, head, request, target, seen, major, by, standing = [], fixed = [], undoes = [] },
  idOf = (id) => id,
) {
  const tips = seen.map(({ branch, commit }) => `${branch} ${idOf(commit)}`);
  return [
    kind,
    gate,
    idOf(base),
    idOf(head),
    request,
    target,
    tips,
    major,
    by,
    standing.length,
    fixed.length,
    undoes.length,
  ];
}

/** `run` is given the project and the arguments. */
export async function replay(world, run = (project, args) => project.run(...args)) {
  const exported = new Exported(world, (name) => reviewers().path(name));
  const { project, ids } = exported;
  const known = new Set();

  const flagsOf = ({ target, branch, id, commit }) =>
    commit ? ["--rev", ids.get(commit), "--target", target] : ["--range", `${target}..${branch}`, "--request", id];

  async function expectAdded(added, { stdout, stderr }) {
    const files = project.exec("git", "ls-tree", "-r", "--name-only", LEDGER).stdout.split("\n");
    const fresh = [];
    for (const file of files.filter((file) => file.endsWith(".json") && !known.has(file))) {
      const text = project.exec("git", "show", `${LEDGER}:${file}`).stdout;
      fresh.push({ ...await unsealEntry(new TextEncoder().encode(text)), file });
      known.add(file);
    }
    const expected = added.map(({ entry }) => gist(entry, (id) => ids.get(id)));
    assert.deepEqual(
      fresh.map(({ entry }) => gist(entry)).sort(),
      expected.sort(),
      `other entries were added\n${stdout}${stderr}`,
    );
    for (const { id, entry } of added) exported.entries.set(id, fresh.find((one) => one.entry.gate === entry.gate));
  }

  const errorsOf = (args) =>
    JSON.parse(run(project, ["check", "--only", "verdicts", "--format", "json", ...args]).stdout);

  const commands = {
    check({ about, red }) {
      const { findings } = errorsOf(flagsOf(about));
      assert.deepEqual([...new Set(findings.filter(isRed).map(gateOf))].sort(), red, JSON.stringify(findings));
    },
    run({ about, isStrict, key, added }) {
      const mood = isStrict ? ["--reviewer-command", reviewers().path("strict")] : [];
      return expectAdded(
        added,
        run(project, ["run", "verdicts", ...flagsOf(about), ...mood, "--key", keyNamed(key).file]),
      );
    },
    attest({ command, about, signed: { entry, key }, added }) {
      const said = command === "waive"
        ? ["--reason", entry.reason]
        : ["--major", `${entry.major}`, "--moderate", "0", "--minor", "0"];
      const signer = ["--reviewer", entry.reviewer, "--key", keyNamed(key).file];
      return expectAdded(added, run(project, [command, entry.gate, ...flagsOf(about), ...said, ...signer]));
    },
    waive: (step) => commands.attest(step),
    async add({ added: [signed] }) {
      await exported.sign(signed);
      known.add(exported.entries.get(signed.id).file);
    },
    remove: ({ signed }) => exported.remove(signed),
  };

  for (const step of world.steps) {
    exported.setBranches(step.branches);
    await commands[step.command](step);
  }
  exported.setBranches(world.git.branches);
  for (const branch of ["main", "release"].filter((name) => world.git.tip(name))) {
    const { reviews, findings } = errorsOf(["--range", branch]);
    const red = reviews.filter(({ state }) => state === "blocked" || state === "missing");
    const gatesAt = (id) =>
      red.filter(({ commit, carried }) => [commit, ...carried].includes(ids.get(id))).map(({ gate }) => gate);
    const audit = world.audit(branch);
    const line = world.git.line(world.root, world.git.tip(branch));
    for (const id of line.filter((id) => audit[id].length > 0)) {
      assert.deepEqual(audit[id].filter((gate) => !gatesAt(id).includes(gate)), [], id);
    }
    assert.equal(findings.some(isRed), line.some((id) => audit[id].length > 0), JSON.stringify(findings));
    for (const { carried, gate } of red) {
      for (const id of line.filter((id) => carried.includes(ids.get(id)))) assert.ok(audit[id].includes(gate), id);
    }
  }
  return exported;
}
