// Reads and parses every plan record, and judges nothing.

import { load } from "js-yaml";

for (const kind of Deno.readDirSync(".ai/repo/project")) {
  const dir = `.ai/repo/project/${kind.name}`;
  for (const { name } of Deno.readDirSync(dir)) load(Deno.readTextFileSync(`${dir}/${name}`));
}
