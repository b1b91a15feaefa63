// Runs outside programs for the scripts, and installs pinned ones into the user's cache.

import { homedir } from "node:os";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { exists } from "../lib/runtime/files.ts";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
const TOOLS = Deno.env.get("COUNTERSIGN_TOOLS") ??
  join(Deno.env.get("XDG_CACHE_HOME") ?? join(homedir(), ".cache"), "countersign");

/** Runs a program, and returns its complaint if it failed. */
export async function attempt(
  program: string,
  args: string[],
  env: Record<string, string> = {},
): Promise<string | null> {
  try {
    const { success, stderr } = await new Deno.Command(program, { args, env, cwd: ROOT }).output();
    return success ? null : new TextDecoder().decode(stderr);
  } catch (error) {
    return String(error);
  }
}

export async function must(program: string, args: string[], env?: Record<string, string>): Promise<void> {
  const complaint = await attempt(program, args, env);
  if (complaint !== null) throw new Error(`${program} ${args[0]} failed:\n${complaint}`);
}

/** A program from conda-forge, installed into the tools cache when first needed. */
export async function condaProgram(name: string, version: string): Promise<string> {
  const prefix = join(TOOLS, `${name}-${version}`);
  const program = join(prefix, "bin", name);
  if (!exists(program)) {
    await must("micromamba", ["create", "-qy", "-p", prefix, "-c", "conda-forge", `${name}=${version}`]);
  }
  return program;
}

/** The same for a package from npm. Gives its folder. */
export async function npmPackage(name: string, version: string, short = basename(name)): Promise<string> {
  const prefix = join(TOOLS, `${short}-${version}`);
  const path = join(prefix, "node_modules", name);
  if (!exists(path)) await must("npm", ["install", "--prefix", prefix, "--ignore-scripts", `${name}@${version}`]);
  return path;
}

export async function npmProgram(name: string, version: string, program = name): Promise<string> {
  await npmPackage(name, version, program);
  return join(TOOLS, `${program}-${version}`, "node_modules/.bin", program);
}
