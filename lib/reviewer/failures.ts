// The ways in which a review can fail that a caller can do something about.

import { Refusal } from "../runtime/refusal.ts";

/** It gave no answer at all: it failed, hung, or has no quota left. */
export class ReviewerDown extends Refusal {}

export class BriefTooLong extends Refusal {}

/** It answered that it could not review. That is no pass and no block. */
export class CouldNotReview extends Refusal {}

export const isTooLong = (failure: string): boolean =>
  /(?:prompt|input|request) (?:is )?too (?:long|large)|context.(?:length|window)|exceeds the maximum (?:number of tokens|length)/i
    .test(failure);
