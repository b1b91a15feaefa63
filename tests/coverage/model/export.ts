// A world as real git has it: its commits in a repository, and its entries signed with real keys.

import { bucketOf } from "../../../lib/coverage/bucket.ts";
import { findRepository } from "../../../lib/git/repository.ts";
import { exactOf, lineSumIn, patchOf } from "../../../lib/ledger/answers.ts";
import { sealEntry, unsealEntry } from "../../../lib/ledger/entry.ts";
import { fileInBucket } from "../../../lib/ledger/file_names.ts";
import { rubricOf } from "../../../lib/recording/brief/rubric.ts";
import { memoized } from "../../../lib/runtime/memoized.ts";
import { newKey, numbered, Project } from "../../support/project.ts";
import { CONFIG, SIGNERS, slotsOf } from "./repository.ts";

export const LEDGER = "countersign/ledger";

export const keyNamed = memoized(() => {
  const key = newKey();
  const [, fingerprint] = new Project().must("ssh-keygen", "-lf", key.file).split(" ");
  return { ...key, fingerprint };
});

function textOf(path, blob, commandOf) {
  if (path === SIGNERS) {
    return Object.entries(JSON.parse(blob)).map(([name, key]) => `${name} ${keyNamed(key).public}\n`).join("");
  }
  if (path !== CONFIG) return slotsOf(blob).map((value, slot) => `slot ${slot} is ${value}\n`).join(numbered(8));
  const config = JSON.parse(blob);
  config.ledger.revoked = config.ledger.revoked.map((key) => keyNamed(key).fingerprint);
  config.reviewer.command = config.reviewer.command.map(commandOf);
  return `${JSON.stringify(config)}\n`;
}

const data = (text) => `data ${new TextEncoder().encode(text).length}\n${text}\n`;
const header = (ref) => `commit refs/${ref}\n`;
const COMMITTER = "committer Fixture <fixture@example.com> 4102444800 +0000\n";

export class Exported {
  project = Project.repo();
  /** By the world's id: the real entry, with its file and id. */
  entries = new Map();

  /** `commandOf` gives the program for the name of a reviewer. */
  constructor(world, commandOf = (name) => name) {
    this.world = world;
    this.commandOf = commandOf;
    const commits = [...world.git.commits.values()];
    const mark = (id) => `:${Number(id.slice(1)) + 1}`;
    this.import(
      commits.map(({ id, parents, tree }) =>
        `${header(`all/${id}`)}mark ${mark(id)}\n${COMMITTER}${data(id)}` +
        parents.map((parent, index) => `${index === 0 ? "from" : "merge"} ${mark(parent)}\n`).join("") +
        Object.entries(tree).map(([path, blob]) => `M 100644 inline ${path}\n${data(textOf(path, blob, commandOf))}`)
          .join("")
      ).join(""),
    );
    const listed = this.project.git("for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/all");
    this.ids = new Map(listed.split("\n").map((line) => line.split(" ")));
    this.project.git("checkout", "-q", "--detach", this.ids.get(world.root));
  }

  #feed(text, ...args) {
    this.project.write({ ".git/input": text }).must("sh", "-c", 'git "$@" <.git/input', "sh", ...args);
  }

  import(stream) {
    this.#feed(stream, "fast-import", "--quiet");
  }

  setBranches(branches) {
    this.#feed(
      [...branches].map(([name, id]) => `update refs/heads/${name} ${this.ids.get(id)}\n`).join(""),
      "update-ref",
      "--stdin",
    );
  }

  /** `lines` are those of `git fast-import`. */
  commitToLedger(lines) {
    const exists = this.project.exec("git", "rev-parse", "-q", "--verify", LEDGER).code === 0;
    const from = exists ? `from refs/heads/${LEDGER}^0\n` : "";
    this.import(`${header(`heads/${LEDGER}`)}${COMMITTER}${data("Record")}${from}${lines}`);
  }

  async withRepository(work) {
    const repository = await findRepository({ cwd: this.project.dir, env: Deno.env });
    try {
      return await work(repository);
    } finally {
      await repository.close();
    }
  }

  /** A merge that was only tried has blobs that no commit has. */
  #blobId = memoized((path) =>
    memoized((blob) =>
      this.project.write({ ".git/blob": textOf(path, blob, this.commandOf) }).git("hash-object", "-w", ".git/blob")
    )
  );

  /** The digests of one of the world's changes. */
  async digestsOf(repository, gate, change) {
    const files = change.map(({ path, from, to }) => (
      { path, oldMode: "100644", oldId: this.#blobId(path)(from), newMode: "100644", newId: this.#blobId(path)(to) }
    ));
    return {
      exact: exactOf(gate, files),
      patch: await patchOf(repository, gate, files),
      line_sum: await lineSumIn(repository, files),
    };
  }

  async sign({ id, entry, key, change }) {
    const real = (name) => name.replace(/^e\d+/, (id) => this.entries.get(id).id);
    const made = {
      ...entry,
      ...await this.withRepository((repository) => this.digestsOf(repository, entry.gate, change)),
      ...entry.line_sum === undefined ? { line_sum: undefined } : {},
      rubric: entry.by === "model"
        ? (await rubricOf({ name: entry.gate, rubric: [], advisory: false }, [])).digest
        : null,
      base: this.ids.get(entry.base),
      head: this.ids.get(entry.head),
      seen: entry.seen?.map(({ branch, commit }) => ({ branch, commit: this.ids.get(commit) })),
      standing: entry.standing?.map((finding) => ({ ...finding, entry: real(finding.entry) })),
      fixed: entry.fixed?.map(real),
      undoes: entry.undoes?.map(real),
      about: entry.about && real(entry.about),
    };
    const { text } = await sealEntry(made, { file: keyNamed(key).file, env: Deno.env });
    const file = fileInBucket(bucketOf(entry.gate, change), text);
    this.commitToLedger(`M 100644 inline ${file}\n${data(text)}`);
    this.entries.set(id, { ...await unsealEntry(new TextEncoder().encode(text)), file });
  }

  remove({ id }) {
    this.commitToLedger(`D ${this.entries.get(id).file}\n`);
  }
}
