// Work that is done when first asked for, and once.

export function once<T>(make: () => T): () => T {
  let made: { value: T } | undefined;
  return () => (made ??= { value: make() }).value;
}

export function memoized<K, T>(make: (key: K) => T): (key: K) => T {
  const made = new Map<K, { value: T }>();
  return (key) => {
    let entry = made.get(key);
    if (!entry) made.set(key, entry = { value: make(key) });
    return entry.value;
  };
}
