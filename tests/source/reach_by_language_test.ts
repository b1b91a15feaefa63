import { CALLS } from "../support/reach_by_language.ts";
import { testEdits } from "../support/reviewed.ts";

const everywhere = (files, from, to) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replaceAll(from, to)]));

for (const [name, { formatted, ...files }] of Object.entries(CALLS)) {
  testEdits(name, files, {
    keeps: [formatted, everywhere(files, "UNUSED", "CHANGED")],
    stales: [["NEAR", "WRONG"], ["FAR", "WRONG"], ["log", "drop"]],
  });
}
