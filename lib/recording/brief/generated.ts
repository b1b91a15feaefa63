// Lock files and generated files: the ones that a brief leaves out when it cannot hold everything.

import type { Repository } from "../../git/repository.ts";
import { attributeIn, withScratch } from "../../git/scratch.ts";

const LOCK_FILES = new Set(
  `
  .terraform.lock.hcl Cargo.lock Gemfile.lock Gopkg.lock MODULE.bazel.lock Manifest.toml Package.resolved Pipfile.lock
  Podfile.lock bun.lock composer.lock conan.lock conda-lock.yml deno.lock flake.lock go.sum go.work.sum gradle.lockfile
  mix.lock npm-shrinkwrap.json package-lock.json packages.lock.json pdm.lock pixi.lock pnpm-lock.yaml poetry.lock
  pubspec.lock pylock.toml uv.lock yarn.lock`.trim().split(/\s+/),
);

const GENERATED_NAME = /(?:\.min\.(?:js|css)|\.(?:js|css)\.map|\.pb\.(?:go|cc|h)|_pb2(?:_grpc)?\.py)$/;

/** The base decides, so that a change cannot mark its own files. `-linguist-generated` there overrules a name. */
export async function generatedAmong(
  repository: Repository,
  base: string | null,
  paths: readonly string[],
): Promise<Set<string>> {
  const marks = base === null
    ? []
    : await withScratch(repository, (run) => attributeIn(run, base, "linguist-generated", paths));
  return new Set(paths.filter((path, index) => {
    const mark = marks[index] ?? "unspecified";
    if (mark !== "unspecified") return mark === "set" || mark === "true";
    return LOCK_FILES.has(path.split("/").at(-1) ?? "") || GENERATED_NAME.test(path);
  }));
}
