// A DSSE envelope round a JSON statement, with one OpenSSH signature.

import * as z from "zod/mini";
import { decodeBase64, toBase64 } from "../text/digest.ts";
import { encodeText, type Fault, fromByteString, lossyText } from "../text/encoding.ts";
import { prettyJson } from "../text/json.ts";
import { sign, type SigningKey } from "./sign.ts";
import { fingerprintOf, readArmored, verifySignature } from "./sshsig.ts";

const PAYLOAD_TYPE = "application/vnd.in-toto+json";

const envelopeSchema = z.object({
  payloadType: z.literal(PAYLOAD_TYPE),
  payload: z.string(),
  signatures: z.tuple([z.object({ sig: z.string() })]),
});

/** What DSSE signs: its pre-authentication encoding. */
export const signedText = (payload: string, bytes: number): string =>
  `DSSEv1 ${PAYLOAD_TYPE.length} ${PAYLOAD_TYPE} ${bytes} ${payload}`;

export function envelopeText(payload: Uint8Array, armored: string, keyid: string): string {
  const signatures = [{ keyid, sig: toBase64(encodeText(armored)) }];
  return prettyJson({ payloadType: PAYLOAD_TYPE, payload: toBase64(payload), signatures });
}

/** The envelope's text, and the fingerprint of the key. */
export async function seal(
  statement: unknown,
  namespace: string,
  signingKey: SigningKey,
): Promise<{ text: string; key: string }> {
  const payload = JSON.stringify(statement);
  const bytes = encodeText(payload);
  const { armored, key } = await sign(namespace, signedText(payload, bytes.length), signingKey);
  return { text: envelopeText(bytes, armored, fingerprintOf(key)), key: fingerprintOf(key) };
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The statement, its text, and the fingerprint of the key. Whether that key counts is the caller's question. */
export async function unseal(
  bytes: Uint8Array,
  namespace: string,
): Promise<{ statement: unknown; payload: string; key: string } | Fault> {
  const envelope = envelopeSchema.safeParse(jsonIn(lossyText(bytes))).data;
  const payload = envelope && decodeBase64(envelope.payload);
  const armored = envelope && decodeBase64(envelope.signatures[0].sig);
  if (!payload || !armored) return { fault: "it is not a DSSE envelope with one signature" };
  const { key, signature } = readArmored(armored) ?? {};
  if (!key || !signature) return { fault: "its signature is not an Ed25519 SSH signature" };
  const text = fromByteString(payload);
  const signed = { namespace, message: signedText(text, payload.length), signature };
  if (!await verifySignature(key, signed)) return { fault: "its signature does not fit: it was edited" };
  return { statement: jsonIn(text), payload: text, key: fingerprintOf(key) };
}
