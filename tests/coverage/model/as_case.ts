// A world as a conformance case: a repository, and the text of its `expected.json`.

import { Exported } from "./export.ts";
import { exactOf, patchOf } from "./repository.ts";

/** The patch digest of each change that has an entry's, by its exact one. */
async function patchesOf(exported, requests) {
  const { git, entries } = exported.world;
  const ids = [...git.commits.keys()];
  const changes = [
    ...ids.flatMap((from) => ids.map((to) => git.change(from, to))),
    ...requests.map(({ target, branch }) => git.requestSpan(git.tip(target), git.tip(branch)).change),
  ];
  const alike = new Map();
  for (const { entry: { gate, patch }, change: own } of entries) {
    for (const change of changes.map((all) => all.filter(({ path }) => own.some((file) => file.path === path)))) {
      if (patchOf(gate, change) === patch) alike.set(exactOf(gate, change), [gate, change]);
    }
  }
  const patches = {};
  await exported.withRepository(async (repository) => {
    for (const [gate, change] of alike.values()) {
      const { exact, patch } = await exported.digestsOf(repository, gate, change);
      patches[exact] = patch;
    }
  });
  return patches;
}

export async function asCase({ world, landings, requests }) {
  const exported = new Exported(world);
  const { ids, project } = exported;
  let signedSoFar = 0;
  for (const { command, added = [], signed } of world.steps) {
    // Two entries with the same words and time would be one file.
    for (const one of added) {
      const time = new Date(Date.parse(one.entry.time) + ++signedSoFar).toISOString();
      await exported.sign({ ...one, entry: { ...one.entry, time } });
    }
    if (command === "remove") exported.remove(signed);
  }
  const names = [...Object.keys(landings), ...requests.flatMap(({ branch, target }) => [branch, target])];
  exported.setBranches(new Map(names.map((name) => [name, world.git.tip(name)])));
  project.git("checkout", "-q", "main");
  const withIds = (red) => Object.fromEntries(Object.entries(red).map(([id, gates]) => [ids.get(id), gates]));
  const expected = {
    root: ids.get(world.newRoot) ?? null,
    landings: Object.fromEntries(Object.entries(landings).map(([branch, red]) => [branch, withIds(red)])),
    requests: requests.map(({ id, target, branch, red }) => ({ id, target, head: branch, red })),
    patches: await patchesOf(exported, requests),
  };
  return { project, expected };
}
