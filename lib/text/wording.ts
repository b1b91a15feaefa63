// The small pieces that messages are made of.

export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${count} ${count === 1 ? noun : plural}`;

export const clipped = (text: string, length = 120): string =>
  text.length <= length ? text : `${text.slice(0, length - 1).toWellFormed()}…`;

/** Names joined by commas; a long list ends in how many were left out. */
export function listed(names: readonly string[], most = 8): string {
  const shown = names.slice(0, most).join(", ");
  return names.length > most ? `${shown} and ${names.length - most} more` : shown;
}

export const shortId = (commit: string): string => commit.slice(0, 10);

/** An order that no locale moves. */
export const byText = (a: string, b: string): number => a < b ? -1 : a > b ? 1 : 0;

export const givenRootNote = (root: string): string =>
  `trust begins at ${root}, as the caller asked: it and its ancestors are unverified`;
