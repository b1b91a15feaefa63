// Which forge a job talks to: the one that the flags name, or else the one whose CI it runs in.

import { Refusal } from "../runtime/refusal.ts";
import type { Environment } from "../runtime/shell.ts";
import type { Forge, ForgeAddress } from "./forge.ts";
import { openGitea } from "./gitea.ts";
import { openGitHub } from "./github.ts";
import { openGitLab } from "./gitlab.ts";

type Kind = ForgeAddress["kind"];

export interface ForgeFlags {
  readonly kind?: string;
  readonly url?: string;
  readonly repository?: string;
}

const OPENERS = { github: openGitHub, gitlab: openGitLab, gitea: openGitea };
const KINDS: readonly Kind[] = ["github", "gitlab", "gitea"];
const PUBLIC_URLS: Partial<Record<Kind, string>> = { github: "https://github.com", gitlab: "https://gitlab.com" };

/** Gitea's runner sets GitHub's variables too. GitLab's job token cannot write a note. */
function forgeOfCi(env: Environment): Partial<ForgeAddress> {
  if (env.get("GITLAB_CI")) {
    return {
      kind: "gitlab",
      url: env.get("CI_SERVER_URL"),
      apiUrl: env.get("CI_API_V4_URL"),
      repository: env.get("CI_PROJECT_PATH"),
    };
  }
  if (!env.get("GITHUB_ACTIONS")) return {};
  return {
    kind: env.get("GITEA_ACTIONS") ? "gitea" : "github",
    url: env.get("GITHUB_SERVER_URL"),
    apiUrl: env.get("GITHUB_API_URL"),
    repository: env.get("GITHUB_REPOSITORY"),
    token: env.get("GITHUB_TOKEN"),
  };
}

function webUrl(written: string): string {
  const url = URL.canParse(written) ? new URL(written) : null;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new Refusal("--forge-url takes the address of the forge's web pages, such as https://git.example.com");
  }
  return url.origin + url.pathname.replace(/(?:\/api\/v\d)?\/*$/, "");
}

function apiUrlOf(kind: Kind, url: string): string {
  if (url === PUBLIC_URLS.github) return "https://api.github.com";
  return `${url}/api/${{ github: "v3", gitlab: "v4", gitea: "v1" }[kind]}`;
}

export function forgeAddress(flags: ForgeFlags, env: Environment): ForgeAddress {
  const ci = forgeOfCi(env);
  const kind = KINDS.find((one) => one === flags.kind) ?? ci.kind;
  if (!kind) throw new Refusal("no CI names a forge here; pass --forge, --forge-url and --repository");
  const written = flags.url ?? (kind === ci.kind ? ci.url : undefined) ?? PUBLIC_URLS[kind];
  if (!written) throw new Refusal("pass the address of the forge with --forge-url");
  const url = webUrl(written);
  // What the CI gives, its token above all, is for its own forge alone.
  const own = kind === ci.kind && ci.url && webUrl(ci.url) === url ? ci : {};
  const repository = flags.repository ?? own.repository ?? "";
  if (!/^[\w.-]+(?:\/[\w.-]+)+$/.test(repository) || /(?:^|\/)\.\.?(?:\/|$)/.test(repository)) {
    throw new Refusal("name the repository with --repository OWNER/NAME");
  }
  const token = env.get("COUNTERSIGN_FORGE_TOKEN")?.trim() || own.token;
  if (!token) throw new Refusal(`set COUNTERSIGN_FORGE_TOKEN to a token for ${url}`);
  if (!/^[!-~]+$/.test(token)) throw new Refusal("COUNTERSIGN_FORGE_TOKEN must hold the token alone, on one line");
  return { kind, url, apiUrl: own.apiUrl ?? apiUrlOf(kind, url), repository, token };
}

export const openForge = (address: ForgeAddress): Forge => OPENERS[address.kind](address);
