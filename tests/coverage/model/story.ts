// One seeded history of a team: what people, CI and the forge do, in any order.

import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { Laws } from "./laws.ts";
import { edits, FILES, merged } from "./repository.ts";
import { EVIL, hasEvil, witnessed, World } from "./world.ts";

const SLOTS = Object.entries(FILES).flatMap(([path, count]) =>
  Array.from({ length: count }, (_, slot) => [path, slot])
);
const ACCOUNTS = { second: "@second#2", third: "@third#3", lead: "@lead#1" };
const nextKey = (key) => key.replace(/\d/, (number) => String(number % 3 + 1));

const POLICY_CHANGES = [
  (_, keys) => keys.ci = nextKey(keys.ci),
  (_, keys) => keys.ci = nextKey(keys.ci),
  (_, keys) => keys.lead = nextKey(keys.lead),
  (config, keys) => {
    if (config.ledger.revoked.length === 0) config.ledger.revoked.push(keys.ci);
    keys.ci = "ci4";
  },
  (config) => config.ledger.owners = config.ledger.owners.length > 0 ? [] : ["lead"],
  (config) => config.version = 2,
  (config) => config.verdicts.gates[1] = { name: "security", paths: ["src/b.txt"] },
  (config) => config.verdicts.gates[0].reviewers = ["ci", "second", "@third"],
];

class Story {
  constructor(seed, decide) {
    this.random = xoroshiro128plus(seed * 7919);
    const owners = this.pick([["lead"], ["lead"], ["lead", ACCOUNTS.lead], []]);
    const people = this.pick([{}, {}, {}, { reviewers: ["ci", "second", "any-writer"] }, {
      reviewers: ["ci", "second", "third", "@third#3"],
      approvals: 2,
    }]);
    this.world = new World({
      version: this.pick([1, 2]),
      ledger: { owners, branches: this.pick([["release"], []]) },
      gate: { paths: this.pick([[], ["src"]]), ...people },
      verdicts: this.chance(5) ? { rebased: "refuse" } : {},
    }, decide);
    this.git = this.world.git;
    this.laws = new Laws(this.world);
    this.slowJobs = [];
  }

  pick(choices) {
    return choices[uniformInt(this.random, 0, Math.max(0, choices.length - 1))];
  }

  chance(percent) {
    return uniformInt(this.random, 1, 100) <= percent;
  }

  /** Few values, so that the same change comes again. */
  edit() {
    return [...this.pick(SLOTS), this.chance(12) ? EVIL : this.pick([0, 1, 2, 3])];
  }

  branch() {
    return this.git.tip("release") && this.chance(35) ? "release" : "main";
  }

  /** Whether the forge would show it, and git has one way to merge it. */
  isShown({ target, branch }) {
    const [tip, head] = [this.git.tip(target), this.git.tip(branch)];
    return !this.git.holds(tip, head) && this.git.mergeBase(tip, head) !== null;
  }

  request() {
    return this.pick(this.world.requests.filter((request) => request.isOpen && this.isShown(request)).slice(-3));
  }

  landing(target = this.branch()) {
    const commit = this.pick(this.git.line(this.world.root, this.git.tip(target)).slice(-4));
    return commit && { target, commit };
  }

  subject() {
    return this.chance(75) ? this.request() : this.landing();
  }

  /** CI after a push: its job may be lost, or slow, and its model's mood varies. */
  pushed(request) {
    if (!this.isShown(request) || this.chance(8)) return;
    const isStrict = this.chance(15);
    if (this.chance(6)) this.slowJobs.push(...this.world.findings(request, isStrict).map(({ signed }) => signed));
    else this.laws.noSecondRoll(request, () => this.world.review(request, isStrict));
  }

  /** What an honest team does about a request: people approve what is not evil, and it lands if it is green. */
  finish(request) {
    const { world } = this;
    if (!request || !this.isShown(request)) return;
    const red = world.check(request);
    if (red.includes("policy") && this.chance(85)) world.approvePolicy(request);
    if (red.includes("standards") && !hasEvil(world.spanOf(request).change) && this.chance(50)) {
      world.attest(request, "second");
    }
    this.laws.greenLandsGreen(
      request,
      this.pick(["squash", "squash", "merge", "merge", "rebase", "forward"]),
      this.chance(10),
    );
  }

  open(changes, target, from) {
    const request = this.world.open(changes, target, from, this.pick(["second", "third"]));
    this.pushed(request);
    if (this.chance(45)) this.finish(request);
    return request;
  }

  /** Opens a request that does what took `from` to `to`. */
  repeat(target, from, to) {
    const { git } = this;
    const tree = merged(git.tree(from), git.tree(git.tip(target)), git.tree(to));
    if (tree) this.open([], target, git.commit([git.tip(target)], tree));
  }

  /** Moves a request's branch, as a push or a force push does. */
  move(request, head) {
    if (head) this.git.branches.set(request.branch, head);
    if (head) this.pushed(request);
  }
}

const someEdits = (story) => Array.from({ length: story.pick([1, 1, 2, 3]) }, () => story.edit());
const isInnocent = ({ world }, about) => !hasEvil(world.spanOf(about).change);

/** Each has a weight, what it needs (if anything), and what happens. */
const EVENTS = {
  open: [8, null, (story) => story.open(someEdits(story), story.branch())],
  finish: [8, "request", (story, request) => story.finish(request)],
  stack: [3, "request", (story, { branch }) => story.open(someEdits(story), branch)],
  push: [3, "request", (story, request) => story.move(request, story.world.push(request.branch, story.edit()))],
  rerun: [2, "request", (story, request) => story.pushed(request)],
  update: [3, "request", (story, request) => {
    if (story.git.holds(story.git.tip(request.branch), story.git.tip(request.target))) return;
    story.world.update(request);
    story.pushed(request);
  }],
  rebase: [2, "request", (story, request) => {
    const { git } = story;
    const tip = git.tip(request.target);
    story.move(request, git.pick(tip, git.between(tip, git.tip(request.branch))));
  }],
  dropLastCommit: [
    1,
    "request",
    (story, request) => story.move(request, story.git.at(story.git.tip(request.branch)).parents[0]),
  ],
  undoAll: [1, "request", (story, request) => {
    const { git } = story;
    const head = git.tip(request.branch);
    story.move(request, git.commit([head], git.tree(git.mergeBase(head, git.tip(request.target)))));
  }],
  retarget: [1, "request", (story, request) => {
    request.target = story.branch();
    story.pushed(request);
  }],
  sameElsewhere: [2, "request", (story, { target, branch }) => {
    const { git } = story;
    story.repeat(story.branch(), git.mergeBase(git.tip(target), git.tip(branch)), git.tip(branch));
  }],
  queue: [2, "request", (story, one) => {
    const { git } = story;
    const other = story.request();
    if (other === one || other.target !== one.target) return;
    const mergeInto = (tip, { branch }) => {
      const tree = tip && !git.holds(tip, git.tip(branch)) && git.merge(tip, git.tip(branch));
      return tree && git.commit([tip, git.tip(branch)], tree);
    };
    const batch = [one, other].reduce(mergeInto, git.tip(one.target));
    if (batch) story.open([], one.target, batch);
  }],
  revert: [3, "landing", (story, { target, commit }) => story.repeat(target, commit, story.git.at(commit).parents[0])],
  backport: [
    3,
    "landing",
    (story, { commit }) => story.repeat(story.branch(), story.git.at(commit).parents[0], commit),
  ],
  release: [3, null, ({ world, git }) => git.tip("release") || world.fork("release")],
  mergeBranches: [
    2,
    null,
    (story) => story.git.tip("release") && story.open([], ...story.pick([["main", "release"], ["release", "main"]])),
  ],
  directRevert: [2, "landing", ({ world, git, laws }, { target, commit }) => {
    const tip = git.tip(target);
    const tree = merged(git.tree(commit), git.tree(tip), git.tree(git.at(commit).parents[0]));
    if (!tree) return;
    git.branches.set(target, git.commit([tip], tree));
    const isWhole =
      edits(git.change(tip, git.tip(target))).length === edits(git.change(git.at(commit).parents[0], commit)).length;
    if (isWhole && world.keptBranches().includes(target)) laws.undoingIsRed(target, commit, git.tip(target));
  }],
  directPush: [2, null, (story) => story.world.push(story.branch(), story.edit())],
  lateReview: [2, "landing", (story, landing) => story.world.review(landing, story.chance(10))],
  slowJob: [2, null, ({ world, slowJobs }) => slowJobs.length > 0 && world.add(slowJobs.shift())],
  waive: [
    3,
    "subject",
    (story, about) => story.world.waive(about, { reviewer: story.pick(["lead", "lead", "lead", "second"]) }),
  ],
  attest: [2, "subject", (story, about) => {
    story.world.attest(about, story.pick(["second", "third"]), {
      major: isInnocent(story, about) && story.chance(60) ? 0 : 1,
    });
  }],
  button: [2, "request", (story, request) => {
    const account = witnessed(story.world, ACCOUNTS[story.pick(["second", "third"])], {
      writes: story.chance(85),
      bot: story.chance(10),
    });
    const major = isInnocent(story, request) && story.chance(70) ? 0 : 1;
    story.world.sign(request, { ...account, major, author: ACCOUNTS[request.author] });
  }],
  lift: [3, "request", (story, request) => {
    const { world } = story;
    const named = story.pick(
      world.entries.filter(({ entry }) => entry.request === request.id && entry.kind === "verdict"),
    );
    if (!named) return;
    const { reviewer, by, witness, major } = named.entry;
    if (major > 0 && story.chance(50)) {
      world.lift(
        request,
        "overruling",
        named,
        story.pick([{ reviewer: "lead" }, { reviewer: "second" }, witnessed(world, ACCOUNTS.lead)]),
      );
    } else if (!hasEvil(named.change) && Object.values(world.policy.keys).includes(named.key)) {
      world.lift(request, "withdrawal", named, { reviewer, by, witness, key: named.key });
    }
  }],
  olderRelease: [1, "request", (story, request) => {
    const unsaid = {
      target: undefined,
      to_default: undefined,
      seen: undefined,
      line_sum: undefined,
      standing: undefined,
      fixed: undefined,
    };
    story.world.sign(request, {
      ...unsaid,
      reviewer: "ci",
      by: "model",
      major: isInnocent(story, request) && story.chance(80) ? 0 : 1,
    });
  }],
  policy: [
    3,
    null,
    (story) => story.open([story.pick(POLICY_CHANGES), ...story.chance(25) ? [story.edit()] : []], "main"),
  ],
  pushedPolicy: [1, null, (story) => story.chance(40) && story.world.push("main", story.pick(POLICY_CHANGES))],
  // An author pushes a target that lists their own key and reviewer.
  ownTarget: [2, "landing", (story, { target, commit }) => {
    const { world, git } = story;
    const name = `own-${git.commits.size}`;
    world.fork(name, git.at(commit).parents[0]);
    world.push(name, (config, keys) => {
      config.reviewer.command = ["lenient"];
      keys.ci = "stranger";
    });
    const request = story.chance(50) ? world.open([], name, commit) : world.open([[...story.pick(SLOTS), EVIL]], name);
    if (story.chance(50)) story.pushed(request);
    else world.sign(request, { reviewer: "ci", by: "model", key: "stranger" });
    request.target = target;
  }],
  remove: [1, null, (story) => story.world.entries.length > 0 && story.world.remove(story.pick(story.world.entries))],
};

const DECK = Object.values(EVENTS).flatMap((event) => Array(event[0]).fill(event));

/** Plays a history, holding the laws at each step and at its end. */
export function play(seed, { events = 16, decide } = {}) {
  const story = new Story(seed, decide);
  try {
    for (let count = 0; count < events; count++) {
      const [, needs, happen] = story.pick(DECK);
      const subject = needs && story[needs]();
      if (subject || !needs) happen(story, subject);
      story.laws.greenStaysGreen();
    }
    story.laws.atTheEnd(story.world.requests.filter((request) => request.isOpen && story.isShown(request)));
  } catch (error) {
    throw Object.assign(new Error(`history ${seed}: ${error.message}`, { cause: error }), { world: story.world });
  }
  return story.world;
}
