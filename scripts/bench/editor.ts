// Types into the language server, and takes its time and its memory.

import { BINARY } from "../build.ts";
import { startEditor } from "../lsp_client.ts";
import { median } from "./measure.ts";

export const EDITED = "src/module0.ts";
const EDITS = Number(Deno.env.get("EDITS") ?? 100);

/** Changes a reviewed function, to another text each time. */
export const editOf = (text: string, count: number): string => text.replace("tries + 1", `tries + ${count + 2}`);

function megabytesOf(pid: number | undefined): number {
  return Number(/VmRSS:\s*(\d+)/.exec(Deno.readTextFileSync(`/proc/${pid}/status`))?.[1]) * 1024 / 1e6;
}

/** The median time from an edit to its diagnostics, and the memory after each fifth of the edits. */
export async function typeInto(dir: string): Promise<{ time: number; memory: number[] }> {
  const text = Deno.readTextFileSync(`${dir}/${EDITED}`);
  const editor = await startEditor(BINARY, dir);
  const times: number[] = [];
  const memory: number[] = [];
  for (let count = 1; count <= EDITS; count++) {
    const start = performance.now();
    await editor.type(EDITED, editOf(text, count));
    times.push(performance.now() - start);
    if (!editor.shown.get(editor.uriOf(EDITED))?.length) throw new Error("an edit gave no diagnostic");
    if (count % (EDITS / 5) === 0) memory.push(Math.round(megabytesOf(editor.child.pid)));
  }
  await editor.quit();
  return { time: median(times), memory };
}
