import assert from "node:assert/strict";
import { ownBytes } from "../../lib/runtime/own_bytes.ts";
import { sha256 } from "../../lib/text/digest.ts";

Deno.test("bytes of the binary are handed out only if they are those that were built in", () => {
  const start = new Uint8Array(8);
  using binary = Deno.openSync(Deno.execPath());
  binary.readSync(start);
  const place = { offset: 2, length: 6, digest: sha256(start.subarray(2)) };
  assert.deepEqual(ownBytes(place), start.slice(2));
  for (const offset of [3, binary.statSync().size]) {
    assert.throws(() => ownBytes({ ...place, offset }), { name: "Refusal", message: /start it again/ });
  }
});
