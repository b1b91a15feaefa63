// What parsing a file gave, kept by its content. The open project keeps one, and saves it.

export interface Cache {
  /** What `compute` gives for this content of the file at `path`. The value must survive JSON. */
  through<T>(kind: string, path: string, content: string, compute: () => T | Promise<T>): Promise<T>;
}

export const NO_CACHE: Cache = {
  through: (_kind, _path, _content, compute) => Promise.resolve(compute()),
};
