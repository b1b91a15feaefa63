// `countersign init`.

import { oneLine } from "../../output/inert.ts";
import { withProject } from "../../project/project.ts";
import { setUp } from "../../project/setup/init.ts";
import type { Arguments } from "../arguments.ts";
import type { Io } from "../io.ts";

export async function init(args: Arguments, io: Io): Promise<number> {
  const wanted = { hooks: args.has("hooks"), gates: args.all("gate") };
  await withProject(io, (project) => setUp(project, wanted, (line) => io.stdout(`${oneLine(line)}\n`)));
  return 0;
}
