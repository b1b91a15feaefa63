// GitHub, and GitHub Enterprise Server.

import * as z from "zod/mini";
import { memoized } from "../runtime/memoized.ts";
import type { Forge, ForgeAddress } from "./forge.ts";
import { closedPulls, openPulls, pullMergedAt, pushesOnGitHub, readPull } from "./github_requests.ts";
import { type Api, onStatus, openApi } from "./http.ts";

const status = z.object({ context: z.string(), state: z.string(), description: z.nullable(z.string()) });

export function githubApi({ apiUrl, token }: ForgeAddress): Api {
  const headers = { authorization: `Bearer ${token}`, "x-github-api-version": "2022-11-28" };
  return openApi(apiUrl, `${apiUrl.replace(/\/v3$/, "")}/graphql`, headers);
}

export function openGitHub(address: ForgeAddress): Forge {
  const api = githubApi(address);
  const repository = { api, path: address.repository };
  const repo = `repos/${address.repository}`;
  const permissionOf = memoized((login: string) =>
    api.get(`${repo}/collaborators/${login}/permission`, z.object({ permission: z.string() })).catch(
      onStatus([404], null),
    )
  );
  return {
    showsEdits: true,
    refOf: (request) => `refs/pull/${request}/head`,
    defaultBranch: async () => (await api.get(repo, z.object({ default_branch: z.string() }))).default_branch,
    openRequests: () => openPulls(repository),
    latelyClosed: () => closedPulls(repository),
    read: (request) => readPull(repository, request),
    canWrite: async ({ login }) => ["admin", "write"].includes((await permissionOf(login))?.permission ?? ""),
    mergeAt: (branch, commit) => pullMergedAt(repository, branch, commit),
    pushesTo: (branch) => pushesOnGitHub(repository, branch),

    async hasStatus({ commit, context, state, description }) {
      const newestFirst = await api.all(`${repo}/commits/${commit}/statuses?per_page=100`, status);
      const last = newestFirst.find((one) => one.context === context);
      return last?.state === state && last.description === description;
    },
    setStatus: ({ commit, request, context, state, description }) =>
      api.send("POST", `${repo}/statuses/${commit}`, {
        context,
        state,
        description,
        target_url: `${address.url}/${address.repository}/pull/${request}`,
      }),
    comment: (request, body) => api.send("POST", `${repo}/issues/${request}/comments`, { body }),
    edit: (_request, id, body) => api.send("PATCH", `${repo}/issues/comments/${id}`, { body }),
    async commentInline(request, { commit, file, line, body }) {
      const post = (place: object): Promise<boolean> =>
        api.send("POST", `${repo}/pulls/${request}/comments`, { commit_id: commit, path: file, body, ...place })
          .then(() => true, onStatus([422], false));
      // A line outside the diff takes no comment, and its file does.
      return await post({ line, side: "RIGHT" }) || await post({ subject_type: "file" });
    },
    remove: (_request, { kind, id }) =>
      api.send("DELETE", `${repo}/${kind === "inline" ? "pulls" : "issues"}/comments/${id}`).catch(
        onStatus([404], undefined),
      ),
  };
}
