// Why the last review of a change came to nothing, kept under the git directory so that `check` can say it.
// It decides nothing, and so is not signed.

import * as z from "zod/mini";
import { Repository } from "../git/repository.ts";
import { exists, remove, writeAtomically } from "../runtime/files.ts";
import { sha256 } from "../text/digest.ts";
import { parseJson } from "../text/json.ts";

export const failedReviewSchema = z.object({ exact: z.string(), is_down: z.boolean(), reason: z.string() });

export type FailedReview = z.output<typeof failedReviewSchema>;

const pathOf = (repository: Repository, exact: string): string => repository.privatePath("failed", sha256(exact));

export const keepFailure = (repository: Repository, failed: FailedReview): void =>
  writeAtomically(pathOf(repository, failed.exact), JSON.stringify(failed));

export const forgetFailure = (repository: Repository, exact: string): void => remove(pathOf(repository, exact));

export function failureOf(repository: Repository, exact: string): FailedReview | null {
  const path = pathOf(repository, exact);
  const json = exists(path) ? parseJson(Deno.readTextFileSync(path)) : null;
  return failedReviewSchema.safeParse(json && "value" in json && json.value).data ?? null;
}
