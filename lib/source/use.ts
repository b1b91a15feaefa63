// A dotted name that code uses.

export interface Use {
  /** A `member` belongs to something unknown. A `parameter` is one that a test runner may fill in by its name. */
  readonly kind: "name" | "member" | "parameter";
  readonly parts: readonly string[];
  readonly as: "value" | "call" | "type";
  /** It is the `&self` of a method's head, and the method has no other use of all of `self`. */
  readonly isReceiver?: true;
}

/** As people are shown it. */
export const dottedName = ({ kind, parts }: Use): string => `${kind === "member" ? "." : ""}${parts.join(".")}`;

const ENDINGS = { value: "", call: "(", type: ":" };

/** One text for each use. Stored records hold digests of these, so the spelling cannot change. */
export const keyOfUse = (use: Use): string =>
  `${use.kind === "parameter" ? "=" : ""}${dottedName(use)}${ENDINGS[use.as]}`;
