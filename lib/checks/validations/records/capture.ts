// What a reviewer is given for an anchor.

import { type Anchor, type Evidence, textOf } from "../anchor.ts";
import { type Fragment, type Input, inputSchema, type SavedMark } from "./formats.ts";

const PROMPT = [
  "You are reviewing one rule of a specification against the code and the tests that are marked for it.",
  "",
  "1. List every requirement that the claim makes, with its conditions and edge cases. For each, say which code meets it, or that none does.",
  "2. For each requirement, say whether a marked test would fail if the code broke it. A test that only runs the code does not count.",
  "3. A TODO or N/A placeholder is not evidence. Say whether its explanation is true and enough.",
  "4. Whatever else your judgement rests on (a helper, a constant, a fixture), capture with `countersign review read`, so that a change to it brings the rule back for review.",
  "5. Keep apart what you only read and what you ran. Do not say that a test passes unless you ran it.",
  "",
  "Request an edit for each requirement that is not met or not tested. Requesting none accepts the rule.",
].join("\n");

export const entryOf = ({ file, name, region, status, explanation, conditions }: Evidence): SavedMark => ({
  file: file.path,
  name,
  region,
  status,
  explanation,
  conditions: [...conditions],
});

const fragmentOf = (evidence: Evidence): Fragment => ({
  path: evidence.file.path,
  selector: { kind: evidence.role === "site" ? "marked_site" : "marked_test", name: evidence.name },
  contents: textOf(evidence).split("\n"),
});

export function capture({ id, file, claim, sites, tests }: Anchor, instructions: readonly string[]): Input {
  return inputSchema.parse({
    prompt: PROMPT,
    coordinator_instructions: instructions,
    fragments: [
      { path: file.path, selector: { kind: "claim", anchor_id: id }, contents: claim.split("\n") },
      ...[...sites, ...tests].map(fragmentOf),
    ],
    implementations: sites.map(entryOf),
    tests: tests.map(entryOf),
  });
}
