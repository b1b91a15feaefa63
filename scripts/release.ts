// Writes dist/release/: an archive for each platform this machine can build, their sums, and the install script.
// With --all, a platform that cannot be built is an error.

import { join } from "node:path";
import { remove } from "../lib/runtime/files.ts";
import { sha256 } from "../lib/text/digest.ts";
import { bundleProgram, compile } from "./build.ts";
import { must, ROOT } from "./programs.ts";

const TARGETS = [
  "x86_64-unknown-linux-gnu",
  "aarch64-unknown-linux-gnu",
  "x86_64-apple-darwin",
  "aarch64-apple-darwin",
  "x86_64-pc-windows-msvc",
];

const [release, staging] = [join(ROOT, "dist/release"), join(ROOT, "build/staging")];
remove(release);
for (const directory of [release, staging]) Deno.mkdirSync(directory, { recursive: true });
Deno.copyFileSync(join(ROOT, "LICENSE"), join(staging, "LICENSE"));
Deno.copyFileSync(join(ROOT, "scripts/install.sh"), join(release, "install.sh"));

const main = await bundleProgram();
let sums = "";
for (const target of TARGETS) {
  const program = target.includes("windows") ? "countersign.exe" : "countersign";
  if (!await compile(main, join(staging, program), target)) {
    console.error(`Skipped ${target}: its runtime cannot be downloaded here.`);
    if (Deno.args.includes("--all")) Deno.exit(1);
    continue;
  }
  const archive = `countersign-${target}.tar.gz`;
  await must("tar", ["-czf", join(release, archive), "-C", staging, program, "LICENSE"]);
  sums += `${sha256(Deno.readFileSync(join(release, archive)))}  ${archive}\n`;
  console.error(`Built dist/release/${archive}`);
}
Deno.writeTextFileSync(join(release, "SHA256SUMS"), sums);
remove(staging);
