/** Splits a command line at white space. Quotes group; nothing else is special, and nothing is expanded. */
export const wordsOf = (line: string): string[] =>
  (line.match(/(?:[^\s"']|"[^"]*"?|'[^']*'?)+/g) ?? []).map((word) => word.replace(/"([^"]*)"?|'([^']*)'?/g, "$1$2"));
