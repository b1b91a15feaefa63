// What the last reviewer named or read beyond the marked evidence. The next review goes on watching it.

import { type Comparison, digestOfParts } from "../../../source/structure.ts";
import type { Inventory } from "../inventory.ts";
import { namedAs, savedIn } from "../records/capture.ts";
import type { Validation } from "../records/record.ts";
import { type Fragment, savedText } from "../records/version_1.ts";
import { followed } from "../watch/moves.ts";
import { type Named, shortened, type Subject } from "../watch/subjects.ts";
import { describeFragment } from "./select.ts";

const READ_KINDS: readonly string[] = ["whole_file", "line_range", "symbol"];

type InputOf<Record> = Record extends Validation ? Pick<Record, "origin" | "input"> : never;
type Reading = InputOf<Validation>;

interface Earlier {
  readonly named: Named;
  readonly digest: string | null;
  readonly label: string;
}

function quotedRead({ path, selector, contents }: Fragment): Earlier {
  const label = describeFragment(path, selector);
  const read = { role: "read", file: path } as const;
  if (selector.kind === "symbol") return { named: { ...read, symbol: selector.name }, digest: null, label };
  if (selector.kind !== "line_range") return { named: read, digest: null, label };
  const digest = shortened(digestOfParts([digestOfParts([savedText(contents).replace(/\n$/, "")])]));
  return { named: { ...read, lines: [selector.start, selector.end] }, digest, label };
}

function earlierIn(last: Exclude<Reading, { origin: "sage" }>): Earlier[] {
  if (last.origin === "quoting") {
    return last.input.fragments.filter(({ selector }) => READ_KINDS.includes(selector.kind)).map(quotedRead);
  }
  return savedIn(last.input).flatMap((saved) => {
    const named = namedAs(saved);
    return named ? [{ named, digest: saved.digests.split(" ")[0] ?? "", label: `${saved.name} in ${saved.file}` }] : [];
  });
}

/** Each as it is today, and a description of each that cannot be carried over. */
export async function earlierSubjects(
  last: Reading,
  inventory: Inventory,
  compare: Comparison,
): Promise<{ kept: Subject[]; lost: string[] }> {
  if (last.origin === "sage") {
    // SAGE saves the whole file of every site, so its reads cannot be told from those.
    const reads = last.input.fragments.filter(({ selector }) => READ_KINDS.includes(selector.kind));
    return { kept: [], lost: reads.map(({ path, selector }) => describeFragment(path, selector)) };
  }
  const kept: Subject[] = [];
  const lost: string[] = [];
  for (const { named, digest, label } of earlierIn(last)) {
    const subject = await followed(named, digest, inventory, compare);
    if ("fault" in subject) lost.push(label);
    else kept.push(subject);
  }
  return { kept, lost };
}
