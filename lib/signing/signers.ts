// OpenSSH's allowed_signers file, read as `ssh-keygen -Y verify` reads it.

import { decodeBase64 } from "../text/digest.ts";
import { type Fault, toByteString } from "../text/encoding.ts";
import { ed25519Payload, fingerprintOf, KEY_TYPE, type Signed, verifySignature } from "./sshsig.ts";

interface Options {
  namespaces?: string;
  after?: number;
  before?: number;
  authority?: boolean;
}

export interface Signer {
  readonly line: number;
  readonly principals: string;
  /** A line that cannot be used allows nobody, as with ssh-keygen; the reason is kept for whoever it names. */
  readonly entry: Options & { readonly key: string } | Fault;
}

/** `*` and `?`, byte by byte. Only the latest `*` is ever retried. */
export function matchesPattern(text: string, pattern: string): boolean {
  let [at, next, star, resumed] = [0, 0, -1, 0];
  while (at < text.length) {
    if (pattern[next] === "*") [star, resumed] = [next++, at];
    else if (pattern[next] === "?" || pattern[next] === text[at]) [at, next] = [at + 1, next + 1];
    else if (star >= 0) [at, next] = [++resumed, star + 1];
    else return false;
  }
  return !/[^*]/.test(pattern.slice(next));
}

function matchesList(text: string, list: string): boolean {
  const patterns = toByteString(list).split(",");
  if (patterns.some((pattern) => pattern.length >= 1023)) return false;
  const matching = patterns.filter((pattern) => matchesPattern(toByteString(text), pattern.replace(/^!/, "")));
  return matching.length > 0 && !matching.some((pattern) => pattern.startsWith("!"));
}

/** YYYYMMDD[HHMM[SS]], in local time unless Z or UTC follows. */
function secondsOf(text: string): number | null {
  const [, year, month, day, hour = "00", minute = "00", second = "00", utc] =
    /^(\d{4})(\d\d)(\d\d)(?:(\d\d)(\d\d)(\d\d)?)?(Z|UTC)?$/i.exec(text) ?? [];
  const time = Date.parse(`${year}-${month}-${day}T${hour}:${minute}:${second}${utc ? "Z" : ""}`);
  return time > 0 ? time / 1000 : null;
}

function optionsOf(text: string): Options | Fault {
  const options: Options = {};
  const option = /(?:cert-authority|(namespaces|valid-after|valid-before)="([^"]*)")(?:,(?!$)|$)/iy;
  while (option.lastIndex < text.length) {
    const match = option.exec(text);
    if (!match) return { fault: "its options are not ones that ssh-keygen knows" };
    const [name, value = ""] = [match[1]?.toLowerCase(), match[2]];
    const slot = name === "namespaces" ? name : name === "valid-after" ? "after" : "before";
    if (name === undefined) options.authority = true;
    else if (options[slot] !== undefined) return { fault: `it gives ${name} twice` };
    else if (slot === "namespaces") options.namespaces = value;
    else {
      const seconds = secondsOf(value);
      if (seconds === null) return { fault: `its ${name} is not YYYYMMDD[HHMM[SS]][Z]` };
      options[slot] = seconds;
    }
  }
  return (options.after ?? 0) < (options.before ?? Infinity) ? options : { fault: "it ends before it begins" };
}

function entryOf(words: readonly string[]): Signer["entry"] {
  const at = words.indexOf(KEY_TYPE);
  const blob = at === 0 || at === 1 ? decodeBase64(words[at + 1] ?? "") : null;
  const key = blob && ed25519Payload(blob, 32);
  if (!key) return { fault: `it holds no ${KEY_TYPE} key` };
  const options = optionsOf(at === 1 ? words[0] ?? "" : "");
  return "fault" in options ? options : { ...options, key };
}

export function parseSigners(text: string): Signer[] {
  return text.split("\n").flatMap((line, index) => {
    const [principals, ...rest] = line.slice(0, 16384).match(/(?:[^\s"]|"[^"]*"?)+/g) ?? [];
    if (!principals || principals.startsWith("#")) return [];
    return [{ line: index + 1, principals: principals.replaceAll('"', ""), entry: entryOf(rest) }];
  });
}

/** `time` is null where no key's period of validity matters. */
export const hasUsableKey = (text: string, namespace: string, time: number | null): boolean =>
  parseSigners(text).some(({ entry }) => "key" in entry && objection(entry, namespace, time) === null);

function objection(
  { namespaces, after, before, authority }: Options,
  namespace: string,
  time: number | null,
): string | null {
  if (authority) return "is listed as a certificate authority, and certificates are not supported";
  if (namespaces !== undefined && !matchesList(namespace, namespaces)) return `is not for the namespace ${namespace}`;
  if (time === null) return null;
  if (time < (after ?? 0)) return "was not valid yet";
  return time > (before ?? Infinity) ? "was no longer valid" : null;
}

/** The fingerprint of the key, allowed for the reviewer at that time, that made the signature. */
export async function signerOf(
  signers: readonly Signer[],
  reviewer: string,
  signed: Signed,
  time: number,
): Promise<{ key: string } | Fault> {
  let reason = `the signers file lists no key for ${reviewer}`;
  let precise = false;
  for (const { line, entry } of signers.filter(({ principals }) => matchesList(reviewer, principals))) {
    if ("fault" in entry) {
      if (!precise) reason = `line ${line} of the signers file cannot be used: ${entry.fault}`;
    } else if (await verifySignature(entry.key, signed)) {
      const against = objection(entry, signed.namespace, time);
      if (against === null) return { key: fingerprintOf(entry.key) };
      reason = `the key on line ${line} of the signers file ${against}`;
    } else {
      if (!precise) reason = `no key listed for ${reviewer} made this signature`;
      continue;
    }
    precise = true;
  }
  return { fault: reason };
}

export const withoutKeys = (signers: readonly Signer[], fingerprints: readonly string[]): Signer[] =>
  signers.filter(({ entry }) => !("key" in entry && fingerprints.includes(fingerprintOf(entry.key))));

/** The fingerprints of the keys that may sign as one of these reviewers; with none named, as anyone. */
export function keysOf(signers: readonly Signer[], reviewers: readonly string[], namespace: string): Set<string> {
  const keys = new Set<string>();
  for (const { principals, entry } of signers) {
    if ("fault" in entry || objection(entry, namespace, null) !== null) continue;
    if (reviewers.length === 0 || reviewers.some((name) => matchesList(name, principals))) {
      keys.add(fingerprintOf(entry.key));
    }
  }
  return keys;
}
