// `cs1.<exact>.<patch>[.<signature>]`: digests that bind a verdict to a change. docs/tokens.md has the encoding.

import { TOKEN_NAMESPACE } from "../../../signing/namespaces.ts";
import { fromCompact, type Signed } from "../../../signing/sshsig.ts";

export interface Token {
  readonly exact: string;
  readonly patch: string;
  readonly signature: string | null;
}

export const isOurs = (token: string): boolean => token.startsWith("cs1.");

export function parseToken(token: string): Token | null {
  const [, exact, patch, signature = null] = /^cs1\.([\w-]{32})\.([\w-]{32})(?:\.(\S+))?$/.exec(token) ?? [];
  return exact && patch ? { exact, patch, signature } : null;
}

/** The token less its signature, which is what the signature covers. */
export const signedPart = ({ exact, patch }: Pick<Token, "exact" | "patch">): string => `cs1.${exact}.${patch}`;

/** What a token's signature vouches for; null when it has none. */
export function signedIn(token: Token): Signed | null {
  if (token.signature === null) return null;
  return { namespace: TOKEN_NAMESPACE, message: signedPart(token), signature: fromCompact(token.signature) };
}
