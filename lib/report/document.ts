// The one file: data, script and style, under a policy that allows those two and nothing else.

import { embedded } from "../runtime/embedded.ts";
import { sha256, toBase64 } from "../text/digest.ts";
import { lossyText } from "../text/encoding.ts";
import type { Report } from "./model.ts";

/** Past this many characters the data is stored gzipped. */
const PLAIN_LIMIT = 12_000_000;

async function dataElement(report: Report): Promise<string> {
  // No `<` can end the element, and no marker in quoted source can make this file a site of its anchor.
  const json = JSON.stringify(report).replaceAll("<", "\\u003c").replace(
    /\{(?=(?:anchor|test|spec)\})|:(?=:test)|>(?=>)/g,
    (char) => `\\u00${char.charCodeAt(0).toString(16)}`,
  );
  if (json.length <= PLAIN_LIMIT) return `<script id="data" type="application/json">${json}</script>`;
  const packed = await new Response(new Blob([json]).stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
  return `<script id="data" type="application/gzip">${toBase64(new Uint8Array(packed))}</script>`;
}

export async function renderPage(report: Report): Promise<string> {
  const script = lossyText(await embedded("page.js"));
  const style = lossyText(await embedded("page.css"));
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${sha256(script, "base64")}'`,
    `style-src 'sha256-${sha256(style, "base64")}'`,
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="countersign">
<meta name="referrer" content="no-referrer">
<link rel="icon" href="data:,">
<title>Review audit</title>
<style>${style}</style>
</head>
<body>
<noscript><p>${report.summary}. The rest of this report needs JavaScript.</p></noscript>
${await dataElement(report)}
<script type="module">${script}</script>
</body>
</html>
`;
}
