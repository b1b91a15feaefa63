import { resolve } from "node:path";
import { type Edit, editedMessage } from "../checks/verdicts/message/edit_message.ts";
import { messageBytes } from "../checks/verdicts/message/message_file.ts";
import { commentSetting } from "../git/settings.ts";
import { writeAtomically } from "../runtime/files.ts";
import { Refusal } from "../runtime/refusal.ts";
import { bytesOf } from "../text/encoding.ts";
import { type Io, readArgument } from "./io.ts";

/** Reads the file now, so that a bad one is refused before anything is attested, and edits it later. */
export async function messageEditor(io: Io, name: string, root: string): Promise<(edit: Edit) => void> {
  if (name === "-") throw new Refusal("the message is edited in place, so it must be a file");
  const [bytes, comment] = await Promise.all([readArgument(io, name), commentSetting(root)]);
  const raw = messageBytes(name, bytes);
  return (edit) => {
    const edited = editedMessage(raw, comment, edit);
    if (edited !== raw) writeAtomically(resolve(io.cwd, name), bytesOf(edited));
  };
}
