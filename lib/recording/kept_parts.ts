// The findings on each finished part of a change, kept under the git directory until the whole has a verdict.

import * as z from "zod/mini";
import { type Remark, remarkSchema } from "../checks/verdicts/records/remarks.ts";
import type { Repository } from "../git/repository.ts";
import { remove, writeAtomically } from "../runtime/files.ts";
import { sha256 } from "../text/digest.ts";
import { parseJson } from "../text/json.ts";

const partSchema = z.object({ findings: z.array(remarkSchema(false)), seal: z.string() });

interface KeptParts {
  read(brief: string): Promise<Remark[] | null>;
  write(brief: string, findings: readonly Remark[]): void;
  forget(brief: string): void;
}

/** What is kept will be signed, so it is sealed with the key's file: whoever cannot read that cannot plant a part. */
export function keptParts(repository: Repository, reviewer: string, keyFile: string | undefined): KeptParts {
  const secret = keyFile === undefined ? "" : Deno.readTextFileSync(keyFile);
  const pathOf = (brief: string): string => repository.privatePath("parts", sha256(JSON.stringify([reviewer, brief])));
  const sealOf = (brief: string, findings: readonly Remark[]): string =>
    sha256(JSON.stringify([reviewer, brief, findings, secret]));
  return {
    async read(brief) {
      const json = parseJson(await Deno.readTextFile(pathOf(brief)).catch(() => ""));
      const part = partSchema.safeParse("value" in json && json.value).data;
      return part && part.seal === sealOf(brief, part.findings) ? part.findings : null;
    },
    write: (brief, findings) =>
      writeAtomically(pathOf(brief), JSON.stringify({ findings, seal: sealOf(brief, findings) })),
    forget: (brief) => remove(pathOf(brief)),
  };
}
