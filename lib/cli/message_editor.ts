import { resolve } from "node:path";
import { type Edit, editedMessage } from "../checks/verdicts/message/edit_message.ts";
import { messageBytes } from "../checks/verdicts/message/message_file.ts";
import type { Committing } from "../git/next_commit/committing.ts";
import type { Repository } from "../git/repository.ts";
import { withLock, writeAtomically } from "../runtime/files.ts";
import { Refusal } from "../runtime/refusal.ts";
import { bytesOf } from "../text/encoding.ts";
import { type Io, readArgument } from "./io.ts";

/** As a byte string. */
export async function readMessage(io: Io, name: string): Promise<string> {
  if (name === "-") throw new Refusal("the message is edited in place, so it must be a file");
  return messageBytes(name, await readArgument(io, name));
}

/** Reviewers that finish together take turns. */
export function editMessage(io: Io, name: string, repository: Repository, how: Committing, edit: Edit): Promise<void> {
  return withLock(repository.privatePath("message.lock"), async () => {
    const raw = await readMessage(io, name);
    const edited = editedMessage(raw, how, edit);
    if (edited !== raw) writeAtomically(resolve(io.cwd, name), bytesOf(edited));
  });
}
