// Where the source that is being built can be had.

import { pathToFileURL } from "node:url";
import { parseRemoteUrl } from "../lib/forge/remote_url.ts";
import { exists } from "../lib/runtime/files.ts";
import type { BuildOrigin } from "../lib/runtime/provenance.ts";
import { ROOT } from "./programs.ts";

function gitIn(folder: string, ...args: string[]): string {
  // A hook's GIT_DIR is that of the repository being committed to.
  const env = Object.fromEntries(Object.entries(Deno.env.toObject()).filter(([name]) => !name.startsWith("GIT_")));
  const { stdout } = new Deno.Command("git", { args: ["-C", folder, ...args], env, clearEnv: true }).outputSync();
  return new TextDecoder().decode(stdout).trim();
}

/** A clone of a folder is followed to that folder's origin. No credential is kept. */
function urlOf(folder: string): string {
  const origin = gitIn(folder, "config", "remote.origin.url");
  const remote = parseRemoteUrl(origin);
  if (remote) return `${remote.url}/${remote.path}.git`;
  const path = origin.replace(/^file:\/\//, "");
  return path !== folder && exists(path) ? urlOf(path) : pathToFileURL(folder).href.replace(/\/$/, "");
}

/** Null outside a clone. */
export function sourceProvenance(): BuildOrigin | null {
  const clone = Deno.env.get("COUNTERSIGN_CLONE") ?? ROOT;
  const commit = exists(`${clone}/.git`) ? gitIn(clone, "rev-parse", "--verify", "--quiet", "HEAD") : "";
  if (commit === "") return null;
  const isEdited = gitIn(clone, "status", "--porcelain", "--", "main.ts", "deno.json", "deno.lock", "lib") !== "";
  return { kind: "source", url: urlOf(clone), commit, isEdited };
}
