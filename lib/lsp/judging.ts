// Keeps an editor's findings current. An edit is judged at once against the disk as last seen, and again against the
// disk as it is when the typing pauses.

import { isIgnoredIn } from "../git/files/listings.ts";
import { Project } from "../project/project.ts";
import { type CheckDetails, runChecks } from "../project/run_checks.ts";
import { inTurn } from "../runtime/in_turn.ts";
import { memoized } from "../runtime/memoized.ts";
import { causeOf, NothingToCheck } from "../runtime/refusal.ts";
import type { HeldTree } from "../tree/held_tree.ts";

const PAUSE = 700;
const POLL = 1000;

export type Diagnosis = Pick<CheckDetails, "findings" | "validations"> | { readonly refusal: string };

export interface Judge {
  /** Null text goes back to the disk. */
  edit(path: string, text: string | null): void;
  /** Something on disk may have changed. */
  doubt(): void;
  /** Of every edit so far. */
  current(): Promise<Diagnosis>;
  stop(): void;
}

export function judgeOf(project: Project, publish: (judgement: Diagnosis) => void): Judge {
  const turn = inTurn();
  const edits = new Map<string, string | null>();
  let held: HeldTree | null = null;
  let ignores: (path: string) => Promise<boolean>;
  let isWaiting = false;
  let latest: Promise<Diagnosis>;
  let pause: ReturnType<typeof setTimeout> | undefined;

  async function judged(): Promise<Diagnosis> {
    try {
      if (!held?.seemsCurrent()) {
        held = await project.hold();
        ignores = memoized((path: string) =>
          project.enclosing ? isIgnoredIn(project.shell, path) : Promise.resolve(false)
        );
      }
      for (const [path, text] of [...edits]) {
        // `check` reads no file that git ignores.
        const isIgnored = await ignores(path);
        project.setBuffer(path, isIgnored ? null : text);
        if (text === null && edits.get(path) === null) edits.delete(path);
      }
      return await runChecks(project, { only: ["validations", "intents"] });
    } catch (error) {
      return error instanceof NothingToCheck ? { findings: [], validations: null } : { refusal: causeOf(error) };
    }
  }

  function judge(): void {
    if (isWaiting) return;
    isWaiting = true;
    latest = turn(async () => {
      isWaiting = false;
      const judgement = await judged();
      if (!isWaiting) publish(judgement);
      return judgement;
    });
  }

  function doubt(): void {
    void turn(() => held = null);
    isWaiting = false;
    judge();
  }

  project.cache.stayOpen();
  judge();
  const poll = setInterval(() => held?.seemsCurrent() === false && judge(), POLL);
  return {
    edit(path, text) {
      edits.set(path, text);
      judge();
      clearTimeout(pause);
      pause = setTimeout(doubt, PAUSE);
    },
    doubt,
    current() {
      if (held?.seemsCurrent() === false) judge();
      return latest;
    },
    stop() {
      clearInterval(poll);
      clearTimeout(pause);
    },
  };
}
