// The eight laws of docs/coverage.md, as far as a world in memory can break them.

import assert from "node:assert/strict";
import { ask } from "./facts.ts";
import { reference } from "./reference.ts";
import { edits, isUnder } from "./repository.ts";
import { EVIL, isGreen } from "./world.ts";

const redIn = (audit) => Object.keys(audit).filter((id) => audit[id].length > 0);
const isPass = ({ kind, major }) => kind === "verdict" && major === 0;

export class Laws {
  /** What was green after the last step. */
  #last = null;

  constructor(world) {
    this.world = world;
    this.git = world.git;
  }

  get #branches() {
    return ["main", "release"].filter((name) => this.git.tip(name));
  }

  /** Laws 1 and 5: what a green branch holds was passed by a key that main has listed, or an owner let it in there. */
  #sound(branch) {
    const { world, git } = this;
    const isStrangerLetIn = git.line(world.root, git.tip("main")).some((id) => git.policy(id).keys.ci === "stranger");
    if (isStrangerLetIn) return;
    const isLetIn = ({ kind, target, reviewer }) =>
      ["waiver", "overruling"].includes(kind) && reviewer.includes("lead") && [branch, "main"].includes(target);
    const { paths } = world.policy.verdicts.gates[0];
    for (const { path, slot, now } of edits(git.change(world.root, git.tip(branch)))) {
      if (!isUnder(paths, path) || !path.endsWith(".txt")) continue;
      const shown = world.entries.filter(({ change, key }) =>
        key !== "stranger" && edits(change).some((edit) => edit.path === path && edit.slot === slot && edit.now === now)
      );
      const isPassed = now !== EVIL && shown.some(({ entry }) => isPass(entry) || entry.kind === "withdrawal");
      assert.ok(
        isPassed || shown.some(({ entry }) => isLetIn(entry)),
        `law 1: ${branch} is green with ${now} in ${path}`,
      );
    }
  }

  /** Law 1: a direct push that takes back a reviewed landing is red, whatever landed around it. */
  undoingIsRed(branch, reviewed, undoing) {
    const { world, git } = this;
    const change = git.change(git.at(undoing).parents[0], undoing);
    const isAmongEntries = world.entries.some((signed) =>
      edits(signed.change).some((edit) =>
        edits(change).some((own) => String(Object.values(own)) === String(Object.values(edit)))
      )
    );
    const [cover] = ask(world, branch, new Set([reviewed])).landings.flatMap((covers) => covers.get(reviewed) ?? []);
    const isOwnReview = cover?.state === "signed" && cover.span.gate.name === "standards" &&
      cover.span.head === reviewed && cover.span.base === git.at(reviewed).parents[0];
    if (isAmongEntries || !isOwnReview || world.entries.some(({ entry }) => entry.kind === "undoing")) return;
    if (
      world.entries.filter(({ entry }) => entry.request === cover.entries[0].entry.request).length >
        cover.entries.length
    ) return;
    assert.notDeepEqual(
      world.audit(branch, [undoing])[undoing],
      [],
      `law 1: ${undoing} takes back ${reviewed} unreviewed`,
    );
  }

  /** Law 2. With `isForced`, an administrator lands it whatever its check says. */
  greenLandsGreen(request, button, isForced) {
    const { world, git } = this;
    const { target, branch } = request;
    const red = world.check(request);
    assert.deepEqual(
      red,
      reference(world, target, git.tip(branch)).check(request),
      `the reference differs on request ${request.id}`,
    );
    if (red.length > 0 && !isForced) return;
    const [tip, head] = [git.tip(target), git.tip(branch)];
    const wasGreen = redIn(world.audit(target)).length === 0;
    const isTold = ["rebase", "forward"].includes(button) && ask(world, target, world.spanOf(request)).notRebased;
    const landed = world.land(request, button);
    // A rebase that drops a merge's own edits lands another change.
    const isWhole = landed && git.change(head, git.tip(target)).length === 0;
    if (!isWhole || red.length > 0 || !git.holds(head, tip) || isTold || !this.#branches.includes(target)) return;
    if (ask(world, target, new Set()).unaccepted || (["rebase", "forward"].includes(button) && !wasGreen)) return;
    if (String(git.policy(tip).ledger.revoked) !== String(git.policy(head).ledger.revoked)) return;
    const comesToNothing = git.change(tip, head).length === 0 && landed.some((id) => git.at(id).parents.length > 1);
    const replacesKey = git.policy(tip).keys.ci !== git.policy(head).keys.ci && landed.length > 1;
    if (button === "forward" && (comesToNothing || replacesKey)) return;
    const hasOldPass = world.entries.some(({ entry }) => entry.target === undefined && entry.major === 0);
    if (hasOldPass && landed.length > 1 && git.change(tip, head).length === 0) return;
    const audit = world.audit(target, landed);
    assert.deepEqual(redIn(audit), [], `law 2: request ${request.id} was green, and its ${button} is not`);
  }

  /** Law 3, within the limits that the page names. */
  greenStaysGreen() {
    const { world, git } = this;
    const facts = String([...this.#branches.map((name) => git.tip(name)), world.entries.length]);
    const last = this.#last;
    if (last?.facts === facts) return;
    const line = git.line(world.root, git.tip("main"));
    const now = this.#last = {
      facts,
      line,
      steps: world.steps.length,
      revoked: String(world.policy.ledger.revoked),
      hasOwners: world.policy.ledger.owners.length > 0,
      green: new Map(),
    };
    const isComparable = last?.revoked === now.revoked && (last.hasOwners || !now.hasOwners) &&
      last.line.every((id, index) => line[index] === id);
    // A new entry can be about a landing if its review began before that, or was of what had landed.
    const written = world.steps.slice(last?.steps).flatMap(({ command, added = [] }) =>
      added.map(({ entry }) => ({ command, entry }))
    );
    const isOnKeptBranch = (commit) => world.keptBranches().some((name) => git.holds(git.tip(name), commit));
    const mayBeAbout = (id) =>
      written.some(({ command, entry }) =>
        entry.landed || (entry.seen === undefined && !isOnKeptBranch(entry.base)) ||
        (command === "add" &&
          ![entry.base, ...entry.seen?.map(({ commit }) => commit) ?? []].some((tip) => git.holds(tip, id)))
      );
    // A detour turns red when an entry about what it undid comes to count.
    const isDetour = ({ span: { gate, base, head, files } }) =>
      git.line(base, head).some((id) =>
        git.change(git.at(id).parents[0], id).some(({ path }) =>
          gate.covers(path) && !files.some((file) => file.path === path)
        )
      );
    for (const branch of this.#branches) {
      const commits = git.between(world.root, git.tip(branch));
      const { landings, unaccepted } = ask(world, branch, new Set(commits));
      const states = (id) => landings.flatMap((covers) => covers.get(id) ?? []);
      const red = commits.filter((id) => !states(id).every(isGreen));
      if (red.length === 0) this.#sound(branch);
      const landed = git.line(world.root, git.tip(branch));
      const green = landed.filter((id) => !red.includes(id) && states(id).every((cover) => !isDetour(cover)));
      if (!unaccepted || branch === "main") now.green.set(branch, green);
      const turned = (last?.green.get(branch) ?? []).filter((id) =>
        red.includes(id) && landed.includes(id) && !mayBeAbout(id)
      );
      if (isComparable) assert.deepEqual(turned, [], `law 3: these were green on ${branch}`);
    }
  }

  /** Law 4. Each red landing gets the remedy that is printed for it, oldest first. */
  #noDeadEnd(target) {
    const { world, git } = this;
    for (const commit of git.line(world.root, git.tip(target))) {
      for (const gate of world.audit(target, [commit])[commit]) {
        const added = gate === "policy"
          ? world.approvePolicy({ target, commit })
          : world.waive({ target, commit }, { gate });
        if (added) {
          assert.ok(
            !world.audit(target, [commit])[commit].includes(gate),
            `law 4: ${commit} stays red after its remedy`,
          );
        }
        const isStuck = !added && world.policy.ledger.owners.length > 0 && !ask(world, target, new Set()).unaccepted;
        assert.ok(!isStuck, `law 4: no remedy is taken for ${commit}`);
      }
    }
  }

  /** Law 6. */
  #ownStory(request) {
    for (const { rounds } of this.world.gatesOf(request)) {
      const others = rounds.filter(({ entry }) => entry.request !== null && entry.request !== request.id);
      assert.deepEqual(others.map(({ id }) => id), [], `law 6: request ${request.id} has another's rounds`);
    }
  }

  /** Law 7. */
  noSecondRoll(request, review) {
    const { world } = this;
    const blocks = world.entries.filter(({ id, entry, key }) =>
      entry.major > 0 && entry.by === "model" && key === world.policy.keys.ci &&
      !world.policy.ledger.revoked.includes(key) &&
      !world.entries.some((other) => other.entry.about?.startsWith(`${id}#`))
    );
    for (const { entry } of review()) {
      assert.ok(
        !blocks.some((block) => block.entry.patch === entry.patch),
        `law 7: request ${request.id} was asked about again`,
      );
    }
  }

  /** Law 8. */
  #onlyFacts(branch, audit) {
    const { world } = this;
    const commits = Object.keys(audit);
    assert.deepEqual(
      world.audit(branch, commits, world.entries.toReversed()),
      audit,
      "law 8: the entries' order decides",
    );
    for (const id of commits.slice(-3)) {
      assert.deepEqual(world.audit(branch, [id])[id], audit[id], `law 8: the range decides ${id}`);
    }
  }

  atTheEnd(requests) {
    const { world, git } = this;
    for (const request of requests.slice(-2)) {
      const expected = reference(world, request.target, git.tip(request.branch)).check(request);
      assert.deepEqual(world.check(request), expected, `the reference differs on request ${request.id}`);
      this.#ownStory(request);
    }
    for (const branch of this.#branches) {
      const audit = world.audit(branch);
      assert.deepEqual(audit, reference(world, branch).audit(), `the reference differs on ${branch}`);
      this.#onlyFacts(branch, audit);
    }
    // The remedies are tried, and then forgotten.
    const [entries, steps] = [world.entries.length, world.steps.length];
    this.#branches.forEach((branch) => this.#noDeadEnd(branch));
    [world.entries.length, world.steps.length] = [entries, steps];
  }
}
