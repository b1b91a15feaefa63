// Files that may hold rules or evidence, and were not read.

import { type Finding, findingOf } from "../../../findings/finding.ts";
import { rulesOf } from "../../../findings/rule.ts";
import { isProse } from "../../../specs/prose.ts";
import { extensionOf, nameOf } from "../../../text/paths.ts";
import type { UnreadableFile, UnreadDocument } from "../scan.ts";

export const FILE_RULES = rulesOf("validations", {
  source_unreadable: {
    level: "error",
    what: "A specification or source file cannot be read.",
    why: "It may hold anchors, sites or tests that would go unchecked.",
    mend: "make it a readable file, with its name and text in UTF-8, or list it under `validations.exclude`",
  },
  spec_unread: {
    level: "warning",
    what: "A document holds an anchor, or lies under `validations.specs`, in a format that is not read.",
    why: "Its rules look checked, and are not.",
    mend: "convert it to Markdown, or list it under `validations.exclude` if it holds no rules",
  },
});

const finding = findingOf(FILE_RULES);

export const unreadableFinding = ({ path, fault }: UnreadableFile): Finding =>
  finding("source_unreadable", path, `cannot read ${path}: ${fault}`, { file: path });

export function unreadFinding({ path, anchor }: UnreadDocument): Finding {
  const extension = extensionOf(path);
  const stem = path.slice(0, -extension.length - 1);
  const sign = anchor ? "holds an anchor" : "is part of the specification";
  const sentence = `${path} ${sign}, but .${extension} files are not read`;
  const place = anchor ?? { file: path };
  if (!isProse(stem)) return finding("spec_unread", path, sentence, place);
  return finding("spec_unread", path, `${sentence}; an editor may have added that ending`, place, {
    help: `rename it to ${nameOf(stem)}`,
  });
}
