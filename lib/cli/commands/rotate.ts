// `countersign ledger rotate`.

import { oneLine } from "../../output/inert.ts";
import { withProject } from "../../project/project.ts";
import { rotateByHand, rotateOnForge } from "../../setup/rotate.ts";
import { applyingOf } from "../applying.ts";
import type { Arguments } from "../arguments.ts";
import type { Io } from "../io.ts";

export async function rotate(args: Arguments, io: Io): Promise<number> {
  const applying = applyingOf(args, io);
  const say = (line: string): void => io.stdout(`${oneLine(line)}\n`);
  const lines = await withProject(
    io,
    (project) => applying ? rotateOnForge(project, applying) : rotateByHand(project, say),
  );
  lines.forEach(say);
  return 0;
}
