// GitLab.

import * as z from "zod/mini";
import { memoized, once } from "../runtime/memoized.ts";
import {
  type Account,
  type CommitStatus,
  type Forge,
  type ForgeAddress,
  GHOST,
  LATELY_CLOSED,
  WAITING_JOB,
} from "./forge.ts";
import { type GitLabProject, openMergeRequests, readMergeRequest } from "./gitlab_requests.ts";
import { type Api, onStatus, openApi } from "./http.ts";
import { commitId } from "./shapes.ts";

const DEVELOPER = 30;

const user = z.nullish(z.object({ id: z.int(), username: z.string() }));
const mergeRequest = z.object({
  iid: z.int(),
  title: z.string(),
  web_url: z.string(),
  author: user,
  sha: z.nullable(commitId),
  target_branch: z.string(),
  merge_commit_sha: z.nullish(z.string()),
  squash_commit_sha: z.nullish(z.string()),
  merged_at: z.nullish(z.string()),
  merge_user: user,
  diff_refs: z.nullish(z.object({ base_sha: z.nullable(z.string()), start_sha: z.string(), head_sha: z.string() })),
  project_id: z.int(),
  head_pipeline: z.nullish(z.object({ id: z.int(), sha: commitId, project_id: z.int() })),
});
const job = z.object({ id: z.int(), name: z.string(), status: z.string() });
const pushEvent = z.object({
  created_at: z.string(),
  author: user,
  push_data: z.optional(
    z.object({ ref: z.nullable(z.string()), commit_from: z.nullable(z.string()), commit_to: z.nullable(z.string()) }),
  ),
});

const accountOf = (written: z.output<typeof user>): Account =>
  written ? { login: written.username, id: written.id, isBot: false } : GHOST;

const requestAt = ({ api, url }: GitLabProject, number: string | number) =>
  api.get(`${url}/merge_requests/${number}`, mergeRequest);

/**
 * "Pipelines must succeed" names no check, so the status joins the request's own pipeline. It never makes one, and
 * never joins one that has no job: its success would then stand in for the project's tests.
 */
async function pipelineFor(project: GitLabProject, { request, commit }: CommitStatus) {
  const { head_pipeline: pipeline, project_id, sha } = await requestAt(project, request);
  if (pipeline?.project_id !== project_id || sha !== commit) return null;
  const jobs = await project.api.all(`${project.url}/pipelines/${pipeline.id}/jobs?per_page=100`, job);
  const waiting = jobs.find(({ name, status }) => name === WAITING_JOB && status === "manual");
  return jobs.length > 0 ? { ...pipeline, waiting } : null;
}

const stateOf = ({ state }: CommitStatus): string => state === "failure" ? "failed" : state;

async function isPosted(
  { api, url }: GitLabProject,
  pipeline: { id: number; sha: string },
  status: CommitStatus,
): Promise<boolean> {
  const query = `pipeline_id=${pipeline.id}&name=${encodeURIComponent(status.context)}&per_page=100`;
  const all = await api.all(`${url}/repository/commits/${pipeline.sha}/statuses?${query}`, job);
  // A status cannot be set to the state that it has, so its description is not compared.
  return all.sort((a, b) => a.id - b.id).at(-1)?.status === stateOf(status);
}

export const gitlabApi = ({ apiUrl, token }: ForgeAddress): Api =>
  openApi(apiUrl, `${apiUrl.replace(/\/v4$/, "")}/graphql`, { authorization: `Bearer ${token}` });

export function openGitLab(address: ForgeAddress): Forge {
  const api = gitlabApi(address);
  const url = `projects/${encodeURIComponent(address.repository)}`;
  const self = once(async () => (await api.get("user", z.object({ id: z.int() }))).id);
  const project = { api, path: address.repository, url, self };
  const memberWith = memoized((id: number) =>
    api.get(`${url}/members/all/${id}`, z.object({ access_level: z.int() })).catch(onStatus([404], null))
  );
  return {
    showsEdits: true,
    refOf: (request) => `refs/merge-requests/${request}/head`,
    defaultBranch: async () => (await api.get(url, z.object({ default_branch: z.string() }))).default_branch,
    openRequests: () => openMergeRequests(project),
    async latelyClosed() {
      const path = `${url}/merge_requests?state=merged&order_by=updated_at&per_page=${LATELY_CLOSED}`;
      return (await api.get(path, z.array(mergeRequest))).map(({ iid }) => String(iid));
    },
    read: (request) => readMergeRequest(project, request),
    canWrite: async ({ id }) => ((await memberWith(id))?.access_level ?? 0) >= DEVELOPER,
    async mergeAt(branch, commit) {
      const all = await api.all(`${url}/repository/commits/${commit}/merge_requests?per_page=100`, mergeRequest);
      const found = all.find(({ merged_at, target_branch, merge_commit_sha, squash_commit_sha, sha }) =>
        merged_at && target_branch === branch && (merge_commit_sha ?? squash_commit_sha ?? sha) === commit
      );
      if (!found?.merged_at || !found.sha) return null;
      return {
        request: String(found.iid),
        title: found.title,
        link: found.web_url,
        author: accountOf(found.author),
        head: found.sha,
        base: (await requestAt(project, found.iid)).diff_refs?.base_sha ?? null,
        by: found.merge_user ? accountOf(found.merge_user) : null,
        at: found.merged_at,
      };
    },
    async pushesTo(branch) {
      const events = await api.get(`${url}/events?action=pushed&per_page=100`, z.array(pushEvent));
      return events.reverse().flatMap(({ push_data: push, author, created_at: at }) =>
        push?.ref === branch && push.commit_to
          ? [{ before: push.commit_from, head: push.commit_to, by: accountOf(author), at }]
          : []
      );
    },

    async hasStatus(status) {
      const pipeline = await pipelineFor(project, status);
      return pipeline === null || (!pipeline.waiting && await isPosted(project, pipeline, status));
    },
    async setStatus(status) {
      const pipeline = await pipelineFor(project, status);
      if (!pipeline) return;
      if (!await isPosted(project, pipeline, status)) {
        await api.send("POST", `${url}/statuses/${pipeline.sha}`, {
          pipeline_id: pipeline.id,
          name: status.context,
          state: stateOf(status),
          description: status.description,
          target_url: `${address.url}/${address.repository}/-/merge_requests/${status.request}`,
        });
      }
      if (pipeline.waiting) await api.send("POST", `${url}/jobs/${pipeline.waiting.id}/play`);
    },
    comment: (request, body) => api.send("POST", `${url}/merge_requests/${request}/notes`, { body }),
    edit: (request, id, body) => api.send("PUT", `${url}/merge_requests/${request}/notes/${id}`, { body }),
    async commentInline(request, { file, line, body }) {
      const position = { ...(await requestAt(project, request)).diff_refs, old_path: file, new_path: file };
      const post = (place: object): Promise<boolean> =>
        api.send("POST", `${url}/merge_requests/${request}/discussions`, { body, position: { ...position, ...place } })
          .then(() => true, onStatus([400], false));
      // Only an added line takes a comment by its new number alone.
      return await post({ position_type: "text", new_line: line }) || await post({ position_type: "file" });
    },
    remove: (request, { id }) =>
      api.send("DELETE", `${url}/merge_requests/${request}/notes/${id}`).catch(onStatus([404], undefined)),
  };
}
