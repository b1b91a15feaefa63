// The verifier, held to `ssh-keygen -Y verify`.

import assert from "node:assert/strict";
import { parseSigners, signerOf } from "../../lib/signing/signers.ts";
import { readArmored } from "../../lib/signing/sshsig.ts";
import { newKey, Project, testSlow } from "../support/project.ts";
import { fc, runs } from "../support/property.ts";

testSlow("a signature is accepted exactly when ssh-keygen accepts it", async () => {
  const [key, other, ecdsa] = [newKey(), newKey(), newKey("ecdsa")];
  const [exact, patch] = ["e".repeat(32), "p".repeat(32)];
  const project = new Project({ data: `cs1.${exact}.${patch}` });
  for (const namespace of ["countersign", "git"]) {
    project.sh(`ssh-keygen -q -Y sign -n ${namespace} -f ${key.file} < data > ${namespace}.sig`);
  }

  const often = (usual, ...rest) => fc.oneof(fc.constant(usual), fc.constantFrom(...rest));
  const principals = often(
    "bot@ci",
    "*",
    "bot@*",
    "b?t@ci",
    "x,bot@ci",
    "*,!bot@ci",
    "!x",
    "BOT@ci",
    "bot",
    '"bot@ci"',
    '"a b,bot@ci"',
    "#bot@ci",
    "#,bot@ci",
    `${"x".repeat(1023)},bot@ci`,
    "*@*i",
    " bot@ci",
  );
  const option = fc.constantFrom(
    'namespaces="countersign"',
    'NAMESPACES="git,count*"',
    'namespaces="git"',
    'namespaces="*,!countersign"',
    "namespaces=countersign",
    'valid-after="20260301Z"',
    'valid-after="20260302100000Z"',
    'valid-after="20260302100001Z"',
    'valid-before="202603021000Z"',
    'valid-before="20260302095959Z"',
    'valid-before="20270101"',
    'valid-before="2027"',
    'valid-after="20261301"',
    "cert-authority",
    "unknown",
  );
  const options = fc.array(option, { maxLength: 2 }).map((list) => list.join(","));
  const line = fc.tuple(
    principals,
    options,
    often(key.public, `${key.public} a comment`, other.public, ecdsa.public, "ssh-ed25519 AAAA"),
    often(" ", "\t", "  "),
  )
    .map(([names, options, key, gap]) => [names, options, key].filter(Boolean).join(gap));

  const outcomes = new Set();
  await fc.assert(
    fc.property(
      fc.array(line, { minLength: 1, maxLength: 2 }),
      often("countersign", "countersign", "git"),
      async (lines, namespace) => {
        const text = `${lines.join("\n\n")}\n`;
        const verify =
          `ssh-keygen -Y verify -f allowed -I bot@ci -n countersign -s ${namespace}.sig -O verify-time=20260302100000Z < data`;
        const theirs = project.write({ allowed: text }).sh(verify).code === 0;
        const signature = readArmored(project.read(`${namespace}.sig`))?.signature ?? "";
        const token = { namespace: "countersign", message: `cs1.${exact}.${patch}`, signature };
        const { fault } = await signerOf(
          parseSigners(text),
          "bot@ci",
          token,
          Date.parse("2026-03-02T10:00:00Z") / 1000,
        );
        assert.equal(fault === undefined, theirs, fault);
        outcomes.add(theirs);
      },
    ),
    runs(300),
  );
  assert.equal(outcomes.size, 2);
});
