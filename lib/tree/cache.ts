// Answers that are kept with what they rest on. The open project keeps one cache, and saves it.

export interface Cache {
  /**
   * What `compute` gives for this content of the file at `path`. The value must survive JSON. One that rests on more
   * than that content says so itself, and `holds` tells whether that is still as it was.
   */
  through<T>(
    kind: string,
    path: string,
    content: string,
    compute: () => T | Promise<T>,
    holds?: (known: T) => Promise<boolean>,
  ): Promise<T>;
}

export const NO_CACHE: Cache = {
  through: (_kind, _path, _content, compute) => Promise.resolve(compute()),
};
