// How a run is going: one line that updates on a terminal, plain lines elsewhere.

import { oneLine } from "../output/inert.ts";
import type { Progress } from "../recording/run.ts";
import { clipped, listed } from "../text/wording.ts";
import type { Io } from "./io.ts";

const CLEAR_LINE = "\r\x1b[K";

export function progressOn(io: Io): Progress & { readonly reported: boolean; close(): void } {
  const live = io.terminal && io.env.get("TERM") !== "dumb";
  const running = new Map<string, number>();
  const noted = new Set<string>();
  let reported = false;
  const draw = (): void => {
    const [oldest] = running.values();
    const status = oldest === undefined
      ? ""
      : `${Math.floor((Date.now() - oldest) / 1000)}s reviewing ${listed([...running.keys()], 3)}`;
    io.stderr(CLEAR_LINE + clipped(oneLine(status), 72));
  };
  const ticker = live ? setInterval(draw, 1000) : undefined;
  return {
    get reported() {
      return reported;
    },
    note(text) {
      if (!noted.has(text)) io.stderr(`${live ? CLEAR_LINE : ""}${oneLine(text)}\n`);
      noted.add(text);
    },
    begin(label) {
      running.set(label, Date.now());
      if (live) draw();
      else io.stderr(`${oneLine(label)}: reviewing\n`);
    },
    end(label, outcome, details = []) {
      running.delete(label);
      reported = true;
      const lines = [`${label}: ${outcome}`, ...details.map((detail) => `  - ${detail}`)];
      io.stderr(`${live ? CLEAR_LINE : ""}${lines.map(oneLine).join("\n")}\n`);
      if (live) draw();
    },
    close: () => clearInterval(ticker),
  };
}
