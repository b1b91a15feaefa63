// `#if` and its kin, as the grammars of C++ and C# have them.

import type { Language } from "../language.ts";

export const PREPROCESSOR: Pick<Language, "isDirective" | "isHeading"> = {
  isDirective: ({ type }) => type.startsWith("preproc_"),
  isHeading: (node, parent) =>
    parent.type.startsWith("preproc_if") && parent.startPosition.row === node.startPosition.row,
};
