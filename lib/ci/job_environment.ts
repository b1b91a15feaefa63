// The variables that a job's own programs get.

import { type ForgeAddress, KEY_SECRETS } from "../forge/forge.ts";
import type { Environment } from "../runtime/shell.ts";
import { toBase64 } from "../text/digest.ts";
import { encodeText } from "../text/encoding.ts";

/** The forge says what a request is. What the CI says of its own event must not reach the checks. */
const OF_THE_EVENT = /^(?:GITHUB_EVENT_|CI_MERGE_REQUEST_|CI_DEFAULT_BRANCH$)/;
const SECRETS = ["COUNTERSIGN_FORGE_TOKEN", ...KEY_SECRETS];

/** Git gets the token for that forge's URLs alone. A reviewer's environment never has git's settings. */
export function jobEnvironment(env: Environment, { url, token }: ForgeAddress): Environment {
  const variables = Object.fromEntries(
    Object.entries(env.toObject()).filter(([name, value]) =>
      !OF_THE_EVENT.test(name) && !SECRETS.includes(name) && value !== token
    ),
  );
  const settings = [
    // An empty one drops the header that a checkout step left.
    [`http.${url}/.extraHeader`, ""],
    [`http.${url}/.extraHeader`, `Authorization: Basic ${toBase64(encodeText(`x-access-token:${token}`))}`],
    [`http.${url}/.followRedirects`, "false"],
  ] as const;
  let count = Number(variables.GIT_CONFIG_COUNT ?? 0);
  for (const [key, value] of settings) {
    variables[`GIT_CONFIG_KEY_${count}`] = key;
    variables[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  Object.assign(variables, { GIT_CONFIG_COUNT: String(count), GIT_TERMINAL_PROMPT: "0" });
  return { get: (name) => variables[name], toObject: () => ({ ...variables }) };
}
