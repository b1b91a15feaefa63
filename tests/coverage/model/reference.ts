// docs/coverage.md, read as plainly as can be: it tries every run, and remembers nothing. It shares no code with
// lib/coverage/. The model has no trailers, no `since`, and a ledger in every commit.

import { CONFIG, diff, exactOf, isUnder, patchOf, SIGNERS } from "./repository.ts";

const POLICY = { name: "policy", paths: [] };
const isPolicyFile = ({ path }) => path === CONFIG || path === SIGNERS;
const isCovered = ({ state }) => state === "passed" || state === "waived";
const sameGate = (a, b) => a.name === b.name && String(a.paths) === String(b.paths);
const plain = (name) => name.replace(/^@|#.*/g, "").toLowerCase();
const numberOf = (name) => name.split("#")[1];

function isNamed(listed, { reviewer, witness }, amongReviewers = false) {
  if (!witness) return listed === reviewer;
  if (listed.startsWith("@") && numberOf(listed)) return numberOf(listed) === numberOf(reviewer);
  return amongReviewers && witness.writes && (listed === "any-writer" || listed === `@${plain(reviewer)}`);
}

const isReviewer = ({ reviewers = [] }, entry) =>
  reviewers.length === 0 ? !entry.witness : reviewers.some((listed) => isNamed(listed, entry, true));

// Rule 1.
function admits({ keys, ledger }, { entry, key }) {
  const { witness, reviewer, kind } = entry;
  if (keys[witness?.name ?? reviewer] !== key) return false;
  if (witness && (witness.bot || !ledger.witnesses.includes(witness.name))) return false;
  return !["waiver", "overruling", "policy"].includes(kind) || ledger.owners.some((owner) => isNamed(owner, entry));
}

function peopleOf({ keys, ledger: { owners, witnesses, revoked }, verdicts }) {
  const reviewers = verdicts.gates.filter((gate) => gate.reviewers?.length).map((gate) => [gate.name, gate.reviewers]);
  return JSON.stringify([keys, owners, witnesses, revoked, reviewers]);
}

const giverOf = ({ by, rubric }) => by ?? (rubric === null ? "person" : "model");
const isFor = ({ target, to_default }, branch) =>
  target === undefined || target === branch || (to_default && branch === "main");

function raisedIn({ id, entry }) {
  const finding = {
    name: `${id}#${entry.findings.length > 0 ? "F1" : "F0"}`,
    reviewer: entry.reviewer,
    by: giverOf(entry),
  };
  return entry.major > 0 ? [finding] : [];
}

export function reference(world, branch, requestHead = null) {
  const { git, root, entries } = world;
  const parentOf = (id) => git.at(id).parents[0];
  const mainLine = git.line(root, git.tip("main"));
  const tips = [branch, ...world.keptBranches()].map((name) => git.tip(name)).concat(requestHead ?? []);
  const holds = (newer, older) => tips.some((tip) => git.holds(tip, newer)) && git.holds(newer, older);
  const knows = ({ base, seen = [] }, id) => [base, ...seen.map(({ commit }) => commit)].some((tip) => holds(tip, id));
  const accepted = [{ policy: git.policy(root), since: root, until: null }];
  let revoked;

  // Rules 2 to 4. A span is a change with the terms that it is judged by.
  function counts(span, signed, isBlock = false) {
    if (revoked.includes(signed.key)) return false;
    const isAfter = (id) => signed.entry.seen ? knows(signed.entry, id) : holds(span.base, id);
    return admits(span.present, signed) ||
      accepted.some(({ policy, until }) => admits(policy, signed) && (isBlock || until === null || !isAfter(until)));
  }
  // Rule 6.
  function isInTime({ request, head, judged }, { entry }) {
    const seen = isFor(entry, judged) ? entry.seen?.slice(0, 1) : entry.seen;
    return request !== undefined || !knows({ ...entry, seen }, head);
  }
  const valid = (span, among = entries) => among.filter((signed) => counts(span, signed) && isInTime(span, signed));
  const isForSpan = (span, entry) => span.branches.some((name) => isFor(entry, name));
  const isOfOther = (span, entry) => Boolean(span.request) && entry.request !== null && entry.request !== span.request;
  const gatesOf = ({ gate, policies }) =>
    gate === POLICY ? [gate] : policies.flatMap(({ verdicts }) => verdicts.gates).filter((one) => sameGate(one, gate));
  const versionOf = ({ policies }) => Math.max(...policies.map(({ version }) => version));
  const mayBlock = (span, entry) => !entry.witness || gatesOf(span).some((gate) => isReviewer(gate, entry));

  // Rule 7.
  function isUsed({ before, change, gate }, entry) {
    const cut = (from, to) => git.change(from, to).filter(({ path }) => change.some((file) => file.path === path));
    const isSame = (from, to) => patchOf(gate.name, cut(from, to)) === patchOf(gate.name, change);
    return before.some((line) =>
      line.some((first, index) => {
        if (knows(entry, first) || cut(parentOf(first), first).length === 0) return false;
        const brought = git.between(parentOf(first), first).filter((id) => git.at(id).parents.length === 1);
        return line.slice(index).some((last) => isSame(parentOf(first), last)) ||
          brought.some((id) => !knows(entry, id) && isSame(parentOf(id), id));
      })
    );
  }

  // Rule 10.
  const isRaiser = (entry, { by, reviewer }) => giverOf(entry) === by && (by === "model" || isNamed(reviewer, entry));
  const isFixed = (span, finding, among) =>
    valid(span, among).some(({ entry }) => entry.fixed?.includes(finding.name) && isRaiser(entry, finding));
  const isLifted = (span, finding) =>
    valid(span, entries.filter(({ entry }) => entry.about === finding.name)).some(({ entry }) =>
      entry.kind === "withdrawal"
        ? isRaiser(entry, finding) && isNamed(finding.reviewer, entry)
        : isForSpan(span, entry) && !isOfOther(span, entry)
    );

  // Rule 8, and the withdrawal of rule 11.
  function passSpeaks(span, { id, entry }) {
    const refuses = span.policies.some(({ verdicts }) => verdicts.rebased === "refuse");
    if (isUsed(span, entry) || (refuses && entry.exact !== exactOf(span.gate.name, span.change))) return false;
    const isPersonal = entry.kind === "verdict" && giverOf(entry) === "person" &&
      (entry.witness || versionOf(span) > 1);
    if ((entry.kind !== "verdict" || isPersonal || entry.for_target_only) && !isForSpan(span, entry)) return false;
    if (isPersonal && isOfOther(span, entry)) return false;
    const naming = valid(span, entries.filter((other) => other.entry.about === id));
    return !naming.some((other) => other.entry.kind === "withdrawal" && isNamed(entry.reviewer, other.entry));
  }

  // Rule 12.
  function hasApprovals(span, passes, speaking) {
    const byName = versionOf(span) > 1 && span.gate !== POLICY;
    const later = span.isOnMain ? accepted.slice(1).filter(({ since }) => !holds(span.base, since)) : [];
    const laterGates = later.flatMap(({ policy }) => policy.verdicts.gates).filter(({ name }) =>
      name === span.gate.name
    );
    const isOwnWork = (pass) =>
      giverOf(pass) === "person" &&
      speaking.some(({ entry }) =>
        [entry.author, entry.pusher].some((who) => who && (isNamed(who, pass) || plain(who) === plain(pass.reviewer)))
      );
    return gatesOf(span).every((gate) => {
      const approving = passes.filter(({ entry }) =>
        (gate === POLICY || [gate, ...laterGates].some((one) => isReviewer(one, entry))) &&
        !(byName && isOwnWork(entry))
      );
      const keys = new Set(approving.map(({ entry, key }) => entry.witness ? numberOf(entry.reviewer) : key));
      const names = new Set(approving.map(({ entry }) => giverOf(entry) === "model" ? "" : plain(entry.reviewer)));
      return Math.min(keys.size, byName ? names.size : Infinity) >= (gate.approvals ?? 1);
    });
  }

  // Rules 9, 11 and 13.
  function judge(span) {
    const patch = patchOf(span.gate.name, span.change);
    const fitting = entries.filter(({ entry }) => entry.patch === patch);
    const [blocks, passing] = [[], []];
    for (const signed of fitting.filter(({ entry }) => ["verdict", "waiver", "policy"].includes(entry.kind))) {
      const copied = (signed.entry.standing ?? []).map((finding) => ({
        ...finding,
        name: `${finding.entry}#${finding.id}`,
      }));
      const findings = [...raisedIn(signed), ...copied.filter((finding) => !isFixed(span, finding, fitting))];
      const isBlock = findings.some((finding) => !isLifted(span, finding));
      if (!counts(span, signed, isBlock) || !isInTime(span, signed)) continue;
      if (isBlock && mayBlock(span, signed.entry)) blocks.push(signed);
      if (!isBlock && passSpeaks(span, signed)) passing.push(signed);
    }
    const passes = passing.filter(({ entry }) =>
      entry.kind !== "waiver" && !entry.incomplete && (entry.major === 0 || giverOf(entry) === "model")
    );
    const isEnough = hasApprovals(span, passes, [...passing, ...blocks]);
    const isWaived = passing.some(({ entry }) => entry.kind === "waiver");
    const isHere = ({ entry }) =>
      span.request !== undefined || isForSpan(span, entry) ||
      entry.seen?.some((tip) => span.branches.includes(tip.branch));
    const speaking = isEnough || isWaived ? blocks.filter(isHere) : blocks;
    const state = isEnough && speaking.length === 0
      ? "passed"
      : isWaived
      ? "waived"
      : speaking.length > 0
      ? "blocked"
      : "missing";
    return { state, people: peopleOf(span.policies[0]), head: span.head, isWaived, entries: [...speaking, ...passing] };
  }

  const branchesOf = (judged, id) =>
    judged === "main"
      ? [judged]
      : [judged, ...world.keptBranches().filter((name) => git.line(root, git.tip(name)).includes(id))];

  function termsOf(judged, id) {
    const [policy, isOnMain] = [git.policy(parentOf(id)), mainLine.includes(id)];
    return {
      judged,
      policies: [policy],
      present: isOnMain ? policy : world.policy,
      isOnMain,
      branches: branchesOf(judged, id),
    };
  }

  const hasGate = (terms, gate) =>
    gate === POLICY
      ? terms.policies.some(({ ledger }) => ledger.owners.length > 0) &&
        (terms.isOnMain || world.policy.ledger.owners.length > 0)
      : gatesOf({ ...terms, gate }).length > 0;
  const within = (gate, change) => change.filter(({ path }) => isUnder(gate.paths, path));
  const owes = (terms, gate, change) =>
    hasGate(terms, gate) && (gate === POLICY ? change.some(isPolicyFile) : within(gate, change).length > 0);

  function coverSide(gate, base, tip, before, terms) {
    const termsAt = (id) => ({ ...terms, branches: [...terms.branches, ...branchesOf(terms.judged, id)] });
    return coverLine(gate, git.line(base, tip), before, termsAt);
  }
  const isGreen = (results) => results.every(({ state }) => state !== "blocked" && state !== "missing");

  /** The entries that count against an empty change (rule 14.6). */
  function notUndone(span, results) {
    const undoings = valid(span).filter(({ entry }) => entry.kind === "undoing" && entry.gate === span.gate.name);
    return results.filter(({ state }) => state !== "missing").flatMap((result) => result.entries)
      .filter(({ id, entry }) =>
        (entry.major === 0 || entry.target) && !undoings.some((one) => one.entry.undoes.includes(id))
      );
  }

  function isCleanMerge(gate, id) {
    const { parents: [first, second], tree } = git.at(id);
    const trees = [git.merge(first, second, true), git.merge(second, first, true)];
    return trees.every((own) => within(gate, diff(own, tree)).length === 0);
  }

  function isDetour({ gate, base, head, change }, landings, result) {
    if (result.entries.some(({ entry }) => entry.base === base && entry.head === head)) return false;
    const changeOf = (first, last) => within(gate, git.change(parentOf(first), last));
    const steps = landings.filter((id) => changeOf(id, id).length > 0);
    const isChangedBack = ({ path }) => !change.some((file) => file.path === path);
    const parts = steps.flatMap((first, index) => steps.slice(index).map((last) => [first, last]))
      .filter(([first, last]) => first !== steps[0] || last !== steps.at(-1));
    return steps.some((id) => changeOf(id, id).some(isChangedBack)) ||
      parts.some((part) => patchOf(gate.name, changeOf(...part)) === patchOf(gate.name, change));
  }

  // Rule 14. `outer` has the lines that came before the line. Gives a result for each landing.
  function coverLine(gate, line, outer, termsAt) {
    const before = (index) => [...outer, line.slice(0, index)];
    const spanOf = (from, end, base = parentOf(line[from])) => (
      {
        ...termsAt(line[from]),
        gate,
        base,
        head: line[end],
        change: within(gate, git.change(base, line[end])),
        before: before(from),
      }
    );
    const results = line.map((id, index) => {
      if (!owes(termsAt(id), gate, git.change(parentOf(id), id))) return { state: "none", entries: [] };
      const own = judge(spanOf(index, index));
      const [first, second] = git.at(id).parents;
      if (!second || own.state !== "missing" || !isCleanMerge(gate, id)) return own;
      const side = coverSide(gate, first, second, before(index), termsAt(id));
      const state = side.some((one) => one.state === "waived" || one.state === "empty") ? "sides" : "passed";
      return isGreen(side) ? { state, people: own.people, head: id, entries: side.flatMap((one) => one.entries) } : own;
    });
    const touches = (index) => spanOf(index, index).change.length > 0;
    const runs = [];
    for (const [from, first] of line.entries()) {
      for (let end = from + 1; end < line.length && hasGate(termsAt(first), gate); end++) {
        if (!touches(from) || !touches(end)) continue;
        const span = spanOf(from, end);
        const result = span.change.length > 0 ? judge(span) : { state: "empty", entries: [] };
        const mayTakeBack = result.state === "empty" ||
          (isCovered(result) && isDetour(span, line.slice(from, end + 1), result));
        runs.push({ ...result, from, end, span, mayTakeBack });
      }
    }
    // Rule 14.5.
    for (const [merge, id] of line.entries()) {
      const oldTip = git.at(id).parents[1];
      const from = oldTip && line.findIndex((landing) => !git.holds(oldTip, landing));
      const old = oldTip && git.line(parentOf(line[from]), oldTip);
      if (!old?.length || parentOf(old[0]) !== parentOf(line[from]) || !hasGate(termsAt(line[from]), gate)) continue;
      for (let end = merge; end < line.length; end++) {
        const span = { ...spanOf(from, end, oldTip), before: [...before(from), old] };
        const result = span.change.length > 0 && judge(span);
        const wasTip = result.entries?.some(({ entry }) =>
          entry.base === oldTip && entry.target && isForSpan(span, entry)
        );
        if (!wasTip || !isCovered(result)) continue;
        const side = coverSide(gate, parentOf(line[from]), oldTip, before(from), termsAt(line[from]));
        if (isGreen(side)) runs.push({ ...result, from, end });
      }
    }
    const singles = results.map((result, index) => ({ ...result, from: index, end: index }));
    const workIn = (from, end) =>
      [...singles, ...runs].filter((one) =>
        !one.mayTakeBack && one.end >= from && one.end <= end && (one.from >= from || isCovered(one))
      );
    const isAllowed = ({ from, end, span, entries: own }) =>
      notUndone(span, workIn(from, end)).every((signed) =>
        own.some((one) => one === signed || (one.entry.request !== null && one.entry.request === signed.entry.request))
      );
    const pieces = [...singles, ...runs].filter((one) => isGreen([one]) && (!one.mayTakeBack || isAllowed(one)));
    for (let start = 0; start < line.length;) {
      const reached = new Set([start]);
      for (const from of reached) {
        for (const piece of pieces.filter((piece) => piece.from === from)) {
          reached.add(piece.end + 1);
          for (let index = from; index <= piece.end; index++) if (!isGreen([results[index]])) results[index] = piece;
        }
      }
      start = Math.max(...reached) + 1;
    }
    return Object.assign(results, { work: workIn(0, line.length - 1) });
  }

  // Rule 5.
  function accept(line, outer, termsAt) {
    for (let index = 0; index < line.length; index++) {
      const id = line[index];
      const [before, after] = [git.policy(parentOf(id)), git.policy(id)];
      const last = peopleOf(accepted.at(-1).policy);
      if (peopleOf(before) !== last || peopleOf(after) === last) continue;
      const changed = git.change(parentOf(id), id).filter(isPolicyFile);
      const gates = before.ledger.owners.length > 0
        ? [POLICY]
        : before.verdicts.gates.filter((gate) => within(gate, changed).length > 0);
      revoked = before.ledger.revoked;
      const results = gates.map((gate) => coverLine(gate, line, outer, termsAt)[index]);
      const [first, second] = git.at(id).parents;
      if (
        results.every(({ state, people }) =>
          state === "none" || (state === "passed" && people === peopleOf(termsAt(id).policies[0]))
        )
      ) {
        index = Math.max(index, ...results.map(({ head }) => line.indexOf(head)));
        accepted.at(-1).until = id;
        accepted.push({ policy: git.policy(line[index]), since: id, until: null });
      } else if (second && peopleOf(git.policy(second)) === peopleOf(after)) {
        accept(git.line(first, second), [...outer, line.slice(0, index)], () => termsAt(id));
      }
    }
  }
  accept(mainLine, [], (id) => termsOf("main", id));
  revoked = world.policy.ledger.revoked;

  const line = git.line(root, git.tip(branch));
  const gatesIn = (policies) => [...policies.flatMap(({ verdicts }) => verdicts.gates), POLICY];

  /** For each commit since the root: the gates that are not green. */
  function audit() {
    const red = new Map(line.map((id) => [id, new Set()]));
    const gates = gatesIn(line.map((id) => git.policy(parentOf(id))));
    for (const gate of gates.filter((gate, index) => gates.findIndex((one) => sameGate(one, gate)) === index)) {
      for (const [index, result] of coverLine(gate, line, [], (id) => termsOf(branch, id)).entries()) {
        if (!isGreen([result])) red.get(line[index]).add(gate.name);
      }
    }
    return Object.fromEntries(
      line.flatMap((id) => git.between(parentOf(id), id).map((one) => [one, [...red.get(id)].sort()])),
    );
  }

  // Rules 16 and 17. Gives the gates that are not green.
  function check({ id }) {
    const tip = git.tip(branch);
    const { base, head, change } = git.requestSpan(tip, requestHead);
    const terms = {
      judged: branch,
      policies: [git.policy(tip), world.policy],
      present: world.policy,
      branches: [branch],
      request: id,
    };
    const isRed = (gate) => {
      const span = { ...terms, gate, base, head, change: within(gate, change), before: [line] };
      if (hasGate(terms, gate) && span.change.length === 0) {
        if (within(gate, git.change(git.mergeBase(tip, head), head)).length > 0) return false;
        return notUndone(span, coverSide(gate, tip, head, [line], { ...terms, request: null }).work).some(({ entry }) =>
          entry.target
        );
      }
      if (!owes(terms, gate, change)) return false;
      const result = judge(span);
      const rounds = entries.filter((signed) => {
        const { request, head: reviewed, gate: name } = signed.entry;
        const isOwn = request === null ? git.between(tip, head).includes(reviewed) : request === id;
        return isOwn && name === gate.name && counts(span, signed, true);
      });
      const raised = rounds.filter(({ entry }) => mayBlock(span, entry)).flatMap(raisedIn);
      const isStanding = versionOf(span) > 1 &&
        raised.some((one) => !isLifted(span, one) && !isFixed(span, one, rounds));
      return !isCovered(result) || (isStanding && !result.isWaived);
    };
    return [...new Set(gatesIn(terms.policies).filter(isRed).map(({ name }) => name))].sort();
  }

  return { audit, check };
}
