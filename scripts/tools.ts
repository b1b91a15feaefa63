// Installs the outside programs that the tests drive, where this machine allows it. A test that lacks one says so and
// skips, except under CI=true, where it fails.

import { join } from "node:path";
import type { AgentName } from "../lib/config/schema.ts";
import { AGENT_RELEASES } from "../lib/reviewer/agents/releases.ts";
import { remove } from "../lib/runtime/files.ts";
import { condaProgram, must, npmPackage, npmProgram, ROOT } from "./programs.ts";

const DEBIAN = {
  "ssh-keygen": "openssh-client",
  jq: "jq",
  ip: "iproute2",
  ps: "procps",
  strace: "strace",
  xmllint: "libxml2-utils",
  zsh: "zsh",
  fish: "fish",
  shellcheck: "shellcheck",
  chromium: "chromium",
  "firefox-esr": "firefox-esr",
  nvim: "neovim",
};
const CONDA = { actionlint: "1.7.12", act: "0.2.87", gitea: "1.25.5", "pre-commit": "4.7.0" };
const NPM = { lefthook: "2.3.3", husky: "9.1.7" };

const has = (program: string): boolean =>
  new Deno.Command("sh", { args: ["-c", `command -v ${program}`] }).outputSync().success;

const packages = Object.entries(DEBIAN).filter(([program]) => !has(program)).map(([, name]) => name);
if (packages.length > 0 && Deno.uid() === 0 && has("apt-get")) {
  console.error(`Installing ${packages.join(", ")}`);
  await must("apt-get", ["update", "-qq"]);
  await must("apt-get", ["install", "-yqq", "--no-install-recommends", ...packages], {
    DEBIAN_FRONTEND: "noninteractive",
  });
}

const links = join(ROOT, "build/tools");
remove(links);
Deno.mkdirSync(links, { recursive: true });
for (const [name, version] of Object.entries(CONDA)) {
  if (!has(name) && has("micromamba")) Deno.symlinkSync(await condaProgram(name, version), join(links, name));
}
if (has("micromamba")) Deno.symlinkSync(await condaProgram("git", "2.56.0"), join(links, "git-newest"));
for (const [name, version] of Object.entries(NPM)) {
  if (!has(name) && has("npm")) Deno.symlinkSync(await npmProgram(name, version), join(links, name));
}
if (!has("prek") && has("npm")) Deno.symlinkSync(await npmProgram("@j178/prek", "0.5.3", "prek"), join(links, "prek"));

// What GitHub publishes about its API, against which the tests hold their stand-in.
const GITHUB = { openapi: "24.0.0", "graphql-schema": "16.0.0", "webhooks-examples": "7.6.1" };
for (const [name, version] of has("npm") ? Object.entries(GITHUB) : []) {
  Deno.symlinkSync(await npmPackage(`@octokit/${name}`, version), join(links, `octokit-${name}`));
}

// The tests run these only against a stand-in model, with no other route. Under these names no config can start one.
if (has("npm")) {
  const agentProgram = (name: AgentName): Promise<string> =>
    npmProgram(AGENT_RELEASES[name].npm, AGENT_RELEASES[name].version, name);
  const programs: Record<string, string> = {
    codex: await agentProgram("codex"),
    gemini: await agentProgram("gemini"),
    // Its install script, which is not run, would only copy this file into place.
    claude: join(
      await agentProgram("claude"),
      `../../@anthropic-ai/claude-code-${Deno.build.os}-${Deno.build.arch === "x86_64" ? "x64" : "arm64"}/claude`,
    ),
  };
  for (const [name, path] of Object.entries(programs)) Deno.symlinkSync(path, join(links, `real-${name}`));
}
