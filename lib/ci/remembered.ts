// A job asks the same about a request many times. Its branches stay as it fetched them, so only the ledger can differ.

import { LEDGER_REF } from "../ledger/branch/refs.ts";
import type { Project } from "../project/project.ts";

/** Each answer holds a branch's whole history, so only the last few are kept. */
const MOST_KEPT = 4;

export function remembered<K, T>(
  work: (project: Project, key: K) => Promise<T>,
): (project: Project, key: K) => Promise<T> {
  const byProject = new WeakMap<Project, Map<string, T>>();
  return async (project, key) => {
    const answers = byProject.get(project) ?? new Map<string, T>();
    byProject.set(project, answers);
    const name = JSON.stringify([key, await project.repository?.commitOf(LEDGER_REF)]);
    const answer = answers.get(name) ?? await work(project, key);
    answers.set(name, answer);
    for (const old of [...answers.keys()].slice(0, -MOST_KEPT)) answers.delete(old);
    return answer;
  };
}
