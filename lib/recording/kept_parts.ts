// The answer on each finished part of a change, kept under the git directory until the whole has a verdict.

import * as z from "zod/mini";
import { type Remarks, remarksSchema } from "../checks/verdicts/records/remarks.ts";
import type { Repository } from "../git/repository.ts";
import { remove, writeAtomically } from "../runtime/files.ts";
import { sha256 } from "../text/digest.ts";
import { parseJson } from "../text/json.ts";

const partSchema = z.object({ answer: remarksSchema(false), seal: z.string() });

interface KeptParts {
  read(brief: string): Promise<Remarks | null>;
  write(brief: string, answer: Remarks): void;
  forget(brief: string): void;
}

/** What is kept will be signed, so it is sealed with the key's file: whoever cannot read that cannot plant a part. */
export function keptParts(repository: Repository, reviewer: string, keyFile: string | undefined): KeptParts {
  const secret = keyFile === undefined ? "" : Deno.readTextFileSync(keyFile);
  const pathOf = (brief: string): string => repository.privatePath("parts", sha256(JSON.stringify([reviewer, brief])));
  const sealOf = (brief: string, answer: Remarks): string => sha256(JSON.stringify([reviewer, brief, answer, secret]));
  return {
    async read(brief) {
      const json = parseJson(await Deno.readTextFile(pathOf(brief)).catch(() => ""));
      const part = partSchema.safeParse("value" in json && json.value).data;
      return part && part.seal === sealOf(brief, part.answer) ? part.answer : null;
    },
    write: (brief, answer) => writeAtomically(pathOf(brief), JSON.stringify({ answer, seal: sealOf(brief, answer) })),
    forget: (brief) => remove(pathOf(brief)),
  };
}
