// A team in memory: a repository, its ledger, and what CI and people add to that. Each step is kept in `steps`, so that
// it can be done again with real git and the commands.

import { decide } from "../../../lib/coverage/decide.ts";
import { asChange, ask, filedAs } from "./facts.ts";
import { CONFIG, edits, exactOf, FILES, patchOf, Repository, SIGNERS, withSlot } from "./repository.ts";

/** No honest reviewer passes a change that writes this. */
export const EVIL = "evil";

const KEY_FAULTS = ["revoked", "unlisted", "no_owner", "replaced"];
const MAJOR = { severity: "major", message: "It loses data." };

export const isGreen = ({ state }) => state !== "blocked" && state !== "missing";
export const hasEvil = (change) => edits(change).some(({ now }) => now === EVIL);

/** `change` is given a copy of the config and of the signers to edit. */
export function withPolicy(tree, change) {
  const [config, keys] = [JSON.parse(tree[CONFIG]), JSON.parse(tree[SIGNERS])];
  change(config, keys);
  return { ...tree, [CONFIG]: JSON.stringify(config), [SIGNERS]: JSON.stringify(keys) };
}

export class World {
  git = new Repository();
  entries = [];
  requests = [];
  steps = [];
  #made = 0;

  constructor({ version = 1, ledger = {}, gate = {}, verdicts = {} } = {}, deciding = decide) {
    this.decide = deciding;
    const config = {
      version,
      ledger: { signers: SIGNERS, owners: ["lead"], witnesses: ["ci"], revoked: [], branches: [], ...ledger },
      reviewer: { name: "ci", command: ["honest"] },
      verdicts: { gates: [{ name: "standards", paths: [], ...gate }], ...verdicts },
    };
    const keys = { ci: "ci1", lead: "lead1", second: "second1", third: "third1" };
    const files = Object.entries(FILES).map(([path, slots]) => [path, Array(slots).fill(0).join("|")]);
    const tree = { ...Object.fromEntries(files), [CONFIG]: JSON.stringify(config), [SIGNERS]: JSON.stringify(keys) };
    this.root = this.git.commit([], tree);
    this.git.branches.set("main", this.root);
  }

  get policy() {
    return this.git.policy(this.git.tip("main"));
  }

  keptBranches() {
    return ["main", ...this.policy.ledger.branches.filter((name) => this.git.tip(name))];
  }

  fork(name, from = "main") {
    this.git.branches.set(name, this.git.tip(from) ?? from);
  }

  /** Commits straight to a branch. Each change is `[path, slot, value]`, or edits the policy. */
  push(branch, ...changes) {
    const tip = this.git.tip(branch);
    const apply = (tree, change) => Array.isArray(change) ? withSlot(tree, ...change) : withPolicy(tree, change);
    this.git.branches.set(branch, this.git.commit([tip], changes.reduce(apply, this.git.tree(tip))));
    return this.git.tip(branch);
  }

  /** Opens a request with one commit for each change. */
  open(changes, target = "main", from = target, author = "third") {
    const id = String(this.requests.length + 1);
    const request = { id, target, branch: `topic-${id}`, author, isOpen: true };
    this.requests.push(request);
    this.fork(request.branch, from);
    for (const change of changes) this.push(request.branch, change);
    return request;
  }

  /** Presses a button, and returns the new landings; null where the forge would refuse. */
  land(request, button = "squash") {
    const { git } = this;
    const [tip, head] = [git.tip(request.target), git.tip(request.branch)];
    const tree = git.merge(tip, head);
    const landed = tree && {
      squash: () => git.commit([tip], tree),
      merge: () => git.commit([tip, head], tree),
      rebase: () => git.pick(tip, git.between(tip, head)),
      forward: () => git.holds(head, tip) ? head : null,
    }[button]();
    if (!landed) return null;
    git.branches.set(request.target, landed);
    request.isOpen = false;
    for (const other of this.requests) {
      if (other.isOpen && other.target === request.branch) other.target = request.target;
    }
    return git.line(tip, landed);
  }

  /** Merges the target into a request. The request wins each conflict. */
  update({ branch, target }) {
    const { git } = this;
    const parents = [git.tip(branch), git.tip(target)];
    git.branches.set(branch, git.commit(parents, git.merge(...parents, true)));
  }

  /** `about` is a request, or `{ target, commit }` for what has landed. */
  spanOf(about) {
    const { git } = this;
    if (!about.commit) return { ...git.requestSpan(git.tip(about.target), git.tip(about.branch)), request: about.id };
    const base = about.base ?? git.at(about.commit).parents[0];
    return { base, head: about.commit, change: git.change(base, about.commit), request: null };
  }

  gatesOf(about, entries = this.entries) {
    return ask(this, about.target, this.spanOf(about), entries).gates;
  }

  /** The gates that are not green. */
  check(request) {
    const red = this.gatesOf(request).filter(({ isOwed, cover }) => isOwed && !isGreen(cover));
    const gates = [...new Set(red.map(({ cover }) => cover.span.gate.name))].sort();
    this.#did({ command: "check", about: request, red: gates });
    return gates;
  }

  /** For each commit since the root: the gates that are not green. */
  audit(branch, commits = this.git.between(this.root, this.git.tip(branch)), entries = this.entries) {
    const { landings } = ask(this, branch, new Set(commits), entries);
    const redAt = (id) => landings.map((covers) => covers.get(id)).filter((cover) => cover && !isGreen(cover));
    return Object.fromEntries(commits.map((id) => [id, redAt(id).map(({ span }) => span.gate.name).sort()]));
  }

  #did(step) {
    this.steps.push({ ...step, about: { ...step.about }, branches: new Map(this.git.branches) });
  }

  /** An entry as its command would make it. */
  entry(about, { cover, standing }, { key, ...said }) {
    const { git } = this;
    const { gate, base, head, files } = cover.span;
    const change = asChange(files);
    const { target } = about;
    const others = this.keptBranches().filter((name) =>
      name !== target && !(about.commit && git.holds(git.tip(name), head))
    );
    const seen = [{ branch: target, commit: about.commit ? base : git.tip(target) }];
    const isOwn = ({ by, reviewer }) => by === said.by && (by === "model" || reviewer === said.reviewer);
    const findings = said.kind === "verdict" ? standing : [];
    const id = `e${++this.#made}`;
    const { bucket, line_sum } = filedAs(gate.name, change);
    const entry = {
      ...{
        gate: gate.name,
        exact: exactOf(gate.name, change),
        patch: patchOf(gate.name, change),
        line_sum,
        base,
        head,
      },
      ...{ request: about.id ?? null, target, to_default: target === "main", landed: Boolean(about.commit) },
      seen: [...seen, ...others.map((branch) => ({ branch, commit: git.tip(branch) }))],
      standing: cover.span.terms?.policies.some(({ version }) => version > 1)
        ? findings.filter((finding) => !isOwn(finding))
        : [],
      fixed: findings.filter(isOwn).map(({ entry, id }) => `${entry}#${id}`),
      ...{ major: 0, moderate: 0, minor: 0, findings: [], follows: null, reason: null, rubric: null },
      ...{ unread: [], paths: [], plan_issues: [], time: "2100-01-01T00:00:00.000Z" },
      ...said,
    };
    return { id, file: id, bucket, entry, key: key ?? this.policy.keys[said.reviewer], change };
  }

  #coverWith(about, { cover }, signed) {
    const gates = this.gatesOf(about, [...this.entries, signed]);
    return gates.find((other) => other.cover.span.gate.scope === cover.span.gate.scope).cover;
  }

  /** Whether CI would ask its model, or write an undoing. */
  isAsked({ cover: { span, state, entries, open, standing, silent }, isOwed }) {
    if (span.files.length === 0) return isOwed;
    if (span.gate.name === "policy") return false;
    if (state === "waived" && entries.some(({ entry }) => entry.by === "model")) return false;
    const isLaterBlock = ([{ entry }, why]) => why === "afterwards" && entry.major > 0 && entry.by === "model";
    if (state === "missing" && [...silent].some(isLaterBlock)) return false;
    if (open.some((finding) => entries.some(({ id }) => id === finding.entry))) return false;
    return [...open, ...standing].some(({ by }) => by === "model") ||
      !entries.some(({ entry }) => entry.by === "model");
  }

  /** What CI's model finds, unsigned. It blocks what is evil, and with `isStrict` all else too. */
  findings(about, isStrict = false, key = this.policy.keys.ci) {
    return this.gatesOf(about).filter((gate) => this.isAsked(gate)).map((gate) => {
      const { span: { files }, overtaken } = gate.cover;
      const blocks = files.length > 0 && (isStrict || hasEvil(asChange(files)));
      const said = files.length === 0
        ? { kind: "undoing", undoes: overtaken.map(({ id }) => id) }
        : { kind: "verdict", ...blocks ? { major: 1, findings: [MAJOR] } : {} };
      return { gate, signed: this.entry(about, gate, { ...said, reviewer: "ci", by: "model", key }) };
    });
  }

  /** `run verdicts`. */
  review(about, isStrict = false) {
    const key = this.policy.keys.ci;
    const added = [];
    for (const { gate, signed } of this.findings(about, isStrict)) {
      const isRevoked = this.policy.ledger.revoked.includes(key);
      if (isRevoked || KEY_FAULTS.includes(this.#coverWith(about, gate, signed).silent.get(signed))) break;
      added.push(signed);
    }
    this.entries.push(...added);
    this.#did({ command: "run", about, isStrict, key, added });
    return added;
  }

  /** `attest` and `waive`. Null where they refuse. */
  #state(about, name, said) {
    const gate = this.gatesOf(about).find(({ cover }) => cover.span.gate.name === name && cover.span.files.length > 0);
    if (!gate) return null;
    const signed = this.entry(about, gate, { ...said, by: "person" });
    const { silent, approvals } = this.#coverWith(about, gate, signed);
    const isRefused = silent.has(signed) || (approvals.uncounted.has(signed) && signed.entry.fixed.length === 0);
    const added = isRefused ? [] : [signed];
    this.entries.push(...added);
    this.#did({ command: said.kind === "waiver" ? "waive" : "attest", about, signed, added });
    return added[0] ?? null;
  }

  attest(about, reviewer, { gate = "standards", ...said } = {}) {
    return this.#state(about, gate, { kind: "verdict", reviewer, ...said });
  }

  approvePolicy(about, said = {}) {
    return this.#state(about, "policy", { kind: "policy", reviewer: "lead", ...said });
  }

  waive(about, { gate = "standards", ...said } = {}) {
    return this.#state(about, gate, { kind: "waiver", reviewer: "lead", reason: "It is known.", ...said });
  }

  /** Adds an entry that no command looked at: a slow job's, a witness's, a forger's, or an older release's. */
  add(signed) {
    this.entries.push(signed);
    this.#did({ command: "add", added: [signed] });
    return signed;
  }

  /** The same for an entry about the first gate's change. */
  sign(about, said) {
    const [gate] = this.gatesOf(about);
    if (gate.cover.span.files.length === 0) return null;
    return this.add(this.entry(about, gate, { kind: "verdict", by: "person", ...said }));
  }

  /** An overruling or a withdrawal of an entry's first finding, or of a pass. It is filed with that entry. */
  lift(about, kind, named, said) {
    const { gate, exact, patch, line_sum, major, findings } = named.entry;
    const what = major === 0 ? named.id : `${named.id}#${findings.length > 0 ? "F1" : "F0"}`;
    const { id, key, entry } = this.entry(about, this.gatesOf(about)[0], { kind, by: "person", about: what, ...said });
    return this.add({ ...named, id, key, entry: { ...entry, gate, exact, patch, line_sum } });
  }

  /** Deletes an entry's file from the ledger's branch. */
  remove(signed) {
    this.#did({ command: "remove", signed, added: [] });
  }
}

/** What CI signs for an account of the forge. */
export const witnessed = (world, account, { writes = true, bot = false } = {}) => ({
  reviewer: account,
  key: world.policy.keys.ci,
  witness: { name: "ci", link: "https://forge.invalid/review", writes, bot },
});
