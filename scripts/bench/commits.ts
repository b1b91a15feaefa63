// Generated work for the verdicts check: a staged change with its message, and a long history.

import { createHash } from "node:crypto";
import { renderTrailer } from "../../lib/checks/verdicts/message/grammar.ts";
import { signedPart } from "../../lib/checks/verdicts/token/token.ts";
import type { FileChange } from "../../lib/git/change.ts";
import { exactDigest, patchDigest } from "../../lib/signing/change_digests.ts";
import { encodeText } from "../../lib/text/encoding.ts";
import { gitPathOf } from "../../lib/text/git_path.ts";
import { type Site, writeFiller } from "./site.ts";

export const CONFIG = `verdicts:
  tokens: bound
  gates:
    - name: standards
    - { name: tests, paths: [checks] }
    - { name: prose, paths: [docs] }
`;
const AREAS = ["code", "checks", "docs"];
const FILES_PER_AREA = 300;

interface Edit {
  readonly path: string;
  readonly before: string;
  readonly after: string;
}

const blobId = (text: string): string => createHash("sha1").update(`blob ${text.length}\0${text}`).digest("hex");

/** A message with a real token for each gate that the edits touch. */
async function messageFor(site: Site, edits: readonly Edit[]): Promise<string> {
  const blobs = new Map(edits.flatMap(({ before, after }) => [before, after]).map((text) => [blobId(text), text]));
  const read = (id: string): Promise<Uint8Array> => Promise.resolve(encodeText(blobs.get(id) ?? ""));
  const files = edits.map(({ path, before, after }): FileChange => (
    { path: gitPathOf(path), oldMode: "100644", oldId: blobId(before), newMode: "100644", newId: blobId(after) }
  ));
  let message = `fix: ${site.words(5)}\n\n${site.words(10)}\n${site.words(10)}\n\n`;
  for (const [gate, prefix] of Object.entries({ standards: "", tests: "checks/", prose: "docs/" })) {
    const change = { merged: [], files: files.filter(({ path }) => path.startsWith(prefix)) };
    if (change.files.length === 0) continue;
    const fields = {
      reviewer: `bot-${site.below(3)}`,
      major: 0,
      moderate: site.below(3),
      minor: site.below(4),
      resets: 0,
    };
    const digests = { exact: exactDigest(gate, fields, change), patch: await patchDigest(gate, fields, change, read) };
    message += `${renderTrailer(gate, { ...fields, token: signedPart(digests) })}\n`;
  }
  return message;
}

/** Leaves a change to three gates staged, and its message in .git/message. */
export async function generateStaged(site: Site, trackedFiles: number): Promise<void> {
  const edits = AREAS.map((area) => ({ path: `${area}/a.txt`, before: "before\n", after: "after\n" }));
  writeFiller(site, trackedFiles - edits.length - 1);
  site.write("countersign.yaml", CONFIG);
  for (const { path, before } of edits) site.write(path, before);
  await site.commitAll();
  for (const { path, after } of edits) site.write(path, after);
  await site.git(["add", ...AREAS]);
  site.write(".git/message", await messageFor(site, edits));
}

/** Tags a first commit `base`, and adds reviewed commits of one to three files each. */
export async function generateHistory(site: Site, commits: number): Promise<void> {
  const pathOf = (area: string, index: number): string => `${area}/d${index % 20}/f${index}.txt`;
  const texts = new Map<string, string>();
  for (const area of AREAS) {
    for (let index = 0; index < FILES_PER_AREA; index++) texts.set(pathOf(area, index), `${site.words(8)}\n`);
  }
  for (const [path, text] of [...texts, ["countersign.yaml", CONFIG] as const]) site.write(path, text);
  await site.git(["tag", "base", await site.commitAll()]);

  const data = (text: string): string => `data ${text.length}\n${text}\n`;
  const stream: string[] = [];
  for (let index = 0; index < commits; index++) {
    const edits = AREAS.slice(0, 1 + site.below(3)).map((area) => {
      const path = pathOf(area, site.below(FILES_PER_AREA));
      const edit = { path, before: texts.get(path) ?? "", after: `${site.words(8)} ${index}\n` };
      texts.set(path, edit.after);
      return edit;
    });
    stream.push(
      `commit refs/heads/main\ncommitter Fixture <fixture@example.com> ${1772445600 + index * 1800} +0000\n`,
      data(await messageFor(site, edits)),
      index === 0 ? "from refs/tags/base\n" : "",
      ...edits.map(({ path, after }) => `M 100644 inline ${path}\n${data(after)}`),
    );
  }
  await site.git(["fast-import", "--quiet"], stream.join(""));
  await site.git(["repack", "-qadf"]);
  await site.git(["reset", "-q", "--hard"]);
}
