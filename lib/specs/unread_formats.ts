// Documents that could hold a specification, in formats that are not read.

import { extensionOf, nameOf } from "../text/paths.ts";

const EXTENSIONS = new Set(
  "adoc asciidoc doc docx htm html mdown mdwn mkd odt org pdf qmd rmd rst rtf tex text textile txt typ wiki xhtml"
    .split(" "),
);

/** Build files that only share an extension with plain text. */
const BUILD_FILE = /^(?:CMakeLists|(?:requirements|constraints)[\w.-]*|robots)\.txt$/i;

export const isUnreadDocument = (path: string): boolean =>
  EXTENSIONS.has(extensionOf(path)) && !BUILD_FILE.test(nameOf(path));

/** Where the first anchor marker that starts a paragraph stands; null when there is none. */
export function firstAnchorOffset(text: string): number | null {
  const match = /(?:^|\n[ \t]{0,80}\n|<p>\n?)[ \t]{0,80}(?=\{anchor\}`)/.exec(text);
  return match && match.index + match[0].length;
}
