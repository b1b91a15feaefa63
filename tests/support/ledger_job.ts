// A job of its own process: adds the file NAME to the ledger of the repository it starts in, and pushes it.

import { findRepository } from "../../lib/git/repository.ts";
import { addToLedger, pushLedger } from "../../lib/ledger/branch/sync.ts";

const [name] = Deno.args;
const repository = await findRepository({ cwd: Deno.cwd(), env: Deno.env });
await addToLedger(repository, new Map([[`verdicts/00/${name}.json`, `${name}\n`]]), `Add ${name}`);
await pushLedger(repository, "origin");
await repository.close();
