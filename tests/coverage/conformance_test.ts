// The published cases, by countersign and by a second verifier that was written from the manual alone.

import assert from "node:assert/strict";
import { join } from "node:path";
import { FIXTURES } from "../support/fixture.ts";
import { Project, testSlow, testWith } from "../support/project.ts";
import { runs } from "../support/property.ts";
import { built, CASES } from "./cases.ts";
import { asCase } from "./model/as_case.ts";
import { play } from "./model/story.ts";

const folder = new Project({}, join(FIXTURES, "conformance"));
const NAMES = [...Deno.readDirSync(folder.dir)].filter(({ isDirectory }) => isDirectory).map(({ name }) => name).sort();

function restored(name) {
  const project = Project.repo();
  project.must("sh", "-c", 'git fast-import --quiet <"$0" && git reset -q --hard', folder.path(`${name}/history.txt`));
  return { project, expected: JSON.parse(folder.read(`${name}/expected.json`)) };
}

function redGates({ reviews }, commit) {
  const red = reviews.filter(({ state }) => state === "blocked" || state === "missing");
  return red.filter((review) => !commit || [review.commit, ...review.carried].includes(commit)).map(({ gate }) => gate)
    .sort();
}

function assertSecondVerifierAgrees({ project, expected }, name) {
  const { landings, requests, ...given } = expected;
  const asked = {
    ...given,
    landings: Object.keys(landings),
    requests: requests.map(({ id, target, head }) => ({ id, target, head })),
  };
  const question = new Project({ "question.json": JSON.stringify(asked) }).path("question.json");
  const answer = JSON.parse(project.must("python3", folder.path("verify.py"), question));
  assert.deepEqual(answer, { landings, requests: requests.map(({ red }) => red) }, name);
}

Deno.test("each case is published, and the decision gives what it expects", () => {
  assert.deepEqual(NAMES, Object.keys(CASES).sort());
  for (const name of NAMES) {
    const { world, landings, requests } = built(name);
    world.root = world.newRoot ?? world.root;
    for (const [branch, red] of Object.entries(landings)) {
      assert.deepEqual(world.audit(branch, Object.keys(red)), red, name);
    }
    for (const request of requests) {
      assert.deepEqual(world.check(request), request.red, `${name}: request ${request.id}`);
    }
  }
});

testSlow("`check` gives what each published case expects", () => {
  for (const name of NAMES) {
    const { project, expected: { root, landings, requests } } = restored(name);
    const check = (...args) => project.check("--only", "verdicts", ...args, ...root ? ["--root", root] : []);
    for (const [branch, red] of Object.entries(landings)) {
      const audit = check("--range", branch);
      for (const [commit, gates] of Object.entries(red)) assert.deepEqual(redGates(audit, commit), gates, name);
      assert.equal(audit.ok, Object.values(red).flat().length === 0, name);
    }
    for (const { id, target, head, red } of requests) {
      const result = check("--range", `${target}..${head}`, "--request", id);
      assert.deepEqual([redGates(result), result.ok], [red, red.length === 0], name);
    }
  }
});

testWith(["python3"], "so does the second verifier", () => {
  for (const name of NAMES) assertSecondVerifierAgrees(restored(name), name);
});

testWith(["python3"], "the second verifier agrees on seeded histories too", async () => {
  const { seed: first, numRuns } = runs(16);
  for (let seed = first; seed < first + numRuns; seed++) {
    const world = play(seed, { events: 24 });
    const { git } = world;
    const branches = ["main", "release"].filter((name) => git.tip(name));
    const landings = Object.fromEntries(
      branches.map((name) => [name, world.audit(name, git.line(world.root, git.tip(name)))]),
    );
    const isShown = ({ target, branch }) =>
      !git.holds(git.tip(target), git.tip(branch)) && git.mergeBase(git.tip(target), git.tip(branch));
    const requests = world.requests.filter((one) => one.isOpen && isShown(one)).map((one) => ({
      ...one,
      red: world.check(one),
    }));
    assertSecondVerifierAgrees(await asCase({ world, landings, requests }), `history ${seed}`);
  }
});
