// Every bound on untrusted input. docs/reference.md lists them.

const MIB = 1024 * 1024;

export const LIMITS = {
  fileBytes: 64 * MIB,
  yamlBytes: 4 * MIB,
  sourceBytes: 4 * MIB,
  entryBytes: 4 * MIB,
  runCommits: 250,
  messageBytes: MIB,
  nesting: 64,
  markersInFile: 5000,
  markdownBlocks: 100_000,
  jsonStrings: 6_000_000,
  jsonValues: 250_000,
  aliasedValues: 100_000,
  anchorLength: 200,
  findingsPrinted: 1000,
  briefBytes: MIB,
  answerBytes: 16 * MIB,
} as const;

/** The reason given for input past one of the size limits. */
export function tooLarge(limit: number): string {
  return `larger than the limit of ${limit / MIB} MiB`;
}
