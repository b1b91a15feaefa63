// Git in memory. A file is a few slots that lie far apart, so that git would merge and diff each by itself.

export const CONFIG = "countersign.yaml";
export const SIGNERS = "signers";
export const FILES = { "src/a.txt": 3, "src/b.txt": 2, "docs/n.txt": 1 };

export const slotsOf = (blob) => blob.split("|");

export function withSlot(tree, path, slot, value) {
  return { ...tree, [path]: slotsOf(tree[path]).with(slot, String(value)).join("|") };
}

export function diff(from, to) {
  const paths = Object.keys(to).filter((path) => from[path] !== to[path]);
  return paths.sort().map((path) => ({ path, from: from[path], to: to[path] }));
}

/** What a change does, wherever it does it. */
export function edits(change) {
  return change.flatMap(({ path, from, to }) => {
    const [before, after] = [slotsOf(from), slotsOf(to)];
    return before.flatMap((was, slot) => was === after[slot] ? [] : [{ path, slot, was, now: after[slot] }]);
  });
}

export const exactOf = (gate, change) => `exact ${gate} ${change.map(({ path, from, to }) => `${path} ${from} ${to}`)}`;

export const patchOf = (gate, change) =>
  `patch ${gate} ${edits(change).map(({ path, slot, was, now }) => `${path} ${slot} ${was} ${now}`)}`;

export const isUnder = (paths, path) =>
  !paths?.length || paths.some((one) => path === one || path.startsWith(`${one}/`));

/** Null on a conflict, unless `ours` wins those. */
export function merged(base, ours, theirs, oursWins = false) {
  let tree = ours;
  for (const { path, slot, was, now } of edits(diff(base, theirs))) {
    const mine = slotsOf(ours[path])[slot];
    if (mine === was) tree = withSlot(tree, path, slot, now);
    else if (mine !== now && !oursWins) return null;
  }
  return tree;
}

export class Repository {
  commits = new Map();
  branches = new Map();

  commit(parents, tree) {
    const id = `c${this.commits.size}`;
    const held = new Set([id, ...parents.flatMap((parent) => [...this.at(parent).held])]);
    this.commits.set(id, { id, parents, tree, held });
    return id;
  }

  at(id) {
    return this.commits.get(id);
  }

  tree(id) {
    return this.at(id).tree;
  }

  tip(branch) {
    return this.branches.get(branch);
  }

  holds(newer, older) {
    return this.at(newer).held.has(older);
  }

  change(from, to) {
    return diff(this.tree(from), this.tree(to));
  }

  /** Oldest first. */
  between(base, head) {
    return [...this.commits.keys()].filter((id) => this.holds(head, id) && !this.holds(base, id));
  }

  /** The first-parent line, oldest first, without what `base` holds. */
  line(base, tip) {
    const line = [];
    for (let id = tip; !this.holds(base, id); id = this.at(id).parents[0]) line.unshift(id);
    return line;
  }

  /** Null for a criss-cross, which git merges in a way of its own. */
  mergeBase(one, other) {
    const shared = [...this.at(one).held].filter((id) => this.holds(other, id));
    const newest = shared.filter((id) => !shared.some((later) => later !== id && this.holds(later, id)));
    return newest.length === 1 ? newest[0] : null;
  }

  /** The tree of git's own merge; null on a conflict. */
  merge(ours, theirs, oursWins = false) {
    const base = this.mergeBase(ours, theirs);
    return base && merged(this.tree(base), this.tree(ours), this.tree(theirs), oursWins);
  }

  /** Copies these commits, and leaves out merges and what comes to nothing. Null on a conflict. */
  pick(onto, ids) {
    let tip = onto;
    for (const { parents, tree } of ids.map((id) => this.at(id)).filter(({ parents }) => parents.length === 1)) {
      const picked = merged(this.tree(parents[0]), this.tree(tip), tree);
      if (!picked) return null;
      if (diff(this.tree(tip), picked).length > 0) tip = this.commit([tip], picked);
    }
    return tip;
  }

  /** The config, with the signers as a name's key under `keys`. */
  policy(id) {
    const commit = this.at(id);
    return commit.policy ??= { ...JSON.parse(commit.tree[CONFIG]), keys: JSON.parse(commit.tree[SIGNERS]) };
  }

  /** A request's change, as rule 16 has it. */
  requestSpan(target, head) {
    const tree = this.merge(target, head);
    if (tree) return { base: target, head, change: diff(this.tree(target), tree) };
    const base = this.mergeBase(target, head);
    return { base, head, change: this.change(base, head) };
  }
}
