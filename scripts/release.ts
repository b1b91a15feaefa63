// Writes dist/release/: an archive for each platform this machine can build, their sums, the digest of their source,
// and the install script.
//
//   --all             a platform that cannot be built is an error
//   --older-runtime   where the pinned runtime cannot be downloaded, this machine's archive gets the older one

import { join } from "node:path";
import { parseArgs } from "node:util";
import { remove } from "../lib/runtime/files.ts";
import { sha256 } from "../lib/text/digest.ts";
import { buildOnOlderRuntime, bundleProgram, compile } from "./build.ts";
import { notices } from "./notices.ts";
import { must, ROOT } from "./programs.ts";

const TARGETS = [
  "x86_64-unknown-linux-gnu",
  "aarch64-unknown-linux-gnu",
  "x86_64-apple-darwin",
  "aarch64-apple-darwin",
  "x86_64-pc-windows-msvc",
];

const { values: flags } = parseArgs({
  args: Deno.args,
  options: { all: { type: "boolean" }, "older-runtime": { type: "boolean" } },
});

async function compiled(main: string, output: string, target: string): Promise<boolean> {
  if (await compile(main, output, target)) return true;
  if (target !== Deno.build.target || !flags["older-runtime"]) return false;
  await buildOnOlderRuntime(output);
  return true;
}

const [release, staging] = [join(ROOT, "dist/release"), join(ROOT, "build/staging")];
remove(release);
for (const directory of [release, staging]) Deno.mkdirSync(directory, { recursive: true });
Deno.copyFileSync(join(ROOT, "LICENSE"), join(staging, "LICENSE"));
Deno.writeTextFileSync(join(staging, "NOTICES"), notices());
Deno.copyFileSync(join(ROOT, "scripts/install.sh"), join(release, "install.sh"));

const main = await bundleProgram();
let sums = "";
for (const target of TARGETS) {
  const program = target.includes("windows") ? "countersign.exe" : "countersign";
  if (!await compiled(main, join(staging, program), target)) {
    console.error(`Skipped ${target}: its runtime cannot be downloaded here.`);
    if (flags.all) Deno.exit(1);
    continue;
  }
  const archive = `countersign-${target}.tar.gz`;
  await must("tar", ["-czf", join(release, archive), "-C", staging, program, "LICENSE", "NOTICES"]);
  sums += `${sha256(Deno.readFileSync(join(release, archive)))}  ${archive}\n`;
  console.error(`Built dist/release/${archive}`);
}
remove(staging);
if (sums === "") {
  remove(release);
  console.error("Nothing was built. With --older-runtime, this machine's archive is built on the older runtime.");
  Deno.exit(1);
}
Deno.writeTextFileSync(join(release, "SHA256SUMS"), sums);
await must("sh", ["-c", 'scripts/binary --digest >"$0"', join(release, "SOURCE")]);
