// `countersign lsp`.

import { serveLsp } from "../../lsp/server.ts";
import type { Arguments } from "../arguments.ts";
import type { Io } from "../io.ts";

export const lsp = (_args: Arguments, io: Io): Promise<number> => serveLsp(io);
