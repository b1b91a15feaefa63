// The hook and CI agree. Through any sequence of git commands: what the hook passed, the range check passes; an attested
// change can be committed; and the hook changes nothing but our trailers, and never whether git aborts.

import { dirname } from "node:path";
import { Author, CHOICES, EDITORS, EDITS, FORMS } from "../../support/hook_model.ts";
import { programPath, Project, testWith } from "../../support/project.ts";
import { fc, runs } from "../../support/property.ts";

const settings = fc.record(
  Object.fromEntries(Object.entries(CHOICES).map(([key, values]) => [key, fc.constantFrom(...values)])),
);

const step = fc.record({
  action: fc.constantFrom(
    "commit",
    "commit",
    "commit",
    "commit",
    "merge",
    "merge",
    "rebase",
    "pick",
    "revert",
    "stash",
  ),
  what: fc.constantFrom(...EDITS),
  line: fc.constantFrom(0, 1, 10, 19),
  form: fc.constantFrom(...FORMS),
  editor: fc.constantFrom("writes", ...Object.keys(EDITORS)),
  review: fc.constantFrom("right", "right", "right", "other", "none"),
  unstaged: fc.boolean(),
});

for (const [offset, [program, build]] of [["git", "binary"], ["git-newest", "bundle"]].entries()) {
  testWith([build, program, "truncate"], `the hook and the range check agree under ${program}, by the ${build}`, () => {
    const path = `${dirname(Deno.realPathSync(programPath(program)))}:${new Project().must("sh", "-c", "echo $PATH")}`;
    const { seed, numRuns } = runs(2);
    return fc.assert(
      fc.property(settings, fc.array(step, { minLength: 10, maxLength: 10 }), (chosen, steps) => {
        const author = new Author(chosen, path);
        for (const one of steps) author[one.action](one);
      }),
      { seed: seed + offset, numRuns, unbiased: true, endOnFailure: true },
    );
  });
}
