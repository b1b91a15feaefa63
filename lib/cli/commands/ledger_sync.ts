// `countersign ledger push` and `countersign ledger fetch`.

import { LEDGER_BRANCH } from "../../ledger/branch/refs.ts";
import { fetchLedger, pushLedger } from "../../ledger/branch/sync.ts";
import { withoutCredentials } from "../../ledger/branch/transport.ts";
import { oneLine } from "../../output/inert.ts";
import { withProject } from "../../project/project.ts";
import { requireRepository } from "../../tree/workspace.ts";
import type { Arguments } from "../arguments.ts";
import type { Io } from "../io.ts";

export async function push(args: Arguments, io: Io): Promise<number> {
  const remote = args.operands[0] ?? "origin";
  const outcome = await withProject(io, (project) => pushLedger(requireRepository(project, "ledger push"), remote));
  const name = oneLine(withoutCredentials(remote));
  io.stdout(outcome === "pushed" ? `pushed ${LEDGER_BRANCH} to ${name}\n` : `nothing to push to ${name}\n`);
  return 0;
}

export async function fetch(args: Arguments, io: Io): Promise<number> {
  const remote = args.operands[0] ?? "origin";
  const outcome = await withProject(io, (project) => fetchLedger(requireRepository(project, "ledger fetch"), remote));
  const name = oneLine(withoutCredentials(remote));
  io.stdout(
    outcome === "fetched" ? `fetched ${LEDGER_BRANCH} from ${name}\n` : `${name} has no ${LEDGER_BRANCH} yet\n`,
  );
  return 0;
}
