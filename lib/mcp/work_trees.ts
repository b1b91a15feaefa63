// Which work tree a call is about. An agent may move into a linked one, while its server stays where it was started.

import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Project } from "../project/project.ts";
import { exists } from "../runtime/files.ts";

/** `roots` gives the client's, as URLs. */
export function workTrees(first: Project, roots: () => Promise<readonly string[]>) {
  const open = new Map([[first.root, first]]);

  /** Null for a folder that is in no repository. */
  async function around(folder: string): Promise<Project | null> {
    const found = exists(folder) ? await Project.open({ cwd: folder, env: first.shell.env }) : null;
    if (!found?.repository) return null;
    if (open.has(found.root)) await found.close();
    else open.set(found.root, found);
    return open.get(found.root) ?? null;
  }

  async function offered(): Promise<Project[]> {
    const projects = [];
    for (const url of await roots()) projects.push(url.startsWith("file:") ? await around(fileURLToPath(url)) : null);
    return projects.filter((project) => project !== null);
  }

  async function current(): Promise<Project> {
    const projects = await offered();
    return projects.includes(first) ? first : projects[0] ?? first;
  }

  return {
    current,
    /** A file of any other repository is not answered for. */
    async ofFile(written: string): Promise<{ project: Project; file: string }> {
      const here = await current();
      const file = resolve(here.root, written);
      const own = await around(dirname(file));
      const isKnown = [first, ...await offered()].some(({ repository }) =>
        own && repository?.commonDir === own.repository?.commonDir
      );
      return own && own !== here && isKnown ? { project: own, file } : { project: here, file: written };
    },
    async close(): Promise<void> {
      for (const project of open.values()) if (project !== first) await project.close();
    },
  };
}
