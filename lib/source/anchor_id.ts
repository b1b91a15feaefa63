import { LIMITS } from "../runtime/limits.ts";

/** Of our own format: ASCII words joined by dots, short enough to name a directory. */
export const isAnchorId = (id: string): boolean =>
  id.length <= LIMITS.anchorLength && /^[A-Za-z_][\w-]*(?:\.\w[\w-]*)*$/.test(id);

/** Of any format. */
export const isRuleId = (id: string): boolean =>
  id.length <= LIMITS.anchorLength && /^[\p{L}\p{M}\p{N}_][\p{L}\p{M}\p{N}_~-]*(?:\.[\p{L}\p{M}\p{N}_~-]+)*$/u.test(id);

export const notAnId = (id: string): string =>
  id.length > LIMITS.anchorLength
    ? `an anchor id has at most ${LIMITS.anchorLength} characters`
    : `'${id}' is not an anchor id: use ASCII letters, digits, _ and -, joined by dots`;
