// Work that is done when first asked for, and once.

export function once<T>(make: () => T): () => T {
  let made: { value: T } | undefined;
  return () => (made ??= { value: make() }).value;
}

/** `idOf` is for keys that are a new object each time, as syntax nodes are. */
export function memoized<K, T>(make: (key: K) => T, idOf: (key: K) => unknown = (key) => key): (key: K) => T {
  const made = new Map<unknown, { value: T }>();
  return (key) => {
    const id = idOf(key);
    let entry = made.get(id);
    if (!entry) made.set(id, entry = { value: make(key) });
    return entry.value;
  };
}
