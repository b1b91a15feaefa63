// `countersign ci review` and `countersign ci sign`.

import { join, resolve } from "node:path";
import { requireOnlyReviews } from "../../ci/file_entries.ts";
import { type JobOptions, openJob } from "../../ci/job.ts";
import { jobEnvironment } from "../../ci/job_environment.ts";
import { reviewAll } from "../../ci/review.ts";
import { signAll } from "../../ci/sign.ts";
import { withKey } from "../../ci/signer.ts";
import { forgeAddress } from "../../forge/address.ts";
import { KEY_SECRETS } from "../../forge/forge.ts";
import { hintIn } from "../../forge/hint.ts";
import { oneLine } from "../../output/inert.ts";
import { renderText } from "../../output/text.ts";
import { withProject } from "../../project/project.ts";
import { type EntriesText, openEntriesFile, parseEntries } from "../../recording/signed/entries_file.ts";
import { exists, remove, writeAtomically } from "../../runtime/files.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { temporaryFolder } from "../../runtime/shell.ts";
import { forgeFlagsOf } from "../applying.ts";
import type { Arguments } from "../arguments.ts";
import { type Io, readArgument } from "../io.ts";
import { running } from "./run.ts";

async function jobOptions(args: Arguments, io: Io): Promise<JobOptions> {
  const request = args.get("request");
  if (request !== undefined && !/^[1-9]\d{0,8}$/.test(request)) {
    throw new Refusal(`--request takes a request's number, not '${request}'`);
  }
  const address = forgeAddress(forgeFlagsOf(args), io.env);
  return {
    address,
    hint: request === undefined ? await hintIn(io.env, address.repository) : { request },
    root: args.get("root"),
    say: (line) => io.stderr(`${oneLine(line)}\n`),
  };
}

export async function ciReview(args: Arguments, io: Io): Promise<number> {
  const entriesFile = resolve(io.cwd, args.required("entries"));
  const options = await jobOptions(args, io);
  openEntriesFile(entriesFile, false);
  return running(args, { ...io, env: jobEnvironment(io.env, options.address) }, async (run) => {
    const job = await openJob(run.project, options);
    await reviewAll(job, run, entriesFile);
    return job.hasFailed() ? 2 : 0;
  });
}

/** The job that reviews may have failed before it wrote any. */
async function entriesOf(args: Arguments, io: Io): Promise<EntriesText> {
  const name = args.get("entries");
  const bytes = name !== undefined && exists(resolve(io.cwd, name)) ? await readArgument(io, name) : null;
  if (name !== undefined && !bytes) io.stderr(`${oneLine(`note: there is no ${name}, so no review is signed`)}\n`);
  const file = bytes?.length ? parseEntries(bytes) : { entries: [] };
  if ("fault" in file) throw new Refusal(`it does not hold entries: ${file.fault}; nothing of it was added`);
  requireOnlyReviews(file.entries);
  return file;
}

/** A CI keeps a secret as text, and ssh-keygen takes only a file. */
async function withKeyFiles<T>(args: Arguments, io: Io, work: (keyFiles: string[]) => Promise<T>): Promise<T> {
  const flag = args.get("key");
  if (flag !== undefined) return work([resolve(io.cwd, flag)]);
  const secrets = KEY_SECRETS.filter((name) => io.env.get(name));
  if (secrets.length === 0) {
    throw new Refusal(`ci sign needs CI's key: pass --key FILE, or put its text in ${KEY_SECRETS[0]}`);
  }
  const folder = temporaryFolder(io.env);
  try {
    for (const name of secrets) {
      writeAtomically(join(folder, name), `${io.env.get(name)?.replaceAll("\r", "").trim()}\n`, 0o600);
    }
    return await work(secrets.map((name) => join(folder, name)));
  } finally {
    remove(folder);
  }
}

export async function ciSign(args: Arguments, io: Io): Promise<number> {
  const options = await jobOptions(args, io);
  const where = { cwd: io.cwd, env: jobEnvironment(io.env, options.address) };
  return withKeyFiles(args, io, (keyFiles) =>
    withProject(where, async (project) => {
      const job = await openJob(project, options);
      const file = await job.attempt(args.get("entries") ?? "", () => entriesOf(args, io)) ?? { entries: [] };
      const results = await signAll(await withKey(job, keyFiles, file));
      for (const [branch, result] of results) io.stderr(`${oneLine(`${branch}:`)}\n${renderText(result)}`);
      return job.hasFailed() ? 2 : [...results.values()].every(({ ok }) => ok) ? 0 : 1;
    }));
}
