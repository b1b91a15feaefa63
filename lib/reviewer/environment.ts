// What a reviewer inherits.

import type { Environment } from "../runtime/shell.ts";

const FORGES = "GH|GITHUB|GITLAB|GL|GLAB|CI|GITEA|FORGEJO|BITBUCKET|COUNTERSIGN";

const SECRET_NAMES = [
  /^SSH_/,
  /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|ASKPASS|SSH\w*|CONFIG_(?:COUNT|PARAMETERS|KEY_\d+|VALUE_\d+))$/,
  new RegExp(`^(?:${FORGES})_(?:\\w+_)?(?:TOKEN|PAT|PASSWORD|SECRET|JWT|KEY)(?:_\\w+)?$`),
  /SIGNING_KEY/,
  /^ACTIONS_|^CI_REPOSITORY_URL$/,
  // Whoever writes to these files steers the job's later steps.
  /^GITHUB_(?:ENV|OUTPUT|PATH|STATE|STEP_SUMMARY)$/,
];

const SECRET_VALUE = /BEGIN (?:OPENSSH|RSA|EC) PRIVATE KEY|\b(?:gh[opsur]_|github_pat_|gl(?:pat|cbt|dt|ptt)-)[\w-]{16}/;

export function inherited(env: Environment): Record<string, string> {
  // With it, Claude Code takes itself for a copy inside the author's, and may not start.
  const { CLAUDECODE: _nested, ...rest } = env.toObject();
  return rest;
}

/** The same with no signing key, ssh-agent or forge token. The agent's own credentials stay. */
export function withoutSecrets(env: Environment, keyFile: string | undefined): Record<string, string> {
  const isSecret = ([name, value]: [string, string]): boolean =>
    SECRET_NAMES.some((pattern) => pattern.test(name.toUpperCase())) || SECRET_VALUE.test(value) || value === keyFile;
  return Object.fromEntries(Object.entries(inherited(env)).filter((variable) => !isSecret(variable)));
}
