// A search that reads only the versions of files that no earlier one has read.

/** Versions, each list joined by spaces. */
export interface Searched {
  readonly matching: string;
  readonly others: string;
}

/** It keeps one answer under each name. */
export interface SearchMemory {
  recall(name: string, question: string): Searched | null;
  note(name: string, question: string, searched: Searched): void;
}

/** Past this many, naming the files to git costs more than searching them all. */
const MOST_NAMED = 200;

export interface Search {
  readonly name: string;
  readonly question: string;
  /** By path. */
  readonly versions: ReadonlyMap<string, string>;
  /** Of these paths, or of all. Null when it cannot tell. */
  among(paths?: readonly string[]): Promise<readonly string[] | null>;
}

/** The matching files among those that have a version. */
export async function rememberedSearch(
  memory: SearchMemory,
  { name, question, versions, among }: Search,
): Promise<string[] | null> {
  const known = memory.recall(name, question);
  const [matching, others] = [new Set(known?.matching.split(" ")), new Set(known?.others.split(" "))];
  const found: string[] = [];
  const unseen: string[] = [];
  versions.forEach((version, path) => {
    if (matching.has(version)) found.push(path);
    else if (!others.has(version)) unseen.push(path);
  });
  if (unseen.length === 0) return found;
  // A name that is not UTF-8 cannot be passed on.
  const isNamable = unseen.length <= MOST_NAMED && !unseen.some((path) => path.includes("\ufffd"));
  const fresh = await among(isNamable ? unseen : undefined);
  if (fresh === null) return null;
  const all = new Set([...found, ...fresh]);
  const listed = (matches: boolean): string =>
    [...versions].filter(([path]) => all.has(path) === matches).map(([, version]) => version).join(" ");
  memory.note(name, question, { matching: listed(true), others: listed(false) });
  return [...all];
}
