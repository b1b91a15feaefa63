// Hands a world to the decision, and answers what it asks.

import { bucketOf, indexed } from "../../../lib/coverage/bucket.ts";
import { lineSumOf } from "../../../lib/coverage/net_change.ts";
import { memoized } from "../../../lib/runtime/memoized.ts";
import { CONFIG, diff, exactOf, isUnder, patchOf, SIGNERS, slotsOf } from "./repository.ts";

const asFiles = (change) =>
  change.map(({ path, from, to }) => (
    { path, oldMode: "100644", oldId: `${path}\0${from}`, newMode: "100644", newId: `${path}\0${to}` }
  ));

const blobOf = (id) => id.slice(id.indexOf("\0") + 1);

export const asChange = (files) =>
  files.map(({ path, oldId, newId }) => ({ path, from: blobOf(oldId), to: blobOf(newId) }))
    .sort((a, b) => a.path < b.path ? -1 : 1);

/** Small, so that some sums collide. */
const sumOf = memoized((id) =>
  slotsOf(blobOf(id)).reduce(
    (sum, value, slot) => sum + [...value].reduce((n, c) => (n * 31 + c.charCodeAt(0)) % 997, slot),
    0,
  )
);

export const filedAs = (gate, change) => (
  { bucket: bucketOf(gate, change), line_sum: lineSumOf(asFiles(change), { sum: sumOf }) }
);

const policyFacts = memoized(({ [CONFIG]: text, [SIGNERS]: signers }) => {
  const { version, ledger: { owners, witnesses, revoked }, verdicts } = JSON.parse(text);
  const keys = JSON.parse(signers);
  const gates = verdicts.gates.map(({ name, paths, reviewers = [], approvals = 1 }) => (
    { name, scope: `${name} ${paths}`, paths, reviewers, approvals, covers: (path) => isUnder(paths, path) }
  ));
  const reviewers = gates.filter(({ reviewers }) => reviewers.length > 0).map((
    { name, reviewers },
  ) => [name, reviewers]);
  return {
    version,
    gates,
    owners,
    witnesses,
    revoked,
    refusesRebased: verdicts.rebased === "refuse",
    people: JSON.stringify([signers, owners, witnesses, revoked, reviewers]),
    lists: (name, key) => keys[name] === key,
    guards: (path) => path === CONFIG || path === SIGNERS,
  };
}, (tree) => tree[CONFIG] + tree[SIGNERS]);

function commitFacts(git, commit) {
  const { id, parents, tree } = commit;
  const files = asFiles(git.change(parents[0], id));
  const [before, after] = [policyFacts(git.tree(parents[0])), policyFacts(tree)];
  return { id, parents, files, before, after, isExcused: false, mentionsVerdict: false };
}

function answer(git, entries, need) {
  switch (need.kind) {
    case "bucket":
      return indexed(entries.filter(({ bucket }) => bucket === need.key));
    case "rounds":
      return entries;
    case "patch":
      return patchOf(need.gate, asChange(need.files));
    case "sum":
      return sumOf(need.key);
    case "isClean": {
      const { parents, tree } = git.at(need.commit);
      const [ours, theirs] = [git.merge(parents[0], parents[1], true), git.merge(parents[1], parents[0], true)];
      return ![...diff(ours, tree), ...diff(theirs, tree)].some(({ path }) => need.gate.covers(path));
    }
  }
}

/** `asked` is a set of commits, or `{ base, head, change, request }`. */
export function ask(world, branch, asked, entries = world.entries) {
  const { git, root, decide } = world;
  const branchOf = (name) => {
    const tip = git.tip(name);
    return { name, tip, isDefault: name === "main", policy: policyFacts(git.tree(tip)) };
  };
  const kept = world.keptBranches().filter((name) => name !== "main").map(branchOf);
  const tips = [git.tip("main"), git.tip(branch), ...kept.map(({ tip }) => tip), asked.head ?? root];
  const commits = new Map();
  for (const commit of git.commits.values()) {
    if (git.holds(root, commit.id) || !tips.some((tip) => git.holds(tip, commit.id))) continue;
    commits.set(commit.id, commit.facts ??= commitFacts(git, commit));
  }
  const { base, head, change, request } = asked;
  const facts = {
    root: { id: root, policy: policyFacts(git.tree(root)) },
    commits,
    defaultBranch: branchOf("main"),
    kept,
    branch: branchOf(branch),
    asked: asked instanceof Set ? asked : {
      base,
      head,
      files: asFiles(change),
      commits: new Set(git.between(request ? git.tip(branch) : base, head)),
      request: request
        ? {
          id: request,
          authors: [],
          policy: policyFacts(git.tree(head)),
          ownFiles: asFiles(git.change(git.mergeBase(git.tip(branch), head), head)),
        }
        : null,
      wantsRounds: true,
    },
    buckets: new Set(entries.map(({ bucket }) => bucket)),
    answers: { bucket: new Map(), rounds: new Map(), patch: new Map(), sum: new Map(), isClean: new Map() },
    exactDigest: (gate, files) => exactOf(gate, asChange(files)),
  };
  for (;;) {
    const result = decide(facts);
    if (!result.needs) return result;
    for (const need of result.needs) facts.answers[need.kind].set(need.key, answer(git, entries, need));
  }
}
