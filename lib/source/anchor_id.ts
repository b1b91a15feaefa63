import { LIMITS } from "../runtime/limits.ts";

/** ASCII identifiers joined by dots, short enough to name a directory. */
export const isAnchorId = (id: string): boolean =>
  id.length <= LIMITS.anchorLength && /^[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*$/.test(id);

export const notAnId = (id: string): string =>
  id.length > LIMITS.anchorLength
    ? `an anchor id has at most ${LIMITS.anchorLength} characters`
    : `'${id}' is not an anchor id: use ASCII letters, digits and _, joined by dots`;
