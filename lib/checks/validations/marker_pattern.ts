// The text by which a file shows that it may hold a marker.

/** SAGE marks a test with an attribute. */
export const SAGE_MARKER = "sage::test";

const MARKERS = [
  /\{(?:anchor|test|spec)\}`/.source,
  SAGE_MARKER,
  /<!--\s*end anchor/.source,
  /(?:\/\/|[#*;%]|--)[ \t]?[ \t]?>>[ \t\r]*(?:\*\/|-->|$)/.source,
];
export const MARKER = new RegExp(MARKERS.join("|"), "m");
/** Git searches bytes, so it also has to name the files in UTF-16. */
export const MARKER_OR_WIDE = new RegExp(`${MARKER.source}|^\\xff\\xfe|^\\xfe\\xff`);
