// This project as its users meet it: a repository to name, and a release of it where a forge would keep one.

import manifest from "../../deno.json" with { type: "json" };
import { BINARY, Project, ROOT } from "./project.ts";

export const source = new Project({}, ROOT);
export const RELEASE = `releases/download/v${manifest.version}`;

export function published() {
  const origin = Project.repo();
  const files = [
    ".pre-commit-hooks.yaml",
    "action.yml",
    "LICENSE",
    "deno.json",
    "deno.lock",
    "main.ts",
    "lib",
    "scripts",
  ];
  source.must("cp", "-R", ...files, origin.dir);
  origin.commit("Source", { ".gitignore": "/releases/\n" });
  return origin;
}

/** Packs the binary under test, which is quicker than `task release`. */
export function released(origin) {
  const script = `digest=$(scripts/binary --digest) archive=countersign-$(sh scripts/install.sh --target).tar.gz
    mkdir -p "$0" && cd "$0" && echo "$digest" >SOURCE
    tar -cf - -C "$(dirname "$1")" countersign | gzip -1 >"$archive" && sha256sum "$archive" >SHA256SUMS`;
  origin.must("sh", "-ec", script, RELEASE, BINARY);
  return origin;
}

/** A machine with the hook managers, an empty cache and no countersign. */
export function newMachine() {
  const PATH = `${ROOT}build/tools:${Deno.env.get("PATH")}`.split(":")
    .filter((dir) => !new Project({}, dir).has("countersign")).join(":");
  return { PATH, XDG_CACHE_HOME: new Project().dir, COUNTERSIGN_TOOLS: "", COUNTERSIGN_RELEASE: "" };
}

/** The same, with the build's tools where the real environment keeps them. */
export function machineThatBuilds() {
  const XDG_CACHE_HOME = Deno.env.get("XDG_CACHE_HOME") ?? `${Deno.env.get("HOME")}/.cache`;
  const tools = new Project();
  tools.must("sh", "-c", 'ln -s "$0"/deno-* .', Deno.env.get("COUNTERSIGN_TOOLS") ?? `${XDG_CACHE_HOME}/countersign`);
  return { ...newMachine(), XDG_CACHE_HOME, COUNTERSIGN_TOOLS: tools.dir };
}
