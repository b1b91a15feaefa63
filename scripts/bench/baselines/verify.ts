// Verifies 10,000 signatures on one core, and does nothing else.

const pair = await crypto.subtle.generateKey("Ed25519", true, ["sign", "verify"]);
if (!("publicKey" in pair)) throw new Error("no key pair");
const message = new Uint8Array(100);
const signature = await crypto.subtle.sign("Ed25519", pair.privateKey, message);
for (let count = 0; count < 10_000; count++) {
  if (!await crypto.subtle.verify("Ed25519", pair.publicKey, signature, message)) throw new Error("it does not fit");
}
