// The page's address: a path that picks the view, then its filters.

export const pathOfAddress = (): string => location.hash.split("?")[0] ?? "";

export const queryOf = (): URLSearchParams => new URLSearchParams(location.hash.split("?")[1]);
