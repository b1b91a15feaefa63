// What a reviewer asks to read, as a fragment that any checkout can compare.

import { isFiltered } from "../../../git/settings.ts";
import { Refusal } from "../../../runtime/refusal.ts";
import { insidePath, isUnder } from "../../../text/paths.ts";
import type { Workspace } from "../../../tree/workspace.ts";
import { select, symbolNamed } from "../freshness/select.ts";
import type { Inventory } from "../inventory.ts";
import type { Fragment, Selector } from "./formats.ts";

export type Wanted = { readonly lines?: readonly [number, number]; readonly symbol?: string };

function selectorFor(symbol: string | undefined, lines: Wanted["lines"]): Selector {
  if (symbol !== undefined) return { kind: "symbol", name: symbol };
  return lines ? { kind: "line_range", start: lines[0], end: lines[1] } : { kind: "whole_file" };
}

export async function fragmentFor(
  workspace: Workspace,
  recordsDir: string,
  inventory: Inventory,
  written: string,
  { lines, symbol }: Wanted,
): Promise<Fragment> {
  const refuse = (reason: string): never => {
    throw new Refusal(`cannot read ${written}: ${reason}`);
  };
  const path = insidePath(written) || refuse("the path leads outside the root");
  if (isUnder(path, recordsDir)) refuse("a record cannot rest on records");
  const file = await inventory.sources(path);
  if ("fault" in file) return refuse(file.fault);
  if (!(await workspace.onDisk().files()).includes(path)) {
    refuse("git ignores it, so no other checkout could compare it");
  }
  if (workspace.enclosing && await isFiltered(workspace.root, path)) {
    refuse("git stores it through a filter, so no commit could be compared with it");
  }
  if (file.text.includes("\0")) refuse("it is not text");
  const name = symbol === undefined ? undefined : await symbolNamed(file, symbol);
  if (typeof name === "object") return refuse(name.fault);
  const selector = selectorFor(name, lines);
  const selection = await select(inventory, file, selector);
  return "fault" in selection ? refuse(selection.fault) : { path, selector, contents: selection.text.split("\n") };
}
