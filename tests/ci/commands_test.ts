import assert from "node:assert/strict";
import { parser as commonMark } from "@lezer/markdown";
import * as fc from "fast-check";
import { commandsIn } from "../../lib/ci/commands.ts";
import { asCode, asProse, mentionOf } from "../../lib/ci/markdown.ts";

const read = (body) =>
  commandsIn({ body, link: "x#c-1", isOwn: false }).map(({ verb, operand, reason, isQuoted }) =>
    isQuoted ? "quoted" : [verb, operand, reason]
  );

Deno.test("a command is read as people type it", () => {
  for (
    const body of [
      "/countersign dispute F1 It is safe.",
      "\uFEFF/Countersign Dispute f1: It is safe.\r\n",
      "I disagree.\r\n\r\n  /countersign\u00a0dispute  `F1`\r\nIt is safe.",
      "> /countersign dispute F1 REASON\n\n/countersign dispute F1 It is safe.",
    ]
  ) assert.deepEqual(read(body), [["dispute", "f1", "It is safe."]], body);
});

Deno.test("a reason runs to the next command, and may hold code", () => {
  assert.deepEqual(
    read("/countersign dispute F1 See:\n```\n/countersign review\n```\n/countersign overrule F2 Fine."),
    [
      ["dispute", "f1", "See:\n```\n/countersign review\n```"],
      ["overrule", "f2", "Fine."],
    ],
  );
});

Deno.test("a command in a quote, a list, code or HTML is only quoted", () => {
  const command = "/countersign waive 0123456789ab Why";
  const around = [
    "> X",
    "> Said:\nX",
    "```\nX\n```",
    "~~~\nX",
    "    X",
    "`X`",
    "`a\nX`",
    "- X",
    "1. X",
    "<!--\n\nX\n-->",
    "<blockquote>\n\nX",
  ];
  for (const form of around) assert.deepEqual(read(form.replace("X", command)), ["quoted"], form);
  for (const body of [`Try ${command}`, "/countersign.yaml is wrong", "/countersign/ledger is too"]) {
    assert.deepEqual(read(body), [], body);
  }
});

Deno.test("a finding's text mentions nobody, links nothing, and is no command", () => {
  const pieces = [
    "@all",
    "closes #1",
    "![a](http://x/y)",
    "<img src=x>",
    "\n/merge",
    "`",
    "``",
    "\\",
    "<!-- countersign: summary -->",
    "www.x.org",
    "GH-1",
    "!2",
    "*",
    "_",
    "[",
    "&#64;",
    " ",
    "a",
    "\n> ",
  ];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((all) => all.join(""));
  fc.assert(
    fc.property(texts, (text) => {
      for (const shown of [asProse(text), asCode(text)]) {
        assert.doesNotMatch(shown, /\n|@[a-z]|[#!]\d|:\/\/|\bwww\.|\bGH-1|<!--|(?<!\S)\/[a-z]/);
        commonMark.parse(`Ours ${shown}`).iterate({
          enter: ({ name }) => assert.match(name, /^(?:Document|Paragraph|Escape|InlineCode|CodeMark|Entity)$/, shown),
        });
      }
    }),
    { seed: 1, numRuns: 3000 },
  );
  assert.equal(asProse("Use `max_tries`, not retry_count."), "Use `max_tries`, not retry_count.");
  assert.deepEqual(["@a-b#12", "@a @all", "lead"].map(mentionOf), ["@a-b", "`@\u2060a @\u2060all`", "`lead`"]);
});
