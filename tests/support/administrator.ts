// An administrator's clone of a repository that has not adopted the ledger.

import assert from "node:assert/strict";
import { numbered, Project } from "./project.ts";
import { runBeside, Team } from "./team.ts";

/** It stands in for Claude Code, and passes everything. */
const AGENT = `#!/bin/sh
if [ "$1" = --version ]; then echo 2.1.358; exit; fi
cat >/dev/null
echo '{"type": "result", "subtype": "success", "result": "{\\"findings\\": [{\\"severity\\": \\"minor\\", \\"message\\": \\"A nit.\\"}]}", "total_cost_usd": 0.25}'
`;

export function withAgent(project) {
  const bin = new Project({ claude: AGENT });
  Deno.chmodSync(bin.path("claude"), 0o755);
  return Object.assign(project.env, { PATH: `${bin.dir}:${project.variables.PATH}` }).PATH;
}

export class Administrator {
  home = new Project();

  constructor(team, token) {
    this.team = team;
    this.clone = team.clone();
    this.clone.git("remote", "set-url", "origin", team.host.remoteForJobs(team.url));
    this.clone.env = {
      HOME: this.home.dir,
      TMPDIR: new Project().dir,
      COUNTERSIGN_FORGE_TOKEN: token,
      ANTHROPIC_API_KEY: "dummy-model-key",
    };
    withAgent(this.clone);
    // A stand-in's repository is a folder, whose name says nothing.
    this.flags = team.host.url
      ? []
      : ["--forge", team.host.kind, "--forge-url", team.url, "--repository", team.host.repository];
  }

  async run(...args) {
    const result = await runBeside(this.clone, [...args, ...this.flags]);
    assert.deepEqual(this.team.faults, []);
    return result;
  }

  async ok(...args) {
    const { code, stdout, stderr } = await this.run(...args);
    assert.equal(code, 0, stdout + stderr);
    return stdout;
  }

  apply = () => this.ok("init", "--ledger", "--reviewer-agent", "claude", "--apply", "--yes");

  /** The lines that are not fine, as `{ id: "state: detail" }`. */
  async doctor() {
    const { code, stdout, stderr } = await this.run("doctor", "--format", "json");
    assert.ok(code < 2, stderr);
    const left = JSON.parse(stdout).checks.filter(({ state }) => state !== "fine");
    assert.deepEqual([code, JSON.parse(stdout).ok], [
      left.some(({ state }) => state === "wrong") ? 1 : 0,
      left.length === 0,
    ]);
    assert.ok(left.every(({ state, mend }) => state === "unknown" || mend));
    return Object.fromEntries(left.map(({ id, state, detail }) => [id, `${state}: ${detail}`]));
  }

  /** Asserts that the doctor finds this, and nothing else. */
  async finds(id, pattern) {
    const found = await this.doctor();
    assert.deepEqual(Object.keys(found), [id], JSON.stringify(found));
    assert.match(found[id], pattern);
  }

  /** Opens a request with what the work tree has. */
  async propose(branch) {
    const { host } = this.team;
    const head = this.clone.commit(branch);
    await host.push(this.clone, "owner", head, branch);
    return { number: await host.open("owner", branch, "main", false), head, target: "main" };
  }

  pull() {
    this.clone.git("fetch", "-q", this.team.host.remoteOf("owner"), "main");
    this.clone.git("reset", "-q", "--hard", "FETCH_HEAD");
  }

  /** The two jobs, with the secrets that the forge has. */
  async ci(secrets, request) {
    const { team } = this;
    const entries = new Project().path("entries");
    for (
      const [name, token] of [["review", secrets.COUNTERSIGN_READ_TOKEN], ["sign", secrets.COUNTERSIGN_WRITE_TOKEN]]
    ) {
      const folder = team.jobFolder();
      withAgent(folder);
      const flags = team.flags(name, entries, request).filter((flag) => flag !== "--key" && flag !== team.key.file);
      const { code, stderr } = await runBeside(folder, flags, {
        ...secrets,
        COUNTERSIGN_FORGE_TOKEN: token ?? team.host.token,
      });
      assert.equal(code, 0, stderr);
    }
  }

  /** Replaces CI's key while another request is open, which stays green, as does the history. */
  async rotates(secrets, open, branch) {
    const { team } = this;
    await this.ok("ledger", "rotate", "--apply", "--yes");
    const signers = this.clone.read(".countersign/allowed_signers");
    await this.ok("ledger", "rotate", "--apply", "--yes");
    assert.equal(this.clone.read(".countersign/allowed_signers"), signers, "a second run makes no second key");
    const request = await this.propose(branch);
    await team.host.order("owner", request.number, `/countersign approve ${request.head}`);
    await this.ci(secrets(), request);
    await team.land(request);
    await this.ci(secrets());
    assert.equal(await team.host.status(open.head, "countersign"), "success");
    this.pull();
    assert.deepEqual(await this.doctor(), {});
  }
}

export async function withAdministrator(host, token, work) {
  const team = new Team(host);
  try {
    team.work = Project.repo({ "app.txt": numbered(3) });
    await host.push(team.work, "owner", team.work.git("rev-parse", "HEAD"), "main");
    await work(new Administrator(team, token), team);
  } finally {
    await team.proxy.shutdown();
  }
}
