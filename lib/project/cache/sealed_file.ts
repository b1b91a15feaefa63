// A file under the git directory that only this build, in this clone, believes. Losing or damaging it only costs time.

import type { Repository } from "../../git/repository.ts";
import { buildId } from "../../runtime/embedded.ts";
import { writeAtomically } from "../../runtime/files.ts";
import { sha256 } from "../../text/digest.ts";
import { encodeText, lossyText } from "../../text/encoding.ts";
import { diskReader } from "../../tree/disk.ts";
import { pathToWrite } from "../../tree/path_to_write.ts";

const DIGEST_LENGTH = 64;

/** The inode keeps a file that came with a copied repository from being believed. */
function sealOf({ gitDir }: Repository, body: Uint8Array): string {
  return sha256(`${buildId()} ${Deno.statSync(gitDir).ino} ${sha256(body)}`);
}

export function readSealed(repository: Repository, name: string): string | null {
  const bytes = diskReader(repository.gitDir).read(`countersign/caches/${name}`);
  if ("fault" in bytes) return null;
  const body = bytes.subarray(DIGEST_LENGTH + 1);
  return lossyText(bytes.subarray(0, DIGEST_LENGTH)) === sealOf(repository, body) ? lossyText(body) : null;
}

export function writeSealed(repository: Repository, name: string, body: string): void {
  try {
    writeAtomically(
      pathToWrite(repository.gitDir, `countersign/caches/${name}`),
      `${sealOf(repository, encodeText(body))}\n${body}`,
    );
  } catch {
    // A read-only git directory is no reason to fail a check.
  }
}
