// Writes dist/release/: an archive for each platform this machine can build, their sums, the digest of their source,
// and the install script.
//
//   --all             a platform that cannot be built is an error
//   --url URL         where the archives will be published; default: this version's release, in GitHub Actions
//   --older-runtime   where the pinned runtime cannot be downloaded, this machine's archive gets the older one

import { join } from "node:path";
import { parseArgs } from "node:util";
import { remove } from "../lib/runtime/files.ts";
import { type BuildOrigin, RELEASE_TARGET } from "../lib/runtime/provenance.ts";
import { VERSION } from "../lib/runtime/version.ts";
import { sha256 } from "../lib/text/digest.ts";
import { buildOnOlderRuntime, bundleProgram, compile } from "./build.ts";
import { notices } from "./notices.ts";
import { must, ROOT } from "./programs.ts";
import { sourceProvenance } from "./provenance.ts";

const TARGETS = [
  RELEASE_TARGET,
  "aarch64-unknown-linux-gnu",
  "x86_64-apple-darwin",
  "aarch64-apple-darwin",
  "x86_64-pc-windows-msvc",
];

const { values: flags } = parseArgs({
  args: Deno.args,
  options: { all: { type: "boolean" }, "older-runtime": { type: "boolean" }, url: { type: "string" } },
});

const repository = Deno.env.get("GITHUB_REPOSITORY");
const url = flags.url?.replace(/\/$/, "") ??
  (repository && `${Deno.env.get("GITHUB_SERVER_URL")}/${repository}/releases/download/v${VERSION}`);
if (!url) console.error("Without --url, the workflows that these binaries write build countersign from its source.");

/** The sum of the binary that CI runs, once that is built. */
let pinned: string | null = null;

async function compiled(output: string, target: string): Promise<boolean> {
  const from: BuildOrigin | null = url && (pinned || target === RELEASE_TARGET)
    ? { kind: "release", url, sha256: pinned }
    : sourceProvenance();
  if (await compile(await bundleProgram(from), output, target)) return true;
  if (target !== Deno.build.target || !flags["older-runtime"]) return false;
  await buildOnOlderRuntime(output, from);
  return true;
}

const [release, staging] = [join(ROOT, "dist/release"), join(ROOT, "build/staging")];
remove(release);
for (const directory of [release, staging]) Deno.mkdirSync(directory, { recursive: true });
Deno.copyFileSync(join(ROOT, "LICENSE"), join(staging, "LICENSE"));
Deno.writeTextFileSync(join(staging, "NOTICES"), notices());
Deno.copyFileSync(join(ROOT, "scripts/install.sh"), join(release, "install.sh"));

let sums = "";
for (const target of TARGETS) {
  const program = target.includes("windows") ? "countersign.exe" : "countersign";
  if (!await compiled(join(staging, program), target)) {
    console.error(`Skipped ${target}: its runtime cannot be downloaded here.`);
    if (flags.all) Deno.exit(1);
    continue;
  }
  if (target === RELEASE_TARGET) pinned = sha256(Deno.readFileSync(join(staging, program)));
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
