/** Splits a command line at white space. Quotes group; nothing else is special, and nothing is expanded. */
export const wordsOf = (line: string): string[] =>
  (line.match(/(?:[^\s"']|"[^"]*"?|'[^']*'?)+/g) ?? []).map((word) => word.replace(/"([^"]*)"?|'([^']*)'?/g, "$1$2"));

/** As a shell reads it back, whatever it holds. */
export const quotedWord = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

export const shellWord = (text: string): string => /^[\w./:=,@-]+$/.test(text) ? text : quotedWord(text);
