// An author at work under our hooks. Each commit is also tried in a twin without hooks, to see what git alone would do.

import assert from "node:assert/strict";
import { numbered, Project } from "./project.ts";

const GATES = {
  all: ["all"],
  src: ["{ name: src, paths: src }"],
  both: ["all", "{ name: src, paths: [src, module] }"],
};

export const CHOICES = {
  gates: Object.keys(GATES),
  "core.commentChar": [null, null, ";", "auto"],
  "i18n.commitEncoding": [null, null, "ISO-8859-1"],
  "commit.cleanup": [null, null, "verbatim", "whitespace", "scissors", "strip"],
  "commit.template": [null, null, ".git/template"],
  "commit.verbose": [null, null, "true"],
};

export const EDITORS = {
  quits: "true",
  writes: "sed -i '1i Written'",
  empties: "truncate -s0",
};

export const FORMS = [
  ["-m", "Plain"],
  ["-m", "#12 Fix the cap"],
  ["-m", "Link", "-m", "https://example.com/1"],
  ["-sm", "Signed", "-m", "; no comment\n# nor this"],
  ["-m", "Credit", "--trailer", "Helped-by: A"],
  ["-m", "--amend"],
  ["-F", ".git/crlf"],
  ["-em", "Edited"],
  ["--cleanup=strip", "-m", "# gone", "-m", "Kept"],
  ["--cleanup", "verbatim", "-m", "As it is \n\n\n"],
  [],
  ["-s"],
  ["-v"],
  ["-t", ".git/template"],
  ["-C", "HEAD"],
  ["-c", "HEAD"],
  ["--amend"],
  ["--amend", "--no-edit"],
  ["--amen", "--reset-author", "-m", "Reworded"],
  ["--fixup", "HEAD"],
  ["--squash", "HEAD", "-m", "More"],
  ["--fixup=reword:HEAD"],
];

export const EDITS = ["src/a", "src/a", "src/b", "docs/a", "docs/log", "module", "move", "nothing"];

const withoutVerdicts = (message) => message.split("\n").filter((line) => !/^Reviewed-|^\s*$/.test(line));

export class Author {
  constructor({ gates, ...settings }, path) {
    this.gates = GATES[gates].map((gate) => /all|src/.exec(gate)[0]);
    this.serial = 0;
    this.project = new Project();
    this.project.env.PATH = path;
    this.project.git("init", "-q", "-b", "main");
    this.project.commit("Start", {
      "countersign.yaml": `verdicts: { tokens: bound, gates: [${GATES[gates].join(", ")}] }\n`,
      "docs/.gitattributes": "log merge=union\n",
      ...Object.fromEntries(["src/a", "src/b", "docs/a", "docs/log"].map((name) => [name, numbered(20, name)])),
      ".git/template": "Subject\n\n# Say why\n",
      ".git/crlf": "From a file\r\n\r\nWith a body\r\n",
    });
    this.project.git("tag", "start");
    this.project.git("switch", "-qc", "topic");
    this.project.ok("init", "--hooks");
    this.project.git("clean", "-qfd");
    for (const [key, value] of Object.entries(settings)) if (value !== null) this.project.git("config", key, value);
  }

  get head() {
    return this.project.git("rev-parse", "HEAD");
  }

  edit(what, line) {
    const { project } = this;
    const mark = `${++this.serial}`;
    if (what === "module") {
      Deno.mkdirSync(project.path("module"), { recursive: true });
      project.git("update-index", "--add", "--cacheinfo", `160000,${mark.padStart(40, "a")},module`);
    } else if (what === "move") project.exec("git", "mv", "docs/a", "src/moved");
    else if (project.has(what)) {
      project.write({ [what]: project.read(what).split("\n").with(line, `edit ${mark}`).join("\n") }).git("add", what);
    }
  }

  /** A gate with paths refuses a change outside them, and then needs nothing. */
  attest(...flags) {
    for (const gate of this.gates) {
      const counts = ["--major", "0", "--moderate", "0", "--minor", "0", ...gate === "all" ? ["--allow-empty"] : []];
      const { code, stderr } = this.project.run("attest", gate, "--reviewer", "José", ...counts, ...flags);
      assert.ok(code === 0 || /nothing is staged within/.test(stderr), stderr);
    }
  }

  requireGreen(commit, log) {
    const { project } = this;
    if (/^(?:fixup|squash|amend)! /.test(project.git("log", "-1", "--format=%s", commit))) return;
    const errors = project.check("--range", `start..${commit}`, "--only", "verdicts").findings
      .filter((found) => found.commit === commit && found.level === "error");
    assert.deepEqual(errors, [], `the hook passed what the range check refuses\n${log}`);
  }

  /** Runs a git command that commits, and holds the three promises. Says whether the commit was made. */
  commits(args, { editor = "writes", attested }) {
    const { project } = this;
    const twin = new Project();
    twin.env = project.env;
    project.must("cp", "-a", ".", twin.dir);
    project.env.GIT_EDITOR = EDITORS[editor];
    const alone = twin.exec("git", "-c", "core.hooksPath=/dev/null", ...args);
    const hooked = project.exec("git", ...args);
    const log = `git ${args.join(" ")}\n${hooked.stdout}${hooked.stderr}`;
    if (alone.code !== 0) assert.notEqual(hooked.code, 0, `git alone would have aborted\n${log}`);
    const messageIn = (where) => where.exec("git", "log", "-1", "--format=%B").stdout;
    // No trailer can stand in a message that has no subject.
    const canHoldOne = withoutVerdicts(messageIn(twin)).length > 0;
    if (alone.code === 0 && attested && canHoldOne) {
      assert.equal(hooked.code, 0, `an attested change was refused\n${log}`);
    }
    if (hooked.code !== 0) return false;
    const visible = (where) => withoutVerdicts(messageIn(where)).filter((line) => !line.includes(where.dir));
    assert.deepEqual(visible(project), visible(twin), `the hook changed the message\n${log}`);
    this.requireGreen(this.head, `${log}\n${messageIn(project)}`);
    return true;
  }

  commit({ what, line, form, editor, review, unstaged }) {
    const amends = form[0]?.startsWith("--amen") ?? false;
    if (amends && this.head === this.project.git("rev-parse", "start")) return;
    this.edit(form[0] === "--fixup=reword:HEAD" ? "nothing" : what, line);
    // The other kind of review is about a change that this commit will not be.
    if (review !== "none" && this.head !== this.project.git("rev-parse", "start")) {
      this.attest(...amends === (review === "right") ? ["--amend"] : []);
    } else if (review !== "none") this.attest();
    const byPath = unstaged && /^(?:src|docs)\//.test(what) && this.project.has(what) && !/reword/.test(form[0]);
    if (byPath) this.project.git("reset", "-q");
    const extra = byPath ? [line % 2 ? "-a" : what] : what === "nothing" ? ["--allow-empty"] : [];
    this.commits(["commit", "-q", ...form, ...extra], { editor, attested: review === "right" });
    this.project.git("reset", "-q", "--hard");
  }

  /** One reviewed commit on another branch. */
  elsewhere(branch, from, { what, line }) {
    this.project.git("switch", "-qC", branch, from);
    this.edit(what, line);
    this.attest();
    this.project.git("commit", "-q", "--allow-empty", "-m", `On ${branch}`);
    this.project.git("switch", "-q", "topic");
  }

  resolve() {
    for (const path of this.project.git("diff", "--name-only", "--diff-filter=U").split("\n").filter(Boolean)) {
      if (path === "module") this.edit("module");
      else this.project.write({ [path]: numbered(20, `settled ${++this.serial}`) }).git("add", path);
    }
  }

  /** Whether git stopped with something left to do. */
  stopped(file) {
    return this.project.has(`.git/${file}`);
  }

  merge(step) {
    this.elsewhere("side", "start", step);
    this.project.git("tag", "-fam", "A release", "v1", "side");
    const target = step.line % 2 ? "v1" : "side";
    const flags = ["--no-ff", step.unstaged ? "--edit" : "--no-edit"];
    this.commits(["merge", "-q", ...flags, target], { attested: false });
    if (!this.stopped("MERGE_HEAD")) return;
    this.resolve();
    if (step.review === "right") this.attest("--allow-empty");
    const args = step.unstaged ? ["merge", "--continue"] : ["commit", "--no-edit"];
    this.commits(args, { attested: step.review === "right" });
    this.project.git("reset", "-q", "--hard");
  }

  pick(step) {
    this.elsewhere("side", "start", step);
    this.project.exec("git", "cherry-pick", "side");
    if (!this.stopped("CHERRY_PICK_HEAD")) return;
    this.resolve();
    this.attest();
    this.commits(["cherry-pick", "--continue"], { attested: true });
    this.project.git("reset", "-q", "--hard");
  }

  revert({ review }) {
    if (this.head === this.project.git("rev-parse", "start")) return;
    if (this.project.exec("git", "revert", "--no-commit", "HEAD").code !== 0) return;
    if (review === "right") this.attest();
    this.commits(["commit", "--no-edit"], { attested: review === "right" });
    this.project.git("reset", "-q", "--hard");
  }

  stash(step) {
    this.edit("src/b", step.line);
    this.attest();
    this.project.git("stash", "-q");
    this.commit({ ...step, what: "docs/log", form: ["-m", "Meanwhile"], review: "right" });
    this.project.git("stash", "pop", "-q", "--index");
    this.attest();
    this.commits(["commit", "-qm", "Back"], { attested: true });
  }

  rebase(step) {
    const { project } = this;
    this.elsewhere("main", "main", step);
    Object.assign(project.env, { GIT_SEQUENCE_EDITOR: "true", GIT_EDITOR: "true" });
    project.exec("git", "rebase", "-qi", "--autosquash", "main");
    while (this.stopped("rebase-merge")) {
      const before = this.head;
      const isPick = /^pick/.test(project.read(".git/rebase-merge/done").trim().split("\n").at(-1));
      const conflicts = project.git("ls-files", "--unmerged") !== "";
      if (!isPick || !conflicts) {
        project.git("rebase", "--abort");
        return;
      }
      this.resolve();
      this.attest();
      const tree = project.git("write-tree");
      const { stderr } = project.exec("git", "rebase", "--continue");
      const made = project.git("reflog", "--format=%H %T %P").split("\n").find((line) =>
        line.endsWith(`${tree} ${before}`)
      );
      if (made) this.requireGreen(made.split(" ")[0], stderr);
      else return project.git("rebase", "--abort");
    }
  }
}
