// What each grammar's tree means: which files it reads, and how its tests look.
//
// Patterns see code with comments blanked and strings emptied. A `head` is an item with its attributes and without
// its bodies.

import { extensionOf } from "../text/paths.ts";

export interface Language {
  readonly extensions: readonly string[];
  /** The head of a test, or of a group of tests. */
  readonly test: RegExp;
  /** The head of a test or group that is switched off, on any condition. */
  readonly skipped?: RegExp;
  /** A statement that switches off the test or group it stands directly in. */
  readonly skips?: RegExp;
  /** The head of a test or group that switches off the others in its file. */
  readonly only?: RegExp;
}

const script = (...extensions: string[]): Language => ({
  extensions,
  test:
    /^(?:await\s+)?(?:[\w$]+\.)*[fx]?(?:it|\w*[tT]est\w*|describe|suite|context|specify|step|scenario|check|assert\w*|expect)\s*[.(`]|^(?:export\s+)?(?:async\s+)?function\s+test|^@test/i,
  skipped:
    /^(?:await\s+)?(?:x(?:it|test|describe|context|specify)\b|[\w$.]{1,80}\.(?:skip|skipIf|runIf|todo|ignore|fixme|fails|failing)\b)|[{,]\s*(?:skip|ignore|todo)\s*(?::(?!\s*false\b)|[,}])(?=[^\]]{0,2000}$)/,
  skips: /^(?:return\s+)?(?:t|this|ctx|context|test)\.(?:skip|fixme)\(\s*(?:""\s*)?\)/,
  only: /^(?:f(?:it|describe)\s*\(|(?:Deno\.)?(?:it|test|describe|suite|context)(?:\.describe)?\.only\b)/,
});

const LANGUAGES = {
  bash: { extensions: ["sh", "bash"], test: /^/, skips: /^(?:skip|startSkipping)\b/ },
  "c-sharp": {
    extensions: ["cs"],
    test: /[[,]\s*[\w.]{0,80}(?:Test|Fact|Theory|Property)/,
    skipped: /[[,]\s*(?:[\w.]{1,80}\.)?(?:Ignore|Explicit)\b|\b(?:Skip|Ignore)\s*=/,
    skips: /^Assert\.(?:Ignore|Inconclusive|Skip)\(/,
  },
  cpp: {
    extensions: ["c", "h", "cc", "cpp", "cxx", "hh", "hpp", "hxx"],
    test: /test|check|assert|scenario|\bmain\b/i,
    skipped: /\bDISABLED_|^#\s*if\s+0\b/,
    skips: /^(?:GTEST_SKIP|SKIP|TEST_IGNORE\w*)\(/,
  },
  go: {
    extensions: ["go"],
    test:
      /^func\s+(?:\([^)]*\)\s*)?(?:Test|Fuzz|Example|Benchmark)|^(?:\w+\.Run|[XPF]?(?:It|Specify|Describe|Context))\(|^var _ = \w*Describe\(/,
    skipped: /^(?:var _ = )?[XP](?:It|Specify|Describe|Context)\(/,
    skips: /^(?:[\w.()]{1,40}\.)?Skip(?:f|Now)?\(/,
  },
  java: {
    extensions: ["java"],
    test: /@[\w.]{0,80}(?:Test|Property|Nested|Theory)|\bvoid\s+test|\bclass\s+\w{0,80}Test/,
    skipped: /@(?:[\w.]{1,80}\.)?(?:Disabled|Ignore|Enabled(?:If|On|For|In))|\benabled\s*=\s*false/,
  },
  javascript: script("js", "mjs", "cjs", "jsx"),
  php: {
    extensions: ["php"],
    test: /\bfunction\s+(?:test|it_)|#\[[\w\\]{0,80}Test\b|^(?:it|test|describe)\(|\bclass\s+\w{0,80}Test/,
    skipped: /->(?:skip\w*|todo)\(/,
    skips: /^(?:\$this->|self::|static::)markTest(?:Skipped|Incomplete)\(/,
  },
  python: {
    extensions: ["py", "pyi"],
    test: /\bdef\s+test|\bclass\s+(?:Test|[^:]{0,200}Test)|^assert\b|@(?:given|scenario|pytest\.mark)\b/,
    skipped: /@(?:[\w.]{1,80}\.)?(?:skip\w*|xfail|expectedFailure)\b/,
    skips:
      /^(?:(?:pytest\.(?:skip|xfail)|self\.skipTest)\(|raise\s+[\w.]{0,80}SkipTest|pytestmark\b[^]*\.(?:skip|xfail)|__test__\s*=\s*False)/,
  },
  ruby: {
    extensions: ["rb", "rake"],
    test:
      /^(?:def\s+test|(?:RSpec\.)?[xf]?(?:it|test|specify|example|scenario|should|describe|context|feature)\b|class\s[^\n]{0,200}Test)/,
    skipped:
      /^(?:RSpec\.)?x(?:it|specify|example|scenario|describe|context)\b|,\s*(?::(?:skip|pending)\b|(?:skip|pending):(?!\s*false))|^(?:it|specify)\s*""\s*$/,
    skips: /^(?:skip|pending|omit)\b(?![^]*\s(?:if|unless)\s)/,
  },
  rust: {
    extensions: ["rs"],
    test:
      /#\[\s*(?!sage::|cfg)[\w:]{0,80}(?:test|quickcheck)|#\[\s*cfg\(test\)\]\s*(?:pub\s+)?mod\b|^\w{0,40}(?:test|quickcheck)\w{0,40}!/,
    skipped: /#\[\s*(?:ignore\b|cfg_attr\([^\]]{0,400},\s*ignore\b|cfg\(\s*(?:any\(\s*\)|false|FALSE)\s*\))/,
  },
  tsx: script("tsx"),
  typescript: script("ts", "mts", "cts"),
} satisfies Record<string, Language>;

export const GRAMMARS: readonly string[] = Object.keys(LANGUAGES);

const BY_EXTENSION = new Map(
  Object.entries(LANGUAGES).flatMap(([grammar, language]) =>
    language.extensions.map((extension) => [extension, { ...language, grammar }])
  ),
);

export const languageOf = (path: string): Language & { readonly grammar: string } | undefined =>
  BY_EXTENSION.get(extensionOf(path));
