// Gives a rule another id, and keeps its review.

import { Buffer } from "node:buffer";
import { requires } from "../../checks/signed_only.ts";
import type { Anchor } from "../../checks/validations/anchor.ts";
import type { Inventory } from "../../checks/validations/inventory.ts";
import { digestOf, summarySchema } from "../../checks/validations/records/formats.ts";
import type { Validation } from "../../checks/validations/records/record.ts";
import { type QuotingInput, quotingInputSchema } from "../../checks/validations/records/version_1.ts";
import { LIMITS } from "../../runtime/limits.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { isAnchorId, isRuleId, notAnId } from "../../source/anchor_id.ts";
import { prettyJson } from "../../text/json.ts";
import { didYouMean } from "../../text/nearest.ts";
import { pathToWrite } from "../../tree/path_to_write.ts";
import { type Desk, inventoryAt } from "./lifecycle.ts";
import { withRecord } from "./record_store.ts";

function respelled(text: string, old: string, id: string): string {
  const marker = /(\{(?:anchor|test|spec)\}`|sage::test\()([^`)\n]*)/g;
  return text.replace(marker, (whole, opening, named) => named === old ? opening + id : whole);
}

/** Its markers are part of the text that it quotes. */
function quotingAs(input: QuotingInput, old: string, id: string): QuotingInput {
  const fragments = input.fragments.map(({ path, selector, contents }) => ({
    path,
    selector: selector.kind === "claim" ? { ...selector, anchor_id: id } : selector,
    contents: contents.map((line) => respelled(line, old, id)),
  }));
  return quotingInputSchema.parse({ ...input, fragments });
}

/** The new bytes of each file that names the anchor. Everything else in them stays as it is. */
async function editsFor(anchor: Anchor, id: string, inventory: Inventory): Promise<Map<string, Uint8Array>> {
  const edits = new Map<string, Uint8Array>();
  for (const { path, text } of inventory.files) {
    const bytes = respelled(text, anchor.id, id) === text ? null : await inventory.tree.read(path);
    if (!bytes || "fault" in bytes) continue;
    const before = Buffer.from(bytes).toString("latin1");
    const after = respelled(before, anchor.id, id);
    if (after === before) {
      throw new Refusal(`${path} is not UTF-8; change the id there and elsewhere, then run this again`);
    }
    edits.set(path, Buffer.from(after, "latin1"));
  }
  if (edits.has(anchor.file.path) && anchor.file.text.includes(`{anchor}\`${anchor.id}\``)) return edits;
  throw new Refusal(
    `the id ${anchor.id} is not written out in ${anchor.file.path}; rename the rule there, then run this again`,
  );
}

function filesAs(record: Exclude<Validation, { origin: "sage" }>, old: string, id: string) {
  const input = record.origin === "quoting" ? quotingAs(record.input, old, id) : record.input;
  const summary = summarySchema.parse({ ...record.summary, anchor: id, input_sha256: digestOf(input) });
  const output = record.output ? [["output.json", record.output] as const] : [];
  const files = [["input.json", input] as const, ["summary.json", summary] as const, ...output];
  return new Map(files.map(([name, value]) => [name, new TextEncoder().encode(prettyJson(value))]));
}

/** Where the specification still has the old id, its markers are changed too. Returns the files that were edited. */
export async function renameAnchor(desk: Desk, old: string, id: string): Promise<string[]> {
  for (const written of [old, id]) {
    if (!isRuleId(written) && written.length <= LIMITS.anchorLength) throw new Refusal(notAnId(written));
  }
  if (old.toLowerCase() === id.toLowerCase()) {
    throw new Refusal("ids that differ only in case share a folder on some systems; rename by way of a third id");
  }
  const inventory = await inventoryAt(desk);
  const anchor = inventory.anchors.get(old);
  if (anchor && inventory.anchors.has(id)) throw new Refusal(`${old} and ${id} are both anchors; nothing was changed`);
  if (!anchor && !inventory.anchors.has(id)) {
    throw new Refusal(`no anchor is called ${old} or ${id}${didYouMean(id, inventory.anchors.keys())}`);
  }
  if (anchor && !isAnchorId(id)) throw new Refusal(notAnId(id));
  const edits = anchor ? await editsFor(anchor, id, inventory) : new Map<string, Uint8Array>();
  const { workspace, config: { validations: { dir } } } = desk;
  // Locks are taken in one order, so that two renamings cannot wait for each other.
  const [first = old, second = id] = [old, id].sort();
  await withRecord(workspace, dir, first, (one) =>
    withRecord(workspace, dir, second, async (other) => {
      const [from, to] = first === old ? [one, other] : [other, one];
      const record = await from.read();
      const editMarkers = (): void =>
        edits.forEach((bytes, path) => Deno.writeFileSync(pathToWrite(workspace.root, path), bytes));
      // A signed review is found by its claim.
      if (requires(desk.config, "validations")) return editMarkers();
      if ("code" in record) throw new Refusal(`${old} has no review to keep (${record.reason})`);
      if (record.origin === "sage") {
        throw new Refusal(`the record of ${old} is SAGE's, and is never rewritten; review ${id} anew`);
      }
      if ((await to.bytes()).size > 0) {
        throw new Refusal(`${id} has a record already; delete ${dir}/${id} to replace it`);
      }
      to.restore(filesAs(record, old, id));
      editMarkers();
      from.restore(new Map());
    }));
  return [...edits.keys()];
}
