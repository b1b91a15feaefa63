// The printers for programs, by the name that `--format` takes. Each loads when it is asked for.

import type { CheckResult } from "../project/run_checks.ts";

export const FORMATS: Readonly<Record<string, () => Promise<(result: CheckResult) => string>>> = {
  json: async () => (await import("./json.ts")).renderJson,
  sarif: async () => (await import("./sarif.ts")).renderSarif,
  github: async () => (await import("./github.ts")).renderGitHub,
  gitlab: async () => (await import("./gitlab.ts")).renderGitLab,
  junit: async () => (await import("./junit.ts")).renderJUnit,
};
