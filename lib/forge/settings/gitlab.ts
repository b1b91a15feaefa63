// GitLab. Its settings are only read, and the locked project is not known from here.

import * as z from "zod/mini";
import { once } from "../../runtime/memoized.ts";
import { matchesPattern } from "../../signing/signers.ts";
import { type ForgeAddress, KEY_SECRETS } from "../forge.ts";
import { gitlabApi } from "../gitlab.ts";
import { onStatus } from "../http.ts";
import { fine, type ForgeSettings, unknown, wrong } from "./safeguard.ts";

const MAINTAINER = 40;

const access = z.nullish(z.object({ access_level: z.int() }));
const project = z.object({
  only_allow_merge_if_pipeline_succeeds: z.nullish(z.boolean()),
  allow_merge_on_skipped_pipeline: z.nullish(z.boolean()),
  permissions: z.object({ project_access: access, group_access: access }),
});
const protectedBranch = z.object({
  name: z.string(),
  allow_force_push: z.boolean(),
  push_access_levels: z.array(z.object({ access_level: z.nullable(z.int()) })),
});

export function gitlabSettings(address: ForgeAddress): ForgeSettings {
  const api = gitlabApi(address);
  const url = `projects/${encodeURIComponent(address.repository)}`;
  const about = once(() => api.get(url, project));
  const allRules = once(() => api.all(`${url}/protected_branches?per_page=100`, protectedBranch));
  // Of several that match, the most permissive holds.
  const rulesFor = async (branch: string) => (await allRules()).filter(({ name }) => matchesPattern(branch, name));
  return {
    isAdministrator: async () =>
      Object.values((await about()).permissions).some((one) => (one?.access_level ?? 0) >= MAINTAINER),
    async caller() {
      const { username, id } = await api.get("user", z.object({ username: z.string(), id: z.int() }));
      return { login: username, id, isBot: false, sshKeys: [] };
    },
    loginOf: (id) =>
      api.get(`users/${id}`, z.object({ username: z.string() })).then(
        ({ username }) => username,
        onStatus([404], null),
      ),
    whyUnsafe: () => Promise.resolve(null),
    keyStore: null,
    keyGuards: () => [
      {
        id: "key_readers",
        check: () => Promise.resolve(unknown("the keys are in another project; see that only owners belong to it")),
      },
      {
        id: "key_copies",
        async check() {
          const variables = await api.all(`${url}/variables?per_page=100`, z.object({ key: z.string() }));
          const copy = KEY_SECRETS.find((name) => variables.some(({ key }) => key === name));
          return copy
            ? wrong(
              `${copy} is a variable of this project, where its Maintainers and pipelines can read it`,
              "move it to the locked project",
            )
            : fine("CI's key is in no variable of this project");
        },
      },
    ],
    jobGuards: () => [],
    async history(branch) {
      const rules = await rulesFor(branch);
      if (rules.length > 0 && !rules.some(({ allow_force_push }) => allow_force_push)) {
        return fine(`nobody can force-push ${branch}`);
      }
      return wrong(`${branch} can be force-pushed`, `protect ${branch}, with force pushes off`);
    },
    async requiredCheck({ name }) {
      const { only_allow_merge_if_pipeline_succeeds: mustSucceed, allow_merge_on_skipped_pipeline: maySkip } =
        await about();
      if (!mustSucceed || maySkip) {
        return wrong(
          `a request can be merged into ${name} without its pipeline`,
          "turn on 'Pipelines must succeed', and turn off 'Skipped pipelines are considered successful'",
        );
      }
      const rules = await rulesFor(name);
      const isClosed = rules.length > 0 &&
        rules.every((rule) => rule.push_access_levels.every(({ access_level }) => access_level === 0));
      return isClosed
        ? fine(`nothing lands on ${name} without its pipeline`)
        : wrong(`${name} can be pushed to directly`, `protect ${name}, and allow no one to push`);
    },
  };
}
