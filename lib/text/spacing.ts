/** A text with each run of white space as one space, so that wrapping it anew is no change. */
export const singleSpaced = (text: string): string => text.trim().split(/\s+/).join(" ");
