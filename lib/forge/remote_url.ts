// What a git remote's URL says about its forge.

export interface RemoteUrl {
  readonly host: string;
  /** Of the forge's web pages. For an SSH remote it is a guess. */
  readonly url: string;
  readonly path: string;
}

/** Null for a folder. */
export function parseRemoteUrl(written: string): RemoteUrl | null {
  const text = written.includes("://") ? written : written.replace(/^([^/:]+):\/?/, "ssh://$1/");
  const url = URL.canParse(text) ? new URL(text) : null;
  if (!url?.hostname || url.protocol === "file:") return null;
  return {
    host: url.hostname.toLowerCase(),
    url: /^https?:$/.test(url.protocol) ? url.origin : `https://${url.hostname}`,
    path: url.pathname.replace(/^\/+|(?:\.git)?\/*$/g, ""),
  };
}
