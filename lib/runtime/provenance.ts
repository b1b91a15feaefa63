// Where a binary came from, as its build recorded that.

/** The platform that CI's jobs run on. */
export const RELEASE_TARGET = "x86_64-unknown-linux-gnu";

export type BuildOrigin =
  /** `url` is the folder with its archives, and `sha256` the sum of the binary for CI, unless this is that one. */
  | { readonly kind: "release"; readonly url: string; readonly sha256: string | null }
  | { readonly kind: "source"; readonly url: string; readonly commit: string; readonly isEdited: boolean };
