// Generated work for the ledger: a long squash-merged history, with one entry for each request.

import { createHash } from "node:crypto";
import { join } from "node:path";
import { countsOf } from "../../lib/checks/verdicts/records/remarks.ts";
import { bucketOf } from "../../lib/coverage/bucket.ts";
import type { Entry } from "../../lib/coverage/entries.ts";
import type { FileChange } from "../../lib/git/change.ts";
import { LEDGER_BRANCH } from "../../lib/ledger/branch/refs.ts";
import { statementOf } from "../../lib/ledger/entry.ts";
import { fileInBucket } from "../../lib/ledger/file_names.ts";
import { exactDigest, patchDigest } from "../../lib/signing/change_digests.ts";
import { envelopeText, signedText } from "../../lib/signing/envelope.ts";
import { LEDGER_NAMESPACE } from "../../lib/signing/namespaces.ts";
import { fingerprintOf, KEY_TYPE, signedBytes, wire } from "../../lib/signing/sshsig.ts";
import { sha256 } from "../../lib/text/digest.ts";
import { byteString, encodeText } from "../../lib/text/encoding.ts";
import { gitPathOf } from "../../lib/text/git_path.ts";
import { must } from "../programs.ts";
import type { Site } from "./site.ts";

const CONFIG = `version: 2
ledger: { signers: signers, witnesses: [ci] }
verdicts:
  gates: [standards]
reviewer: { name: ci, command: [sh, -c, 'cat >/dev/null; echo {\\"findings\\":[]}'] }
`;
/** The key that the CI jobs sign with. */
export const KEY_FILE = ".git/ci-key";
const FIRST_REQUEST = 1000;
const FILES = 900;
const LINES = 20;
const START = 1772445600;

const blobId = (text: string): string => createHash("sha1").update(`blob ${text.length}\0${text}`).digest("hex");
const data = (text: string): string => `data ${text.length}\n${text}\n`;

/** Signs in process, as ssh-keygen does: ten thousand runs of that would take minutes. */
async function signer(): Promise<{ line: string; seal(entry: Entry): Promise<string> }> {
  const pair = await crypto.subtle.generateKey("Ed25519", true, ["sign", "verify"]);
  if (!("publicKey" in pair)) throw new Error("no key pair");
  const key = byteString(new Uint8Array(await crypto.subtle.exportKey("raw", pair.publicKey)));
  const blob = wire(KEY_TYPE) + wire(key);
  return {
    line: `bot ${KEY_TYPE} ${btoa(blob)}\n`,
    async seal(entry) {
      const payload = JSON.stringify(statementOf(entry));
      const signed = signedBytes(LEDGER_NAMESPACE, signedText(payload, payload.length));
      const signature = byteString(new Uint8Array(await crypto.subtle.sign("Ed25519", pair.privateKey, signed)));
      const fields = [blob, LEDGER_NAMESPACE, "", "sha512", wire(KEY_TYPE) + wire(signature)];
      const body = btoa(`SSHSIG\0\0\0\x01${fields.map(wire).join("")}`);
      const armored = `-----BEGIN SSH SIGNATURE-----\n${body}\n-----END SSH SIGNATURE-----\n`;
      return envelopeText(encodeText(payload), armored, fingerprintOf(key));
    },
  };
}

interface Edit {
  readonly path: string;
  readonly before: string;
  readonly after: string;
}

async function digestsOf(edits: readonly Edit[]): Promise<{ exact: string; patch: string; bucket: number }> {
  const blobs = new Map(edits.flatMap(({ before, after }) => [before, after]).map((text) => [blobId(text), text]));
  const files = edits.map(({ path, before, after }): FileChange => (
    { path: gitPathOf(path), oldMode: "100644", oldId: blobId(before), newMode: "100644", newId: blobId(after) }
  ));
  const change = { files, merged: [] };
  const patch = await patchDigest("standards", null, change, (id) => Promise.resolve(encodeText(blobs.get(id) ?? "")));
  return { exact: exactDigest("standards", null, change), patch, bucket: bucketOf("standards", files) };
}

/**
 * Squashes of one to three files each on main, and one more request on `topic`. Every tenth was reviewed before main
 * changed the end of its files, and so fits by its patch digest alone. With `isEmpty` the ledger holds no entry.
 */
export async function generateLedger(site: Site, requests: number, isEmpty = false): Promise<void> {
  const { line, seal } = await signer();
  const pathOf = (index: number): string => `code/d${index % 20}/f${index}.txt`;
  const texts = new Map<string, string>();
  for (let index = 0; index < FILES; index++) {
    texts.set(pathOf(index), Array.from({ length: LINES }, (_, at) => `${at} ${site.words(6)}\n`).join(""));
  }
  await must("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-C", "", "-f", join(site.dir, KEY_FILE)]);
  const signers = `${line}ci ${Deno.readTextFileSync(join(site.dir, `${KEY_FILE}.pub`))}`;
  for (const [path, text] of [...texts, ["countersign.yaml", CONFIG], ["signers", signers]] as const) {
    site.write(path, text);
  }
  const root = await site.commitAll();

  const header = (branch: string, index: number): string =>
    `commit refs/heads/${branch}\ncommitter Fixture <fixture@example.com> ${START + index * 1800} +0000\n`;
  const history: string[] = [];
  const reviewed = [];
  for (let index = 0; index <= requests; index++) {
    const paths = new Set(Array.from({ length: 1 + site.below(3) }, () => pathOf(site.below(FILES))));
    const edits = [...paths].map((path) => {
      const before = texts.get(path) ?? "";
      return { path, before, after: before.replace(/^.*/, `${site.words(6)} ${index}`) };
    });
    for (const { path, after } of edits) texts.set(path, after);
    const asReviewed = (text: string): string => index % 10 === 5 ? `${text}older\n` : text;
    reviewed.push(
      await digestsOf(
        edits.map(({ path, before, after }) => ({ path, before: asReviewed(before), after: asReviewed(after) })),
      ),
    );
    history.push(
      header(index < requests ? "main" : "topic", index),
      data(`${site.words(5)} (#${index + 1})\n\n${site.words(10)}\n`),
      index === 0 ? `from ${root}\n` : index === requests ? "from refs/heads/main\n" : "",
      ...edits.map(({ path, after }) => `M 100644 inline ${path}\n${data(after)}`),
    );
  }
  await site.git(["fast-import", "--quiet"], history.join(""));

  const ids = (await site.git(["rev-list", "--reverse", "topic"])).split("\n");
  const ledger = [header(LEDGER_BRANCH, 0), data("Start the ledger\n")];
  for (const [index, { exact, patch, bucket }] of isEmpty ? [] : reviewed.entries()) {
    const findings = Array.from(
      { length: site.below(3) },
      () => ({ severity: "minor", message: site.words(12) } as const),
    );
    const text = await seal({
      kind: "verdict",
      gate: "standards",
      exact,
      patch,
      base: ids[index] ?? null,
      head: blobId(exact),
      request: String(FIRST_REQUEST + index),
      target: "main",
      to_default: true,
      seen: [{ branch: "main", commit: ids[index] ?? "" }],
      follows: null,
      reviewer: "bot",
      ...countsOf(findings),
      findings,
      reason: null,
      rubric: sha256(""),
      unread: [],
      paths: [],
      plan_issues: [],
      time: new Date((START + index * 1800) * 1000).toISOString(),
    });
    ledger.push(
      header(LEDGER_BRANCH, index),
      data("Record a verdict\n"),
      `M 100644 inline ${fileInBucket(bucket, text)}\n`,
      data(text),
    );
  }
  await site.git(["fast-import", "--quiet"], ledger.join(""));
  await site.git(["repack", "-qadf"]);
  await site.git(["reset", "-q", "--hard"]);
}

/** Commits that git itself can verify. */
export async function generateSignedCommits(site: Site, count: number): Promise<void> {
  await must("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-C", "", "-f", join(site.dir, KEY_FILE)]);
  site.write(".git/signers", `fixture@example.com ${Deno.readTextFileSync(join(site.dir, `${KEY_FILE}.pub`))}`);
  await site.git(["config", "gpg.format", "ssh"]);
  await site.git(["config", "gpg.ssh.allowedSignersFile", ".git/signers"]);
  for (let index = 0; index < count; index++) {
    await site.git(["commit", "-q", "--allow-empty", `-S${KEY_FILE}`, "-m", site.words(5)]);
  }
}
