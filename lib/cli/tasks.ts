// The work that the second core can do.

import { outlineTask, structureTask } from "../checks/validations/parsing.ts";
import { unsealEntry } from "../ledger/entry.ts";
import { unsealLanding } from "../ledger/landing_entry.ts";
import { unsealRecord } from "../ledger/record_entry.ts";
import type { TaskTable } from "../runtime/second_core.ts";

export const TASKS: TaskTable = {
  entry: unsealEntry,
  landing: unsealLanding,
  record: unsealRecord,
  outline: outlineTask,
  structure: structureTask,
};
